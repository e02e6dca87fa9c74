//! The places where a hunter can stand, and the links between them that the simulation has shown passable.

use std::collections::BTreeMap;

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use pathfinding::directed::astar::astar;
use swoop_shared::arena::Arena;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::PartId;

use crate::pilot::{Pilot, Via, Way};

pub type NodeId = usize;

/// Bots keep out of a hazard that does this much damage a second.
const HARMFUL: f32 = 10.0;
/// Of the places nearest to a point, this many are tried for one that no wall hides.
const SIGHTED: usize = 12;

pub(super) fn is_harmful(feet: Vec3, height: f32, rules: &Rules) -> bool {
    rules.arena.zones.damage(feet, height) >= HARMFUL
}

#[derive(Debug, Clone, Copy)]
pub struct Edge {
    pub to: NodeId,
    pub way: Way,
    pub via: Option<Via>,
    /// A bit for each hunter that crossed it.
    pub kits: u64,
    /// How long the crossing took.
    pub ticks: u16,
}

impl Edge {
    pub fn serves(&self, kit: PartId) -> bool {
        self.kits & (1 << kit) != 0
    }
}

pub struct Routes {
    pub(super) places: Vec<Vec3>,
    pub(super) links: Vec<Vec<Edge>>,
    /// For each place, the first of the places that can be run to from it.
    pub(super) floors: Vec<NodeId>,
    /// The distance between neighbouring places.
    pub(super) spacing: f32,
    /// The places that someone can get to from a spawn.
    pub(super) reached: Vec<NodeId>,
    tree: Bvh,
    arena: Arena,
}

impl Routes {
    /// No places. Bots that have these fight where they stand.
    pub fn empty() -> Self {
        Self::unlinked(Vec::new(), 1.0, Arena::default())
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    pub(super) fn unlinked(places: Vec<Vec3>, spacing: f32, arena: Arena) -> Self {
        let boxes: Vec<Aabb> = places.iter().map(|place| Aabb::new(*place, *place)).collect();
        Self {
            tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes),
            links: vec![Vec::new(); places.len()],
            floors: Vec::new(),
            reached: Vec::new(),
            arena,
            places,
            spacing,
        }
    }

    /// How many links there are of each way.
    pub fn census(&self) -> BTreeMap<Way, usize> {
        let mut counts = BTreeMap::new();
        self.links.iter().flatten().for_each(|link| *counts.entry(link.way).or_default() += 1);
        counts
    }

    /// Whether this hunter has a route between two places.
    pub fn connects(&self, from: Vec3, to: Vec3, kit: PartId) -> bool {
        self.plan(from, to, kit, |link| link.ticks.into()).is_some()
    }

    /// The places in a box about `point`, in a fixed order.
    pub(super) fn around(&self, point: Vec3, reach: f32) -> Vec<NodeId> {
        self.within(point, Vec3::splat(reach))
    }

    pub(super) fn within(&self, point: Vec3, reach: Vec3) -> Vec<NodeId> {
        self.tree.intersect_aabb(&Aabb::from_half_extents(point, reach)).map(|id| id as NodeId).collect()
    }

    /// The place nearest to `point`, in sight if one is. Height counts extra, since a ledge is near but not at hand.
    pub(super) fn nearest(&self, point: Vec3) -> Option<NodeId> {
        let gap = |id: &NodeId| ((self.places[*id] - point) * Vec3::new(1.0, 3.0, 1.0)).length_squared();
        let mut near = [1.5, 4.0, 24.0]
            .into_iter()
            .map(|reach| self.around(point, self.spacing * reach))
            .find(|near| !near.is_empty())?;
        near.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        let in_sight =
            |id: &&NodeId| self.arena.still().cast(point + Vec3::Y * 0.7, self.places[**id] + Vec3::Y * 0.7).is_none();
        near.iter().take(SIGHTED).find(in_sight).or(near.first()).copied()
    }

    /// The cheapest way between two places, as a pilot for each link.
    pub(super) fn plan(&self, from: Vec3, to: Vec3, kit: PartId, cost: impl Fn(&Edge) -> u32) -> Option<Vec<Pilot>> {
        /// No link is much faster than this, in metres a second.
        const FAST: f32 = 14.0;
        let (start, goal) = (self.nearest(from)?, self.nearest(to)?);
        let usable = |id: NodeId| self.links[id].iter().filter(move |link| link.serves(kit));
        let (nodes, _) = astar(
            &start,
            |id| usable(*id).map(|link| (link.to, cost(link))),
            |id| (self.places[*id].distance(self.places[goal]) / FAST * TICK_HZ as f32) as u32,
            |id| *id == goal,
        )?;
        let links = nodes
            .windows(2)
            .filter_map(|ends| usable(ends[0]).filter(|link| link.to == ends[1]).min_by_key(|link| cost(link)));
        let pilots = links.map(|link| Pilot::new(link.way, self.places[link.to], link.via));
        Some([Pilot::new(Way::Run, self.places[start], None)].into_iter().chain(pilots).collect())
    }
}
