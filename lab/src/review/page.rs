//! A review's findings, and its page.

use std::collections::BTreeMap;

use anyhow::Result;
use itertools::Itertools;
use maud::{Markup, html};
use swoop_shared::math::Vec3Swizzles;
use swoop_shared::time::TICK_HZ;

use super::death::{Cause, Death};
use super::{PATH_GRAIN, Player, Review};
use crate::by_player::Figures;
use crate::map::Map;
use crate::page::{figure, findings, page, table};
use crate::plot::{Chart, Series};
use crate::stats::ratio;

const MOVES: [&str; 13] = [
    "jump",
    "glide_open",
    "dash",
    "dash_glide",
    "swoop",
    "rail_attach",
    "switchback",
    "mantle",
    "slide",
    "teledash",
    "telepod",
    "pad",
    "portal",
];
/// The most arenas that are drawn, deaths that are listed, and points in a link's chart.
const MAX_MAPS: usize = 12;
const MAX_DEATHS: usize = 2_000;
const MAX_POINTS: usize = 300;
/// The deadliest place is a square of this many metres.
const SPOT: f32 = 8.0;

impl Review {
    pub(super) fn find(&self) -> Vec<String> {
        let (deaths, name) = (self.deaths.len(), |player: &Player| player.name.escape_debug().to_string());
        let causes = self
            .deaths
            .iter()
            .counts_by(|death| death.cause)
            .into_iter()
            .sorted()
            .map(|(cause, count)| format!("{count} {cause}"))
            .join(", ");
        let minutes = self.ticks as f64 / f64::from(60 * TICK_HZ);
        let mut findings =
            vec![format!("{} played for {minutes:.1} minutes, and died {deaths} times.", self.players.len())];
        let spots =
            self.deaths.iter().counts_by(|death| (death.ground, (death.pos.xz() / SPOT).round().as_ivec2().to_array()));
        if let Some(((_, [x, z]), count)) = spots.into_iter().max_by_key(|(spot, count)| (*count, *spot)) {
            let slowed = ratio(self.deaths.iter().filter(|death| death.slowed).count() as f64, deaths as f64);
            findings.push(format!("By cause: {causes}. {:.0}% died while slowed.", slowed * 100.0));
            findings.push(format!(
                "The deadliest place, with {count}, is around x = {}, z = {}.",
                x as f32 * SPOT,
                z as f32 * SPOT
            ));
        }
        if let Some(best) = self
            .players
            .iter()
            .max_by_key(|player| player.figures.figures.kills)
            .filter(|best| best.figures.figures.kills > 0)
        {
            findings.push(format!(
                "{} had the most kills, {}, mostly as {}.",
                name(best),
                best.figures.figures.kills,
                best.figures.hunter.escape_debug()
            ));
        }
        let unused = MOVES[..9]
            .iter()
            .filter(|name| self.players.iter().all(|player| !player.events.contains_key(**name)))
            .join(", ");
        findings.extend((!unused.is_empty()).then(|| format!("Nobody used: {unused}.")));
        let linked = self.players.iter().filter(|player| !player.link.is_empty());
        findings.push(match linked.max_by(|a, b| a.figures.figures.rtt_ms.total_cmp(&b.figures.figures.rtt_ms)) {
            Some(worst) => {
                let Figures { rtt_ms, corrections, .. } = worst.figures.figures;
                format!("{} had the longest round trip, {rtt_ms:.0} ms, with {corrections} corrections and {:.1} s of being waited for.", name(worst), worst.seconds_waited_for)
            }
            None => "These replays hold no history of any link.".to_owned(),
        });
        findings
    }

