//! Finds an arena's routes: spreads places over every floor, proposes links, and keeps those that a simulated hunter
//! crosses. Bots therefore play any arena, under any tuning.

use std::collections::{BTreeMap, HashSet};

use pathfinding::directed::bfs::bfs_reach;
use swoop_shared::arena::Solid;
use swoop_shared::body::Body;
use swoop_shared::event::{Event, Events};
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Rules;
use swoop_shared::step;
use swoop_shared::tuning::{DashKind, Moves, PartId};

use crate::pilot::{ARRIVED, Pilot, Ride, Way};
use crate::routes::{Edge, NodeId, Routes};

const SPACING: f32 = 2.5;
/// Places spread further apart in an arena that would have more than about this many.
const MAX_PLACES: f32 = 200_000.0;
/// How far places keep from an edge.
const INSET: f32 = 0.8;
/// No jump is tried over a longer gap than the first, and no glide over one longer than the second.
const JUMP_RANGE: f32 = 14.0;
const GLIDE_RANGE: f32 = 44.0;
/// A floor with fewer places than this is not worth a glide.
const PERCH_PLACES: usize = 12;
/// Two crossings between the same floors are at least this far apart.
const CROSSING_GAP: f32 = 10.0;
const RAIL_STATION_GAP: f32 = 4.0;

struct Survey<'a> {
    rules: &'a Rules,
    body: Body<'a>,
    routes: Routes,
}

impl Routes {
    pub fn survey(rules: &Rules) -> Self {
        let all_moves = || rules.tuning.playable().map(|kit| &rules.tuning.hunter[kit].moves);
        let smallest =
            all_moves().min_by(|a, b| a.body.height.total_cmp(&b.body.height)).expect("some hunter is playable");
        let body = Body::new(&rules.arena, smallest, false);
        let area: f32 = rules.arena.solids.iter().map(|solid| 4.0 * solid.half.x * solid.half.z).sum();
        let spacing = SPACING.max((area / MAX_PLACES).sqrt());
        let mut tunnels: Vec<[Vec3; 2]> = rules
            .arena
            .solids
            .iter()
            .flat_map(|roof| all_moves().flat_map(move |moves| tunnels_under(roof, rules, moves)))
            .collect();

        tunnels.dedup();
        let mut taken = HashSet::new();
        let spread = rules.arena.solids.iter().flat_map(|solid| places_on(solid, spacing, body));
        let places =
            tunnels.iter().flatten().copied().chain(spread).filter(|place| taken.insert(place.round().as_ivec3()));
        let mut survey = Survey { rules, body, routes: Routes::unlinked(places.collect(), spacing) };
        survey.link_runs();
        survey.find_floors();
        survey.link_floors();
        survey.link_tunnels(&tunnels);
        survey.link_rails();
        survey.routes
    }
}

