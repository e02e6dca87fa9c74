//! The links that an arena's tunnels, rails, pads, portals and movers make.

use std::collections::BTreeSet;

use swoop_shared::arena::{MoverId, Rail, Solid, Zone, ZoneKind};
use swoop_shared::body::Body;
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Moves;

use super::Survey;
use super::attempt::Findings;
use crate::ferry::{Ferry, deck};
use crate::pilot::{Pilot, Via, Way};
use crate::routes::{Edge, NodeId};

/// How far a tunnel's mouth is from it.
const MOUTH: f32 = 1.6;
const RAIL_STATION_GAP: f32 = 4.0;
/// A place is beside a rail, a pad, a portal or a mover within this many metres.
const BESIDE: f32 = 2.5;
/// The most floors beside one of those that are tried, and the most stops of a mover.
const MAX_SIDES: usize = 2;
const MAX_STOPS: usize = 4;
/// A hunter sets off this many ticks before the mover comes.
const EARLY: f64 = 45.0;

/// The two mouths of each way under a block that is too low to walk beneath.
pub(super) fn tunnels(rules: &Rules) -> Vec<[Vec3; 2]> {
    let all_moves = || rules.tuning.playable().map(|kit| &rules.tuning.hunter[kit].moves);
    let under = |roof| all_moves().flat_map(move |moves| tunnels_under(roof, rules, moves));
    let mut tunnels: Vec<[Vec3; 2]> = Vec::new();
    for tunnel in rules.arena.shapes.solids.iter().flat_map(under) {
        tunnels.extend((!tunnels.iter().rev().take(8).any(|known| *known == tunnel)).then_some(tunnel));
    }
    tunnels
}

fn tunnels_under(roof: &Solid, rules: &Rules, moves: &Moves) -> Vec<[Vec3; 2]> {
    let (shape, body) = (&moves.body, Body::new(&rules.arena, moves, false));
    let (headroom, highest_floor) = (shape.height - shape.low_height, roof.bottom() - shape.low_height);
    if body.floor(roof.center.with_y(highest_floor), 0.0, headroom).is_none() {
        return Vec::new();
    }
    let mouth = |local: Vec2| body.standing_at(at_height(roof.place(local), highest_floor), 0.1, headroom);
    let ways = [Vec2::X, Vec2::Y].map(|axis| axis * (roof.half.xz() + MOUTH));
    ways.into_iter().filter_map(|way| Some([mouth(way)?, mouth(-way)?])).collect()
}