    pub fn html(&self) -> Result<String> {
        let players = self.players.iter().map(|Player { name, figures, .. }| {
            [name, &figures.hunter, &figures.link].map(String::clone).into_iter().chain(figures.figures.cells(1))
        });
        let attacks = self
            .players
            .iter()
            .flat_map(|player| player.attacks.keys().map(String::as_str))
            .sorted()
            .dedup()
            .collect_vec();
        Ok(page(
            "A playtest reviewed",
            &html! {
                (findings(&self.findings))
                h2 { "Paths and deaths" }
                p.note { "The darker the blue, the more time was spent there. An orange dot is a death and a yellow one a fall; each leads to its row below." }
                div.figures.wide { @for ground in 0..self.grounds.len().min(MAX_MAPS) { (self.map(ground)) } }
                h2 { "Players" }
                (table(["", "Hunter", "Link"].into_iter().chain(Figures::HEADS), players))
                h2 { "By hunter and link" }
                (self.groups.html())
                h2 { "Moves" }
                (self.counts(&MOVES, |player, name| player.events.get(name)))
                h2 { "Attacks" }
                (self.counts(&attacks, |player, name| player.attacks.get(name)))
                @if self.players.iter().any(|player| !player.link.is_empty()) {
                    h2 { "Links" }
                    p.note { "The round trip, and a bar from the axis for each stretch with a correction. A death is one correction." }
                    div.figures { @for player in self.players.iter().filter(|player| !player.link.is_empty()) { (link(player)?) } }
                }
                h2 { "Deaths" }
                div.scroll { table {
                    tr { th { "Who" } th { "By" } th { "Cause" } th { "Watch it" } }
                    @for (number, death) in self.deaths.iter().enumerate().take(MAX_DEATHS) { tr id={ "death-" (number) } {
                        th { (self.players[death.player].name) }
                        td { @if let Some(by) = death.by { (self.players[by].name) } }
                        td { (death.cause) @if death.spiked { small { "spiked" } } @else if death.slowed { small { "slowed" } } }
                        td.text { code { (death.command) } }
                    } }
                } }
                @if self.deaths.len() > MAX_DEATHS { p.note { "These are the first " (MAX_DEATHS) ". " code { "--json" } " has all." } }
            },
        ))
    }

    fn counts(&self, names: &[&str], count: impl for<'a> Fn(&'a Player, &str) -> Option<&'a u64>) -> Markup {
        let used =
            names.iter().filter(|name| self.players.iter().any(|player| count(player, name).is_some())).collect_vec();
        let row = |player: &Player| {
            [player.name.clone()]
                .into_iter()
                .chain(used.iter().map(|name| count(player, name).map_or(String::new(), u64::to_string)))
                .collect_vec()
        };
        table([""].into_iter().chain(used.iter().map(|name| **name)), self.players.iter().map(row))
    }

    fn map(&self, number: usize) -> Markup {
        let ground = &self.grounds[number];
        let map = Map::around(
            ground
                .visited()
                .map(|(place, _)| place)
                .chain(ground.arena.layout.spawn.iter().map(|spawn| spawn.at.get())),
        );
        let spacing = (map.grain() * 2.0).max(ground.arena.radius() / 400.0);
        let counts = ground.visited().map(|(_, count)| count).sorted().collect_vec();
        let deaths = self.deaths.iter().enumerate().filter(|(_, death)| death.ground == number).take(MAX_DEATHS);
        let layers = html! {
            (map.area(ground.arena.shapes.floor_points(1.0, spacing, false), spacing, "floor", 1.0))
            // Each layer has only the busier squares of the one before.
            @for least in [0, 50, 80, 95].into_iter().filter_map(|percent| counts.get(counts.len() * percent / 100)) {
                (map.area(ground.visited().filter(|(_, count)| count >= least).map(|(place, _)| place), PATH_GRAIN, "path", 0.3))
            }
            (map.rails(&ground.arena))
            @for (row, Death { pos, player, cause, tick, .. }) in deaths { a href={ "#death-" (row) } {
                (map.dot(*pos, if *cause == Cause::Fall { "fall" } else { "death" }, "", &format!("{}: {cause}, on tick {tick}", self.players[*player].name)))
            } }
        };
        map.svg(&layers, &format!("Arena {} of {}.", number + 1, self.grounds.len()))
    }
}

/// Each point has the longest round trip of its stretch.
fn link(player: &Player) -> Result<Markup> {
    let (width, mut stretches) = (player.link.len().div_ceil(MAX_POINTS) as u64, BTreeMap::<u64, (f32, bool)>::new());
    for (second, sample) in &player.link {
        let (rtt, is_corrected) = stretches.entry(second / width * width).or_default();
        (*rtt, *is_corrected) = (rtt.max(sample.rtt_ms.into()), *is_corrected || sample.corrections > 0);
    }
    let (top, minutes) =
        (stretches.values().fold(10.0, |top: f32, (rtt, _)| top.max(*rtt)), |second: &u64| *second as f32 / 60.0);
    let corrections = stretches
        .iter()
        .filter(|(_, (_, is_corrected))| *is_corrected)
        .map(|(second, _)| (minutes(second), [0.0, top / 8.0]));
    let lines = vec![
        Series::new("round trip", stretches.iter().map(|(second, (rtt, _))| (minutes(second), *rtt))),
        Series { intervals: corrections.collect(), ..Series::new("corrections", []) },
    ];
    figure(&Chart { axes: ["minutes", "ms"], lines }, &player.name)
}