impl Survey<'_> {
    /// Running is the same in both directions, and for hunters of one body and motor, so each pair is tried once for those.
    fn link_runs(&mut self) {
        let (tuning, mut builds) = (&self.rules.tuning, Vec::<(PartId, u64)>::new());
        let build = |kit: PartId| (&tuning.hunter[kit].moves.body, &tuning.hunter[kit].moves.motor);
        for kit in tuning.playable() {
            match builds.iter_mut().find(|(first, _)| build(*first) == build(kit)) {
                Some((_, kits)) => *kits |= 1 << kit,
                None => builds.push((kit, 1 << kit)),
            }
        }
        let reach = self.routes.spacing * 1.5;
        for from in 0..self.routes.places.len() {
            let start = self.routes.places[from];
            for to in self.routes.around(start, reach).into_iter().filter(|to| *to > from) {
                let end = self.routes.places[to];
                if start.xz().distance(end.xz()) > reach || !self.is_wide(start, end) {
                    continue;
                }
                let made = builds
                    .iter()
                    .filter_map(|(kit, kits)| Some((*kits, self.attempt(from, to, Way::Run, None, *kit)?.1)));
                if let Some((kits, ticks)) = made.reduce(|(kits, ticks), more| (kits | more.0, ticks.min(more.1))) {
                    self.routes.links[from].push(Edge { to, way: Way::Run, ride: None, kits, ticks });
                    self.routes.links[to].push(Edge { to: from, way: Way::Run, ride: None, kits, ticks });
                }
            }
        }
    }

    /// Bots cut corners, so a run needs floor on both sides of its line.
    fn is_wide(&self, from: Vec3, to: Vec3) -> bool {
        let side = at_height((to - from).xz().normalize_or_zero().perp() * INSET / 2.0, 0.0);
        let mut probes =
            [0.25, 0.5, 0.75].into_iter().flat_map(|share| [side, -side].map(|side| from.lerp(to, share) + side));
        probes.all(|probe| self.body.floor(probe, 1.0, 1.0).is_some())
    }

    fn find_floors(&mut self) {
        self.routes.floors = vec![NodeId::MAX; self.routes.places.len()];
        for first in 0..self.routes.floors.len() {
            if self.routes.floors[first] == NodeId::MAX {
                let Routes { links, floors, .. } = &mut self.routes;
                for id in bfs_reach(first, |id| links[*id].iter().map(|link| link.to)) {
                    floors[id] = first;
                }
            }
        }
    }

    /// Tries the shortest crossings from each floor to each other floor in range.
    fn link_floors(&mut self) {
        let (places, floors) = (&self.routes.places, &self.routes.floors);
        let mut sizes: BTreeMap<NodeId, usize> = BTreeMap::new();
        floors.iter().for_each(|floor| *sizes.entry(*floor).or_default() += 1);
        let on_rim: Vec<bool> = self.routes.links.iter().map(|links| links.len() < 8).collect();

        let mut crossings: BTreeMap<[NodeId; 2], Vec<(f32, NodeId, NodeId)>> = BTreeMap::new();
        for from in (0..places.len()).filter(|id| on_rim[*id]) {
            let mut nearest: BTreeMap<NodeId, (f32, NodeId, NodeId)> = BTreeMap::new();
            for to in self
                .routes
                .around(places[from], GLIDE_RANGE)
                .into_iter()
                .filter(|to| on_rim[*to] && floors[*to] != floors[from])
            {
                let crossing = (places[from].xz().distance(places[to].xz()), from, to);
                let best = nearest.entry(floors[to]).or_insert(crossing);
                *best = if crossing.0 < best.0 { crossing } else { *best };
            }
            for (floor, crossing) in nearest {
                if crossing.0 <= if sizes[&floor] < PERCH_PLACES { JUMP_RANGE } else { GLIDE_RANGE } {
                    crossings.entry([floors[from], floor]).or_default().push(crossing);
                }
            }
        }
        for mut candidates in crossings.into_values() {
            candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
            self.link_best(&candidates);
        }
    }

    /// Tries the shortest candidates that lie apart from each other.
    fn link_best(&mut self, candidates: &[(f32, NodeId, NodeId)]) {
        let mut tried: Vec<Vec3> = Vec::new();
        for &(length, from, to) in candidates.iter().take_while(|candidate| candidate.0 <= candidates[0].0 + SPACING) {
            let start = self.routes.places[from];
            if tried.len() == 3 || tried.iter().any(|other| other.distance(start) < CROSSING_GAP) {
                continue;
            }
            tried.push(start);
            let mut left = self.all_kits();
            if length <= JUMP_RANGE {
                left &= !self.link(from, to, Way::Drop, None, left);
                left &= !self.link(from, to, Way::Jump, None, left);
            }
            self.link(from, to, Way::Glide, None, left);
            self.link(from, to, Way::DashGlide, None, left);
        }
    }

    fn link_tunnels(&mut self, tunnels: &[[Vec3; 2]]) {
        for mouths in tunnels {
            if let [Some(a), Some(b)] = mouths.map(|mouth| self.routes.nearest(mouth)) {
                self.link(a, b, Way::Slide, None, self.all_kits());
                self.link(b, a, Way::Slide, None, self.all_kits());
            }
        }
    }

    /// Links each floor that a rail passes to the next, in both directions.
    fn link_rails(&mut self) {
        for (rail, forward) in self.rules.arena.rails.iter().flat_map(|rail| [(rail, true), (rail, false)]) {
            let count = (rail.length() / RAIL_STATION_GAP).ceil();
            let along = |distance: f32| rail.at(if forward { distance } else { rail.length() - distance }).position;
            let mut last: Option<(NodeId, f32)> = None;
            for station in 0..=count as usize {
                let distance = rail.length() * station as f32 / count;
                // Behind the station, so that the run up to the rail is in the direction of the ride.
                let Some(place) = self.place_beside(along(distance - 2.0)) else { continue };
                if let Some((from, board)) =
                    last.filter(|(from, _)| self.routes.floors[*from] != self.routes.floors[place])
                {
                    let ride = Ride { board: along(board + 1.0), leave: along(distance - 2.0), forward };
                    let goal = self
                        .routes
                        .nearest(along(distance + 4.0))
                        .filter(|goal| self.routes.floors[*goal] == self.routes.floors[place]);
                    self.link(from, goal.unwrap_or(place), Way::Rail, Some(ride), self.all_kits());
                }
                last = Some((place, distance));
            }
        }
    }

    /// A place from which a jump reaches this point of a rail.
    fn place_beside(&self, point: Vec3) -> Option<NodeId> {
        let near =
            |place: Vec3| place.xz().distance(point.xz()) <= SPACING && (-0.5..=2.6).contains(&(point.y - place.y));
        self.routes.nearest(point).filter(|id| near(self.routes.places[*id]))
    }

    fn all_kits(&self) -> u64 {
        self.rules.tuning.hunter.iter().filter(|(_, kit)| !kit.npc).map(|(id, _)| 1 << id).sum()
    }

    /// Adds the link for those of `kits` that cross it, and returns them.
    fn link(&mut self, from: NodeId, to: NodeId, way: Way, ride: Option<Ride>, kits: u64) -> u64 {
        let mut link = Edge { to, way, ride, kits: 0, ticks: 0 };
        for kit in self.rules.tuning.playable().filter(|kit| kits & (1 << kit) != 0) {
            if let Some((way, ticks)) = self.attempt(from, to, way, ride, kit) {
                link = Edge { way, kits: link.kits | 1 << kit, ticks: link.ticks.max(ticks), ..link };
            }
        }
        if link.kits != 0 {
            self.routes.links[from].push(link);
        }
        link.kits
    }

    /// Flies a link from rest. Returns what kind of link it proved to be, and how long it took.
    fn attempt(&self, from: NodeId, to: NodeId, mut way: Way, ride: Option<Ride>, kit: PartId) -> Option<(Way, u16)> {
        let (Rules { tuning, arena }, goal) = (self.rules, self.routes.places[to]);
        let mut hunter = Hunter::spawned(kit, self.routes.places[from], arena, tuning);
        if hunter.pos.distance(self.routes.places[from]) > ARRIVED {
            return None;
        }
        if way == Way::DashGlide && hunter.dash(tuning).is_none_or(|dash| dash.kind != DashKind::Curve) {
            return None;
        }
        let (mut pilot, mut ticks, mut shown) = (Pilot::new(way, goal, ride), 0, false);
        while !pilot.is_done(&hunter, self.rules) {
            let (input, mut events) = (pilot.steer(&hunter, self.rules), Events::new());
            step(&mut hunter, input, arena, tuning, &mut events);
            ticks += 1;
            for event in events {
                way = if way == Way::Jump && event == Event::Mantle { Way::Mantle } else { way };
                shown |= matches!(
                    (way, event),
                    (Way::Slide, Event::Slide)
                        | (Way::Glide, Event::GlideOpen)
                        | (Way::DashGlide, Event::DashGlide)
                        | (Way::Rail, Event::RailAttach)
                );
            }
            if way == Way::Run && hunter.mode != Mode::Ground {
                return None;
            }
        }
        let on_goal_floor = || {
            self.routes.nearest(hunter.pos).is_some_and(|landed| self.routes.floors[landed] == self.routes.floors[to])
        };
        let arrived = match way {
            Way::Run => hunter.pos.distance(goal) < ARRIVED,
            Way::Slide => shown && hunter.pos.distance(goal) < SPACING,
            Way::Drop | Way::Jump | Way::Mantle => on_goal_floor(),
            Way::Glide | Way::DashGlide | Way::Rail => shown && on_goal_floor(),
        };
        (arrived && hunter.mode == Mode::Ground).then_some((way, ticks))
    }
}

