//! The gaps between floors, and the drops, jumps, glides and slides over them.

use std::collections::{BTreeMap, HashSet};

use swoop_shared::body::Body;
use swoop_shared::math::{Vec3, Vec3Swizzles};

use super::Survey;
use super::attempt::Findings;
use crate::pilot::Way;
use crate::routes::{NodeId, Routes};

/// No jump is tried over a longer gap than the first, and no glide over one longer than the second.
const JUMP_RANGE: f32 = 14.0;
const GLIDE_RANGE: f32 = 44.0;
/// Within this distance every pair of rim places is a candidate. Beyond it, one place stands for each stretch of rim.
const NEAR: f32 = 4.0;
const STRETCH: f32 = 2.4;
/// A floor of fewer square metres than the first is not worth a glide, and in an imported level one of fewer than the
/// second is a trim that is worth nothing.
const PERCH: f32 = 75.0;
const TRIM: f32 = 3.0;
/// Two crossings between the same floors are at least this far apart, and differ in length by at most this much.
const CROSSING_GAP: f32 = 10.0;
const CROSSING_SLACK: f32 = 2.5;
/// From one floor, this many others are tried, and one more for so many of its square metres.
const NEIGHBOURS: usize = 12;
const AREA_A_NEIGHBOUR: f32 = 25.0;
/// The most candidates between two floors that are looked along.
const MAX_LOOKS: usize = 60;

pub(super) struct Rims {
    /// The places at the edge of each floor, and its area.
    floors: BTreeMap<NodeId, (Vec<NodeId>, f32)>,
    /// One for each stretch, and a tree of those.
    landmarks: Vec<NodeId>,
    spread: Routes,
    is_landmark: HashSet<NodeId>,
}

/// A length, and the places at its ends.
pub(super) type Gap = (f32, NodeId, NodeId);

