//! How each player fared, and the same summed by hunter or by link.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use itertools::Itertools;
use maud::Markup;
use serde::Serialize;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Hunter;
use swoop_shared::time::TICK;

use crate::page::table;
use crate::stats::ratio;

/// The link of one who plays straight on the simulation.
pub const NO_LINK: &str = "none";

#[derive(Debug, Clone, Serialize)]
pub struct PlayerFigures {
    pub player: usize,
    pub hunter: String,
    pub link: String,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub rtt_ms: f64,
    pub kills: u64,
    pub deaths: u64,
    /// Dealt.
    pub damage: f64,
    /// Shots and blows, and how many hunters they hit.
    pub strikes: u64,
    pub hits: u64,
    /// By others' hits.
    pub seconds_slowed: f64,
    pub corrections: u64,
}

/// The round trip is their mean, and the rest are sums.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Group {
    /// Counted once for each match.
    pub players: u64,
    #[serde(flatten)]
    pub figures: Figures,
}

impl Figures {
    /// Takes in what happened to `subject`, as far as it concerns `me`.
    pub fn count(&mut self, me: PlayerId, subject: PlayerId, event: Event) {
        match event {
            Event::Death { .. } if subject == me => self.deaths += 1,
            Event::Death { by } if by == Some(me) => self.kills += 1,
            Event::Strike(_) if subject == me => self.strikes += 1,
            Event::Hit { by, amount } if by == Some(me) => {
                self.hits += 1;
                self.damage += f64::from(amount);
            }
            _ => {}
        }
    }

    pub fn count_tick(&mut self, hunter: &Hunter) {
        if hunter.slows.is_from_a_hit() {
            self.seconds_slowed += TICK.as_secs_f64();
        }
    }
}

fn grouped<'a>(
    players: impl Iterator<Item = &'a PlayerFigures>,
    key: impl Fn(&PlayerFigures) -> &String,
) -> BTreeMap<String, Group> {
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for player in players {
        let Group { players, figures: sum } = groups.entry(key(player).clone()).or_default();
        let Figures { rtt_ms, kills, deaths, damage, strikes, hits, seconds_slowed, corrections } = player.figures;
        *players += 1;
        sum.rtt_ms += (rtt_ms - sum.rtt_ms) / *players as f64;
        sum.kills += kills;
        sum.deaths += deaths;
        sum.damage += damage;
        sum.strikes += strikes;
        sum.hits += hits;
        sum.seconds_slowed += seconds_slowed;
        sum.corrections += corrections;
    }
    groups
}

impl Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rtt_ms, kills, deaths, damage, strikes, hits, seconds_slowed, corrections } = self;
        write!(
            out,
            "{rtt_ms:.0} ms, {kills} kills, {deaths} deaths, {damage:.0} damage, {hits} hits of {strikes} strikes, "
        )?;
        write!(out, "slowed {seconds_slowed:.1} s, {corrections} corrections")
    }
}

/// The figures of many players, by the hunter that they played and by their link.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Groups {
    pub by_hunter: BTreeMap<String, Group>,
    pub by_link: BTreeMap<String, Group>,
}

impl Groups {
    pub fn of<'a>(players: impl Iterator<Item = &'a PlayerFigures> + Clone) -> Self {
        Self {
            by_hunter: grouped(players.clone(), |player| &player.hunter),
            by_link: grouped(players, |player| &player.link),
        }
    }

    pub fn html(&self) -> Markup {
        let rows = self.all().map(|(name, group)| [name.clone()].into_iter().chain(group.figures.cells(group.players)));
        table(["Each player's mean"].into_iter().chain(Figures::HEADS), rows)
    }

    fn all(&self) -> impl Iterator<Item = (&String, &Group)> {
        self.by_hunter.iter().chain(self.by_link.iter().filter(|(link, _)| *link != NO_LINK))
    }
}

impl Figures {
    pub const HEADS: [&str; 7] =
        ["Round trip, ms", "Kills", "Deaths", "Damage", "Hits a strike", "Slowed, s", "Corrections"];

    /// Under those heads, for each of so many players.
    pub fn cells(&self, players: u64) -> [String; 7] {
        let each = |sum: f64| format!("{}", (sum / players as f64 * 10.0).round() / 10.0);
        [
            format!("{:.0}", self.rtt_ms),
            each(self.kills as f64),
            each(self.deaths as f64),
            format!("{:.0}", self.damage / players as f64),
            format!("{:.2}", ratio(self.hits as f64, self.strikes as f64)),
            each(self.seconds_slowed),
            each(self.corrections as f64),
        ]
    }
}

impl Display for Groups {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{:<18} {}", "each player's mean", Figures::HEADS.map(|head| format!("{head:>8}")).join("  "))?;
        self.all().try_for_each(|(name, group)| {
            let cells = group.figures.cells(group.players).into_iter().zip(Figures::HEADS);
            let row = cells.map(|(cell, head)| format!("{cell:>width$}", width = head.len().max(8))).join("  ");
            writeln!(out, "{:<18} {row}", name.escape_debug().to_string())
        })
    }
}
