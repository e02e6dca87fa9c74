//! Finds an arena's routes: spreads places over every floor, proposes links, and keeps those that a simulated hunter
//! crosses. Bots therefore play any arena, under any tuning.
//!
//! It works outward from the spawns, and stops after a fixed amount of work, so the result is the same on any machine.

mod attempt;
mod crossings;
mod features;
mod floors;

use std::collections::BTreeSet;

use pathfinding::directed::bfs::bfs_reach;
use rayon::prelude::*;
use swoop_shared::body::Body;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::{Kit, PartId};

use self::attempt::Findings;
use crate::routes::{NodeId, Routes};

/// The most ticks that a survey simulates.
const BUDGET: usize = 2_500_000;
/// The share of the progress that is shown for laying the floors out.
const FLOOR_SHARE: f32 = 0.3;
/// The budget is looked at after this many jobs.
const BATCH: usize = 64;

struct Survey<'a> {
    rules: &'a Rules,
    /// That of the smallest hunter.
    body: Body<'a>,
    /// One of each set of hunters that move alike but for their dashes, and a bit for each of that set.
    movers_alike: Vec<(PartId, u64)>,
    routes: Routes,
    /// The ticks simulated so far.
    spent: usize,
    watch: &'a (dyn Fn(f32) + Sync),
}

impl Routes {
    pub fn survey(rules: &Rules) -> Self {
        Self::survey_watched(rules, &|_| {})
    }

    /// `watch` is told the share that is done, now and then.
    pub fn survey_watched(rules: &Rules, watch: &(dyn Fn(f32) + Sync)) -> Self {
        let moves = rules.tuning.playable().map(|kit| &rules.tuning.hunter[kit].moves);
        let smallest = moves.min_by(|a, b| a.body.height.total_cmp(&b.body.height)).expect("some hunter is playable");
        let (body, tunnels) = (Body::new(&rules.arena, smallest, false), features::tunnels(rules));
        let movers_alike = alike(rules, |a, b| (&a.moves, a.fall, a.sprints) == (&b.moves, b.fall, b.sprints));
        let mut survey =
            Survey { rules, body, movers_alike, routes: floors::places(rules, body, &tunnels), spent: 0, watch };
        watch(FLOOR_SHARE / 3.0);
        survey.link_runs();
        watch(FLOOR_SHARE);
        survey.link_features(&tunnels);
        survey.spread();
        survey.routes
    }
}

/// The playable hunters, in sets of those that are `same`.
fn alike(rules: &Rules, same: impl Fn(&Kit, &Kit) -> bool) -> Vec<(PartId, u64)> {
    let (hunters, mut sets) = (&rules.tuning.hunter, Vec::<(PartId, u64)>::new());
    for kit in rules.tuning.playable() {
        match sets.iter_mut().find(|(first, _)| same(&hunters[*first], &hunters[kit])) {
            Some((_, kits)) => *kits |= 1 << kit,
            None => sets.push((kit, 1 << kit)),
        }
    }
    sets
}

impl Survey<'_> {
    /// Tries the crossings from each floor that has been reached, until no more are.
    fn spread(&mut self) {
        let (layout, rims) = (&self.rules.arena.layout, self.rims());
        let starts = layout.spawn.iter().map(|spawn| spawn.at).chain(layout.grunt.iter().map(|grunt| grunt.at));
        let mut seeds: Vec<NodeId> = starts.filter_map(|at| self.routes.nearest(at.get())).collect();
        if seeds.is_empty() {
            seeds.extend(0..self.routes.places.len());
        }
        let mut tried = BTreeSet::new();
        loop {
            let onward = |id: &Option<NodeId>| match id {
                Some(id) => self.routes.links[*id].iter().map(|link| Some(link.to)).collect::<Vec<_>>(),
                None => seeds.iter().copied().map(Some).collect(),
            };
            self.routes.reached = bfs_reach(None, onward).flatten().collect();
            let floors = self.routes.reached.iter().map(|id| self.routes.floors[*id]);
            let new: Vec<NodeId> = floors.filter(|floor| tried.insert(*floor)).collect();
            if new.is_empty() || self.spent > BUDGET {
                return;
            }
            let gaps: Vec<_> = new.par_iter().flat_map_iter(|floor| self.gaps_from(*floor, &rims)).collect();
            self.work(&gaps, |survey, gap, found| survey.cross(gap, found));
        }
    }

    /// Does the jobs on every core, as far as the budget goes, and adds the links that they find in the jobs' order.
    fn work<J: Sync>(&mut self, jobs: &[J], each: impl Fn(&Self, &J, &mut Findings) + Sync) {
        for batch in jobs.chunks(BATCH) {
            if self.spent > BUDGET {
                return;
            }
            let find = |job: &J| {
                let mut found = Findings::default();
                each(self, job, &mut found);
                found
            };
            for Findings { links, ticks } in batch.par_iter().map(find).collect::<Vec<Findings>>() {
                links.into_iter().for_each(|(from, link)| self.routes.links[from].push(link));
                self.spent += ticks;
            }
            (self.watch)(FLOOR_SHARE + (1.0 - FLOOR_SHARE) * (self.spent as f32 / BUDGET as f32).min(1.0).sqrt());
        }
    }
}