impl Survey<'_> {
    pub(super) fn link_features(&mut self, tunnels: &[[Vec3; 2]]) {
        let arena = &self.rules.arena;
        self.work(arena.zones.all(), Self::link_zone);
        self.work(&(0..arena.movers.len()).collect::<Vec<usize>>(), |survey, id, found| {
            survey.link_mover(*id as MoverId, found)
        });
        let rides: Vec<(&Rail, bool)> = arena.rails.iter().flat_map(|rail| [(rail, true), (rail, false)]).collect();
        self.work(&rides, |survey, (rail, forward), found| survey.link_rail(rail, *forward, found));
        self.work(tunnels, |survey, mouths, found| {
            if let [Some(a), Some(b)] = mouths.map(|mouth| survey.routes.nearest(mouth)) {
                survey.link(a, b, Way::Slide, None, u64::MAX, found);
                survey.link(b, a, Way::Slide, None, u64::MAX, found);
            }
        });
    }

    /// Where a pad or a portal leads is found by taking it.
    fn link_zone(&self, zone: &Zone, found: &mut Findings) {
        let (way, aim) = match &zone.kind {
            ZoneKind::Pad(pad) => {
                let (velocity, gravity) = (
                    pad.velocity.unwrap_or_default().get(),
                    pad.gravity.unwrap_or(self.rules.tuning.hunter[0].moves.gravity.heavy),
                );
                let rising = velocity.y.max(0.0) / gravity;
                let apex = zone.base().with_y(zone.max.y) + velocity.with_y(velocity.y / 2.0) * rising;
                (Way::Pad, pad.to.map_or(apex, |to| to.get()))
            }
            ZoneKind::Portal { to } => (Way::Portal, *to),
            ZoneKind::Hazard { .. } => return,
        };
        let (via, goal) =
            (Some(Via::Zone(zone.base())), self.routes.nearest(aim).map_or(aim, |id| self.routes.places[id]));
        for from in self.beside([zone.min, zone.max]) {
            if let Some(landing) =
                self.fly(self.rules.still(), from, Pilot::new(way, goal, via), self.movers_alike[0].0, found)
            {
                self.link(from, landing.place, way, via, u64::MAX, found);
            }
        }
    }

    /// Links the floors at each of its stops to those at the others.
    fn link_mover(&self, id: MoverId, found: &mut Findings) {
        let (arena, mover) = (&self.rules.arena, &self.rules.arena.movers[usize::from(id)]);
        let sides = |offset: Vec3| {
            let top = deck(id, offset, arena.still()).y;
            self.beside(mover.bounds.map(|corner| (corner + offset).with_y(top)))
        };
        let mut stops: Vec<(f64, Vec3, Vec<NodeId>)> = Vec::new();
        for (tick, offset) in mover.arrivals() {
            let is_new = stops.len() < MAX_STOPS && stops.iter().all(|(_, known, _)| *known != offset);
            stops.extend(is_new.then(|| (tick, offset, sides(offset))).filter(|(.., places)| !places.is_empty()));
        }
        for ((tick, board, starts), (_, leave, ends)) in
            stops.iter().flat_map(|a| stops.iter().map(move |b| (a, b))).filter(|(a, b)| a.1 != b.1)
        {
            let rules =
                self.rules.at(f64::from(arena.layout.epoch) + mover.period() + tick - EARLY.min(mover.period()));
            for (from, to) in
                starts.iter().flat_map(|from| ends.iter().map(move |to| (*from, *to))).filter(|(from, to)| from != to)
            {
                let via = Some(Via::Mover(Ferry::new(id, [*board, *leave])));
                // On average it is half a round away, but it is often waiting there.
                self.link_at(
                    rules,
                    from,
                    Edge { to, way: Way::Mover, via, kits: u64::MAX, ticks: (mover.period() / 4.0) as u16 },
                    found,
                );
            }
        }
    }

    /// Links each floor that a rail passes to the next.
    fn link_rail(&self, rail: &Rail, forward: bool, found: &mut Findings) {
        let (count, floors) = ((rail.length() / RAIL_STATION_GAP).ceil(), &self.routes.floors);
        let along = |distance: f32| rail.at(if forward { distance } else { rail.length() - distance }).position;
        let mut last: Option<(NodeId, f32)> = None;
        for station in 0..=count as usize {
            let distance = rail.length() * station as f32 / count;
            // Behind the station, so that the run up to the rail is in the direction of the ride.
            let Some(place) = self.place_under(along(distance - 2.0)) else { continue };
            if let Some((from, board)) = last.filter(|(from, _)| floors[*from] != floors[place]) {
                let via = Via::Rail { board: along(board + 1.0), leave: along(distance - 2.0), forward };
                let goal = self.routes.nearest(along(distance + 4.0)).filter(|goal| floors[*goal] == floors[place]);
                self.link(from, goal.unwrap_or(place), Way::Rail, Some(via), u64::MAX, found);
            }
            last = Some((place, distance));
        }
    }

    /// A place from which a jump reaches this point of a rail.
    fn place_under(&self, point: Vec3) -> Option<NodeId> {
        let near =
            |place: Vec3| place.xz().distance(point.xz()) <= BESIDE && (-0.5..=2.6).contains(&(point.y - place.y));
        self.routes.nearest(point).filter(|id| near(self.routes.places[*id]))
    }

    /// The nearest place outside a box on each of the floors nearest to it, with no wall between.
    fn beside(&self, [min, max]: [Vec3; 2]) -> Vec<NodeId> {
        let (places, middle, mut floors) = (&self.routes.places, min.midpoint(max), BTreeSet::new());
        let nearest_in = |id: NodeId| places[id].clamp(min, max);
        let is_outside = |id: &NodeId| nearest_in(*id).xz().distance(places[*id].xz()) > 0.7;
        let mut near: Vec<NodeId> = self
            .routes
            .within(middle, (max - min) / 2.0 + BESIDE + self.routes.spacing)
            .into_iter()
            .filter(is_outside)
            .collect();
        let gap =
            |id: &NodeId| places[*id].xz().distance(middle.xz()) + 3.0 * (places[*id].y - nearest_in(*id).y).abs();
        near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let is_open = |id: &NodeId| {
            self.rules.arena.still().cast(places[*id] + Vec3::Y, middle.with_y(nearest_in(*id).y + 1.0)).is_none()
        };
        near.into_iter().filter(is_open).filter(|id| floors.insert(self.routes.floors[*id])).take(MAX_SIDES).collect()
    }
}