impl Survey<'_> {
    pub(super) fn rims(&self) -> Rims {
        let Routes { places, links, floors, spacing, .. } = &self.routes;
        let (mut by_floor, mut landmarks, mut taken) =
            (BTreeMap::<NodeId, (Vec<NodeId>, f32)>::new(), Vec::new(), HashSet::new());
        for (id, floor) in floors.iter().enumerate() {
            let (rim, area) = by_floor.entry(*floor).or_default();
            *area += spacing * spacing;
            if links[id].iter().filter(|link| link.way == Way::Run).count() < 8 {
                rim.push(id);
                landmarks.extend(
                    (*spacing > STRETCH || taken.insert((*floor, (places[id] / STRETCH).floor().as_ivec3())))
                        .then_some(id),
                );
            }
        }
        let spread =
            Routes::unlinked(landmarks.iter().map(|id| places[*id]).collect(), STRETCH, self.rules.arena.clone());
        Rims { floors: by_floor, is_landmark: landmarks.iter().copied().collect(), landmarks, spread }
    }

    /// The shortest few gaps from a floor to each of its nearest neighbours.
    pub(super) fn gaps_from(&self, floor: NodeId, rims: &Rims) -> Vec<Gap> {
        let (Routes { places, floors, .. }, (rim, area)) = (&self.routes, &rims.floors[&floor]);
        let least = if self.rules.arena.shapes.faces.is_empty() { 0.0 } else { TRIM };
        let (mut candidates, highest) = (BTreeMap::<NodeId, Vec<Gap>>::new(), self.highest_climb());
        for &from in rim {
            let gap = |to: NodeId| {
                let (length, size) = (places[from].xz().distance(places[to].xz()), rims.floors[&floors[to]].1);
                let in_range = length <= if size < PERCH { JUMP_RANGE } else { GLIDE_RANGE };
                (in_range && size >= least).then_some((length, from, to))
            };
            let is_other = |to: &NodeId| floors[*to] != floor && places[*to].y - places[from].y <= highest;
            let reach = if *area < least { JUMP_RANGE } else { GLIDE_RANGE };
            let far =
                if rims.is_landmark.contains(&from) { rims.spread.around(places[from], reach) } else { Vec::new() };
            let mut nearest: BTreeMap<NodeId, Gap> = BTreeMap::new();
            for new in far.into_iter().map(|mark| rims.landmarks[mark]).filter(is_other).filter_map(gap) {
                nearest
                    .entry(floors[new.2])
                    .and_modify(|best| *best = if new.0 < best.0 { new } else { *best })
                    .or_insert(new);
            }
            let near = self
                .routes
                .within(places[from], Vec3::new(NEAR, JUMP_RANGE, NEAR))
                .into_iter()
                .filter(is_other)
                .filter_map(gap);
            nearest.into_values().chain(near).for_each(|gap| candidates.entry(floors[gap.2]).or_default().push(gap));
        }
        let mut chosen: Vec<Vec<Gap>> =
            candidates.into_values().map(|gaps| self.best_of(gaps)).filter(|gaps| !gaps.is_empty()).collect();
        // A large floor is worth a longer way.
        let appeal = |gaps: &Vec<Gap>| gaps[0].0 / rims.floors[&floors[gaps[0].2]].1.min(PERCH).sqrt();
        chosen.sort_by(|a, b| appeal(a).total_cmp(&appeal(b)));
        chosen.into_iter().take(NEIGHBOURS + (area / AREA_A_NEIGHBOUR) as usize).flatten().collect()
    }

    /// Tries each way over a gap, the harder ones only for those who need them.
    pub(super) fn cross(&self, &(length, from, to): &Gap, found: &mut Findings) {
        let mut left = u64::MAX;
        if self.is_tunnel(from, to) {
            left &= !self.link(from, to, Way::Slide, None, left, found);
        }
        if length <= JUMP_RANGE {
            left &= !self.link(from, to, Way::Drop, None, left, found);
            left &= !self.link(from, to, Way::Jump, None, left, found);
        }
        self.link(from, to, Way::Glide, None, left, found);
        self.link(from, to, Way::DashGlide, None, left, found);
    }

    /// Up to three of the shortest that nothing blocks, and that lie apart from each other.
    fn best_of(&self, mut gaps: Vec<Gap>) -> Vec<Gap> {
        let (places, mut best) = (&self.routes.places, Vec::<Gap>::new());
        gaps.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Where one floor lies over another, the shortest all lead through it.
        let stride = gaps.len().div_ceil(MAX_LOOKS);
        for &(length, from, to) in gaps.iter().take(MAX_LOOKS).chain(gaps.iter().skip(MAX_LOOKS).step_by(stride)) {
            if best.len() == 3 || best.first().is_some_and(|first| length > first.0 + CROSSING_SLACK) {
                break;
            }
            if best.iter().all(|other| places[other.1].distance(places[from]) >= CROSSING_GAP)
                && (self.is_open(from, to) || self.is_tunnel(from, to))
            {
                best.push((length, from, to));
            }
        }
        best
    }

    /// Whether the body has room to go up, across and down from one place to another.
    fn is_open(&self, from: NodeId, to: NodeId) -> bool {
        let [start, end] = [from, to].map(|id| self.routes.places[id]);
        let height = start.y.max(end.y);
        let is_clear =
            |lift: f32| self.rules.arena.still().cast(start.with_y(height + lift), end.with_y(height + lift)).is_none();
        is_clear(1.3) && [start, end].into_iter().all(|place| self.body.can_rise(place, height))
    }

    fn is_tunnel(&self, from: NodeId, to: NodeId) -> bool {
        let ([start, end], moves) =
            ([from, to].map(|id| self.routes.places[id]), &self.rules.tuning.hunter[self.movers_alike[0].0].moves);
        (start.y - end.y).abs() < 0.5
            && start.distance(end) < 2.0 * NEAR
            && !self.body.fits(start.midpoint(end))
            && Body::new(&self.rules.arena, moves, true).walks_between(start, end)
    }

    /// Above any hunter's jump, lift and mantle together.
    fn highest_climb(&self) -> f32 {
        let climb = |(kit, _): &(u8, u64)| {
            let moves = &self.rules.tuning.hunter[*kit].moves;
            moves.jump.speed * moves.jump.speed / (2.0 * moves.gravity.light.min(moves.gravity.heavy))
                + moves.glider.lift
                + moves.mantle.reach
        };
        self.movers_alike.iter().map(climb).fold(0.0, f32::max)
    }
}