/// An even grid over a solid's top, where a hunter fits.
fn places_on(solid: &Solid, spacing: f32, body: Body) -> impl Iterator<Item = Vec3> {
    let reach = (solid.half.xz() - INSET).max(Vec2::ZERO);
    let gaps = (2.0 * reach / spacing).ceil();
    let cells =
        (0..=gaps.x as usize).flat_map(move |x| (0..=gaps.y as usize).map(move |z| Vec2::new(x as f32, z as f32)));
    cells.filter_map(move |cell| {
        let local = 2.0 * reach * cell / gaps.max(Vec2::ONE) - reach;
        standing_place(at_height(solid.place(local), solid.top(local.x)), 0.1, body)
    })
}

fn standing_place(near: Vec3, down: f32, body: Body) -> Option<Vec3> {
    body.floor(near, 0.1, down).map(|y| near.with_y(y)).filter(|place| body.fits(*place))
}

/// The two mouths of each way under a solid that is too low to walk beneath.
fn tunnels_under(roof: &Solid, rules: &Rules, moves: &Moves) -> Vec<[Vec3; 2]> {
    let (shape, body) = (&moves.body, Body::new(&rules.arena, moves, false));
    let headroom = shape.height - shape.low_height;
    let highest_floor = roof.bottom() - shape.low_height;
    if body.floor(roof.center.with_y(highest_floor), 0.0, headroom).is_none() {
        return Vec::new();
    }
    let mouth = |local: Vec2| standing_place(at_height(roof.place(local), highest_floor), headroom, body);
    let ways = [Vec2::X, Vec2::Y].map(|axis| axis * (roof.half.xz() + 2.0 * INSET));
    ways.into_iter().filter_map(|way| Some([mouth(way)?, mouth(-way)?])).collect()
}
