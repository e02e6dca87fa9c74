//! Who can get where in an arena, as findings and as a map of each floor.

use std::fmt::{self, Display};

use itertools::Itertools;
use maud::{Markup, html};
use serde::Serialize;
use swoop_bots::{Access, Crossing, Routes, hunters_in};
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;

use crate::map::Map;
use crate::page::{findings, page, table};
use crate::stats::ratio;

/// Each map shows at least this many metres of height, and there are at most this many maps.
const STOREY: f32 = 3.5;
const MAX_STOREYS: f32 = 8.0;
/// The most pairs of spawns, and the most crossings, that a page lists.
const MAX_ROWS: usize = 200;

#[derive(Serialize)]
pub struct Survey<'a> {
    pub findings: Vec<String>,
    pub spawns: Vec<Vec3>,
    pub unreachable: Vec<Pair<'a>>,
    #[serde(skip)]
    access: Access,
    #[serde(skip)]
    rules: &'a Rules,
}

/// Two spawns by their numbers, and the hunters that have no route from the one to the other.
#[derive(Serialize)]
pub struct Pair<'a> {
    pub from: usize,
    pub to: usize,
    pub hunters: Vec<&'a str>,
}

impl<'a> Survey<'a> {
    pub fn of(rules: &'a Rules, routes: &Routes) -> Self {
        let (access, spawns) =
            (routes.access(rules), rules.arena.layout.spawn.iter().map(|spawn| spawn.at.get()).collect());
        let unreachable = access
            .unreachable
            .iter()
            .map(|&([from, to], kits)| Pair { from, to, hunters: hunters_in(kits, rules) })
            .collect();
        let survey = Self { findings: Vec::new(), spawns, unreachable, access, rules };
        Self { findings: survey.find(), ..survey }
    }

    fn find(&self) -> Vec<String> {
        let (Access { places, crossings, .. }, tuning) = (&self.access, &self.rules.tuning);
        let mut findings = vec![match self.access.cut_off(self.rules) {
            Some(cut_off) => format!("Of {} spawns, {cut_off}.", self.spawns.len()),
            None if self.spawns.len() == 1 => "There is one spawn.".to_owned(),
            None => format!("Every hunter has a route between all {} spawns.", self.spawns.len()),
        }];
        let count = |kits: u64| places.iter().filter(|(_, reach)| reach & kits != 0).count() as f64;
        findings.push(format!(
            "Someone reaches {:.0}% of all the floor, roofs included.",
            100.0 * ratio(count(u64::MAX), places.len() as f64)
        ));
        for kit in tuning.playable() {
            let (share, missed) = (
                ratio(count(1 << kit), count(u64::MAX)),
                crossings.iter().filter(|crossing| crossing.kits & (1 << kit) == 0),
            );
            let ways = missed
                .counts_by(|crossing| crossing.way.verb())
                .into_iter()
                .sorted()
                .map(|(way, count)| format!("{way} in {count}"))
                .join(", ");
            if share < 1.0 {
                findings.push(format!(
                    "{} reaches {:.0}% of that, and cannot {ways} of the crossings.",
                    tuning.hunter.name(kit).escape_debug(),
                    (100.0 * share).floor()
                ));
            }
        }
        findings
    }

    pub fn html(&self) -> String {
        let reached = self.access.places.iter().filter(|(_, kits)| *kits != 0).map(|(place, _)| place.y);
        let (low, high) = reached.minmax().into_option().unwrap_or_default();
        let storey = STOREY.max((high - low + 1.0) / MAX_STOREYS);
        let bottoms =
            (0..=((high - low + 0.5) / storey) as u8).rev().map(|number| low - 0.5 + f32::from(number) * storey);
        let pairs = self
            .unreachable
            .iter()
            .take(MAX_ROWS)
            .map(|pair| [format!("{} to {}", pair.from, pair.to), pair.hunters.join(", ")]);
        let limited = self.access.crossings.iter().filter(|crossing| crossing.kits != self.everyone()).collect_vec();
        let rows = limited.iter().take(MAX_ROWS).map(|Crossing { from, to, way, kits }| {
            [way.verb().to_owned(), format!("{from:.0}"), format!("{to:.0}"), hunters_in(*kits, self.rules).join(", ")]
        });
        page(
            "Who can get where",
            &html! {
                (findings(&self.findings))
                p.note { "Everyone reaches what is blue, only some what is orange, and nobody what is grey. Grey is also every other height. "
                    "Numbers are spawns, and green lines rails. An arrow is a crossing, dashed if only some hunters make it; point at one for its move." }
                p.note { "These are the bots' routes: single crossings from rest, with no teledash. A player may find more." }
                div.figures.wide { @for bottom in bottoms { (self.storey(bottom..bottom + storey)) } }
                @if !self.unreachable.is_empty() {
                    h2 { "Spawns with no route" }
                    (table(["Spawns", "For"], pairs))
                }
                @if !limited.is_empty() {
                    h2 { "Crossings that only some make" }
                    (table(["Move", "From", "To", "Who"], rows))
                }
                @if limited.len().max(self.unreachable.len()) > MAX_ROWS { p.note { "Each table ends after " (MAX_ROWS) " rows." } }
            },
        )
    }

    fn storey(&self, heights: std::ops::Range<f32>) -> Markup {
        let (Access { places, spacing, crossings, .. }, everyone) = (&self.access, self.everyone());
        let (map, here) = (Map::around(places.iter().map(|(place, _)| *place)), || {
            places.iter().filter(|(place, kits)| *kits != 0 && heights.contains(&place.y))
        });
        let layers = html! {
            (map.area(places.iter().map(|(place, _)| *place), *spacing, "floor", 1.0))
            @for (class, is_all) in [("all", true), ("some", false)] {
                (map.area(here().filter(|(_, kits)| (*kits == everyone) == is_all).map(|(place, _)| *place), *spacing, class, 1.0))
            }
            (map.rails(&self.rules.arena))
            @for Crossing { from, to, way, kits } in crossings.iter().filter(|crossing| heights.contains(&crossing.from.y)) {
                @let title = format!("{} from {from:.0} to {to:.0}: {}", way.verb(), hunters_in(*kits, self.rules).join(", "));
                (map.arrow([*from, *to], if *kits == everyone { "" } else { "limited" }, &title))
            }
            @for (number, at) in self.spawns.iter().enumerate().filter(|(_, at)| heights.contains(&at.y)) {
                (map.dot(*at, "spawn", &number.to_string(), &format!("Spawn {number} at {at:.1}")))
            }
        };
        html! { @if here().next().is_some() { (map.svg(&layers, &format!("From {:.1} to {:.1} m high.", heights.start, heights.end))) } }
    }

    fn everyone(&self) -> u64 {
        self.rules.tuning.playable().map(|kit| 1 << kit).sum()
    }
}

impl Display for Survey<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.findings.join("\n"))
    }
}
