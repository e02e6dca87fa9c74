//! The places, the runs between them, and the floors that those make.

use std::collections::HashSet;

use pathfinding::directed::bfs::bfs_reach;
use rayon::prelude::*;
use swoop_shared::arena::{Zone, ZoneKind};
use swoop_shared::body::Body;
use swoop_shared::math::{Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::PartId;

use super::{Survey, alike};
use crate::pilot::Way;
use crate::routes::{Edge, NodeId, Routes, is_harmful};

/// The least gap between places, and about the most places: among blocks, whose edges they follow, and in an imported
/// level, where they lie on a grid that has to find its doors.
const AMONG_BLOCKS: (f32, f32) = (2.5, 200_000.0);
const IMPORTED: (f32, f32) = (1.0, 30_000.0);
/// A run has floor this far to each side.
const MARGIN: f32 = 0.4;

/// `tunnels` have their mouths among the places.
pub(super) fn places(rules: &Rules, body: Body, tunnels: &[[Vec3; 2]]) -> Routes {
    let shapes = &rules.arena.shapes;
    let (least, most) = if shapes.faces.is_empty() { AMONG_BLOCKS } else { IMPORTED };
    let spacing = least.max((shapes.floor_area(body.max_slope) / most).sqrt());
    let grain = if shapes.faces.is_empty() { 1.0 } else { spacing };
    let points: Vec<Vec3> = shapes.floor_points(body.max_slope, spacing, true).collect();
    let standing: Vec<Vec3> = points.par_iter().filter_map(|point| body.standing_at(*point, 0.1, 0.1)).collect();
    let mut taken = HashSet::new();
    let is_new = |place: &Vec3| taken.insert(at_height((place.xz() / grain).floor(), place.y.round()).as_ivec3());
    let places = tunnels
        .as_flattened()
        .iter()
        .copied()
        .chain(standing)
        .filter(|place| is_plain([*place; 2], rules))
        .filter(is_new);
    Routes::unlinked(places.collect(), spacing, rules.arena.clone())
}

/// Whether no pad, portal or hazard lies on the way between two places.
fn is_plain([from, to]: [Vec3; 2], rules: &Rules) -> bool {
    const HEIGHT: f32 = 2.0;
    let acts = |(_, zone): (u16, &Zone)| match zone.kind {
        ZoneKind::Pad(_) | ZoneKind::Portal { .. } => true,
        ZoneKind::Hazard { .. } => {
            [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().any(|share| is_harmful(from.lerp(to, share), HEIGHT, rules))
        }
    };
    !rules.arena.zones.touched([from, to], HEIGHT, 2.0 * MARGIN).any(acts)
}

impl Survey<'_> {
    /// Running is the same in both directions, and for hunters of one body, so each pair is tried once for those.
    pub(super) fn link_runs(&mut self) {
        let (builds, reach) = (alike(self.rules, |a, b| a.moves.body == b.moves.body), self.routes.spacing * 1.5);
        let places = &self.routes.places;
        let runs_from = |from: NodeId| {
            let near = self.routes.around(places[from], reach).into_iter();
            let near = near.filter(move |to| *to > from && places[from].xz().distance(places[*to].xz()) <= reach);
            near.filter_map(|to| self.run(places[from], to, &builds)).map(|link| (from, link)).collect::<Vec<_>>()
        };
        for (from, link) in (0..places.len()).into_par_iter().flat_map_iter(runs_from).collect::<Vec<(NodeId, Edge)>>()
        {
            self.routes.links[from].push(link);
            self.routes.links[link.to].push(Edge { to: from, ..link });
        }
        let Routes { links, floors, .. } = &mut self.routes;
        *floors = vec![NodeId::MAX; links.len()];
        for first in 0..floors.len() {
            if floors[first] == NodeId::MAX {
                bfs_reach(first, |id| links[*id].iter().map(|link| link.to)).for_each(|id| floors[id] = first);
            }
        }
    }

    fn run(&self, start: Vec3, to: NodeId, builds: &[(PartId, u64)]) -> Option<Edge> {
        let (Rules { tuning, arena }, end) = (self.rules, self.routes.places[to]);
        let moves = &tuning.hunter[builds[0].0].moves;
        let walks = |kit: PartId| Body::new(arena, &tuning.hunter[kit].moves, false).walks_between(start, end);
        let kits: u64 = builds.iter().filter(|(kit, _)| walks(*kit)).map(|(_, kits)| kits).sum();
        // Bots cut corners, so a run needs floor on both sides of its line, and no rail to catch them.
        let side = at_height((end - start).xz().normalize_or_zero().perp() * MARGIN, 0.0);
        let is_wide = |at: Vec3| {
            [side, -side].into_iter().all(|side| self.body.floor(at + side, 1.0, 1.0).is_some())
                && arena.nearest_rail(at, moves.rail.ground_trigger, |_, _| true).is_none()
        };
        let shares: &[f32] = if start.distance(end) < 2.0 { &[0.5] } else { &[0.25, 0.5, 0.75] };
        let ticks = (start.distance(end) / moves.motor.run_speed * TICK_HZ as f32).ceil() as u16;
        let is_good = kits != 0
            && shares.iter().all(|share| is_wide(start.lerp(end, *share)))
            && is_plain([start, end], self.rules);
        is_good.then_some(Edge { to, way: Way::Run, via: None, kits, ticks })
    }
}
