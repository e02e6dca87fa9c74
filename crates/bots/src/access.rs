//! Who can get where, by an arena's routes.

use std::fmt::{self, Display};

use pathfinding::directed::bfs::bfs_reach;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::PartId;

use crate::routes::NodeId;
use crate::{Routes, Way};

/// A link that is more than a run.
pub struct Crossing {
    pub from: Vec3,
    pub to: Vec3,
    pub way: Way,
    /// A bit for each hunter that makes it.
    pub kits: u64,
}

pub struct Access {
    /// Each place, with a bit for each hunter that gets there from some spawn.
    pub places: Vec<(Vec3, u64)>,
    /// The distance between neighbouring places.
    pub spacing: f32,
    pub crossings: Vec<Crossing>,
    /// From one spawn to another, by their numbers, with a bit for each hunter that has no route.
    pub unreachable: Vec<([usize; 2], u64)>,
}

/// The warning that spawns are cut off from each other.
pub struct CutOff {
    pairs: usize,
    example: [Vec3; 2],
    hunters: String,
}

/// The names of the hunters whose bits are set.
pub fn hunters_in(kits: u64, rules: &Rules) -> Vec<&str> {
    rules.tuning.playable().filter(|kit| kits & (1 << kit) != 0).map(|kit| rules.tuning.hunter.name(kit)).collect()
}

impl Routes {
    pub fn access(&self, rules: &Rules) -> Access {
        let spawns: Vec<Option<NodeId>> =
            rules.arena.layout.spawn.iter().map(|spawn| self.nearest(spawn.at.get())).collect();
        let (mut places, mut missing) =
            (Vec::from_iter(self.places.iter().map(|place| (*place, 0))), vec![vec![0; spawns.len()]; spawns.len()]);
        for kit in rules.tuning.playable() {
            let (onward, back) = self.neighbours(kit);
            let mut left: Vec<usize> = (0..spawns.len()).collect();
            while let Some(first) = left.pop() {
                let [reached, reaching] = [&onward, &back].map(|links| spread(spawns[first], links));
                let is_in = |set: &[bool], spawn: usize| spawns[spawn].is_some_and(|place| set[place]);
                // Spawns that reach each other reach the same places.
                for from in
                    left.extract_if(.., |other| is_in(&reached, *other) && is_in(&reaching, *other)).chain([first])
                {
                    (0..spawns.len())
                        .filter(|to| *to != from && !is_in(&reached, *to))
                        .for_each(|to| missing[from][to] |= 1 << kit);
                }
                places
                    .iter_mut()
                    .zip(reached)
                    .for_each(|((_, kits), is_reached)| *kits |= u64::from(is_reached) << kit);
            }
        }
        let pairs = missing
            .iter()
            .enumerate()
            .flat_map(|(from, row)| row.iter().enumerate().map(move |(to, kits)| ([from, to], *kits)));
        let crossings = self.crossings().filter(|(from, _)| places[*from].1 != 0);
        Access {
            crossings: crossings
                .map(|(from, link)| Crossing {
                    from: self.places[from],
                    to: self.places[link.to],
                    way: link.way,
                    kits: link.kits,
                })
                .collect(),
            unreachable: pairs.filter(|(_, kits)| *kits != 0).collect(),
            spacing: self.spacing,
            places,
        }
    }

    /// Logs a warning if some hunter has no route from one spawn to another.
    pub fn warn_if_cut_off(&self, rules: &Rules, arena: &str) {
        if let Some(cut_off) = self.access(rules).cut_off(rules) {
            swoop_shared::file::warn(format_args!("{arena}: {cut_off}; `swoop-lab survey` draws them"));
        }
    }

    /// For each place, those that a hunter gets to from it, and those from which it gets there.
    fn neighbours(&self, kit: PartId) -> (Vec<Vec<NodeId>>, Vec<Vec<NodeId>>) {
        let (mut onward, mut back) = (vec![Vec::new(); self.links.len()], vec![Vec::new(); self.links.len()]);
        for (from, links) in self.links.iter().enumerate() {
            for link in links.iter().filter(|link| link.serves(kit)) {
                onward[from].push(link.to);
                back[link.to].push(from);
            }
        }
        (onward, back)
    }
}

fn spread(start: Option<NodeId>, links: &[Vec<NodeId>]) -> Vec<bool> {
    let mut reached = vec![false; links.len()];
    start
        .into_iter()
        .flat_map(|start| bfs_reach(start, |id| links[*id].iter().copied()))
        .for_each(|id| reached[id] = true);
    reached
}

impl Access {
    pub fn cut_off(&self, rules: &Rules) -> Option<CutOff> {
        let (ends, kits) = self.unreachable.iter().rev().max_by_key(|(_, kits)| kits.count_ones())?;
        let example = ends.map(|spawn| rules.arena.layout.spawn[spawn].at.get());
        Some(CutOff { pairs: self.unreachable.len(), example, hunters: hunters_in(*kits, rules).join(", ") })
    }
}

impl Display for CutOff {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { pairs, example: [from, to], hunters } = self;
        write!(
            out,
            "some spawns cannot reach each other: no route from {from:.0} to {to:.0} for {}",
            hunters.escape_debug()
        )?;
        if *pairs > 1 { write!(out, ", and {} more such pairs", pairs - 1) } else { Ok(()) }
    }
}
