//! The world that hunters move through, and the few queries by which the simulation reaches it.
//!
//! The queries run on rapier's bounding-volume tree and shapes. They keep no state and need no physics step.

pub mod layout;
mod rail;
mod solid;

use std::path::Path;

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::Ray;

use self::layout::{Dummy, Layout, MAX_EXTENT, RailPath, require_within};
pub use self::rail::{Rail, RailPoint};
pub use self::solid::{Contact, Solid, Support};
use crate::file::{FileError, Flaw, Source, each, require};
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("islands", include_str!("../../../assets/arenas/islands.toml")),
    ("playground", include_str!("../../../assets/arenas/playground.toml")),
    ("expanse", include_str!("../../../assets/arenas/expanse.toml")),
];

/// The most blocks, and the most ramps.
const MAX_SOLIDS: usize = 20_000;
/// The most rails, spawns or stations.
const MAX_FEATURES: usize = 2_000;
/// The most dummies, and the most grunts.
const MAX_NPCS: usize = 32;
const MAX_RAIL_METRES: f32 = 100_000.0;

/// A rail's place in the arena.
pub type RailId = u16;

#[derive(Clone, Default)]
pub struct Arena {
    pub layout: Layout,
    pub solids: Vec<Solid>,
    pub rails: Vec<Rail>,
    solid_tree: Bvh,
    /// The rail and piece behind each leaf of `rail_tree`.
    rail_pieces: Vec<(RailId, usize)>,
    rail_tree: Bvh,
    radius: f32,
}

impl Arena {
    /// `name` is a built-in arena's, or a path from `folder`.
    pub fn source(name: &str, folder: &Path) -> Result<Source, FileError> {
        built_in(name).map_or_else(|| Source::read(&folder.join(name)), Ok).map_err(|error| {
            FileError(format!("{error}; the built-in arenas are {}", BUILT_IN.map(|(name, _)| name).join(", ")))
        })
    }

    /// A scenario places its own players, but a match needs spawns.
    pub fn read_for_match(source: &Source) -> Result<Self, FileError> {
        let arena = Self::read(source)?;
        if arena.layout.spawn.is_empty() {
            Err(source.locate(Flaw::new("a match needs at least one [[spawn]]")))
        } else {
            Ok(arena)
        }
    }

    pub fn read(source: &Source) -> Result<Self, FileError> {
        Self::new(source.decode(source.table()?)?).map_err(|flaw| source.locate(flaw))
    }

    pub fn new(layout: Layout) -> Result<Self, Flaw> {
        check(&layout)?;
        let mut solids = each("block", &layout.block, MAX_SOLIDS, Solid::block)?;
        solids.extend(each("ramp", &layout.ramp, MAX_SOLIDS, Solid::ramp)?);
        let rails = each("rail", &layout.rail, MAX_FEATURES, Rail::new)?;

        let (mut rail_pieces, mut rail_boxes) = (Vec::new(), Vec::new());
        for (id, rail) in (0..).zip(&rails) {
            for (piece, ends) in rail.samples().windows(2).enumerate() {
                rail_pieces.push((id, piece));
                rail_boxes.push(Aabb::new(ends[0].min(ends[1]), ends[0].max(ends[1])));
            }
        }
        let solid_boxes: Vec<Aabb> = solids.iter().map(Solid::aabb).collect();
        let reach = |solid: &Solid| solid.center.xz().distance(layout.center.get()) + solid.half.xz().length();
        Ok(Self {
            solid_tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &solid_boxes),
            rail_tree: Bvh::from_leaves(BvhBuildStrategy::Binned, &rail_boxes),
            radius: solids.iter().map(reach).fold(0.0, f32::max),
            layout,
            solids,
            rails,
            rail_pieces,
        })
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(&self.layout).expect("an arena is tables of plain values")
    }

    /// The radius of a circle about the centre that holds every solid.
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The deepest overlap of an upright capsule with any solid.
    pub fn deepest_contact(&self, feet: Vec3, height: f32, radius: f32) -> Option<Contact> {
        let (low, high) = (feet.with_y(feet.y + radius), feet.y + height - radius);
        let bounds = column(feet.xz(), radius, feet.y, feet.y + height);
        let contacts = self
            .solid_tree
            .intersect_aabb(&bounds)
            .filter_map(|id| self.solids[id as usize].contact(low, high, radius));
        contacts.max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// Visits the tops no steeper than `slope` that a capsule over `at` could rest on, of solids between two heights.
    pub fn supports(&self, at: Vec2, radius: f32, [low, high]: [f32; 2], slope: f32, visit: impl FnMut(Support)) {
        let bounds = column(at, radius, low, high);
        let solids = self.solid_tree.intersect_aabb(&bounds).map(|id| &self.solids[id as usize]);
        solids.filter(|solid| solid.slope <= slope).filter_map(|solid| solid.support(at, radius)).for_each(visit);
    }

    /// The share of the way from `from` to `to` at which a line first meets a solid.
    pub fn cast(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let ray = Ray::new(from, to - from);
        let hit = self.solid_tree.cast_ray(&ray, 1.0, |id, nearest| self.solids[id as usize].cast_ray(&ray, nearest));
        hit.map(|(_, share)| share)
    }

    /// The first surface straight under a point, if there is any above the abyss.
    pub fn ground_under(&self, point: Vec3) -> Option<Vec3> {
        let bottom = point.with_y(self.layout.abyss.min(point.y));
        self.cast(point, bottom).map(|share| point.lerp(bottom, share))
    }

    /// The place nearest to `point`, within `reach` of it, on a rail that `accept` takes.
    pub fn nearest_rail(
        &self,
        point: Vec3,
        reach: f32,
        accept: impl Fn(RailId, &RailPoint) -> bool,
    ) -> Option<(RailId, RailPoint)> {
        let bounds = Aabb::from_half_extents(point, Vec3::splat(reach));
        let pieces = self.rail_tree.intersect_aabb(&bounds).map(|leaf| self.rail_pieces[leaf as usize]);
        pieces
            .map(|(id, piece)| (id, self.rails[usize::from(id)].nearest(piece, point)))
            .filter(|(id, place)| place.position.distance(point) <= reach && accept(*id, place))
            .min_by(|(_, a), (_, b)| a.position.distance_squared(point).total_cmp(&b.position.distance_squared(point)))
    }
}

fn column(at: Vec2, radius: f32, low: f32, high: f32) -> Aabb {
    Aabb::new(at_height(at - radius, low), at_height(at + radius, high))
}

/// The checks that need no geometry.
fn check(layout: &Layout) -> Result<(), Flaw> {
    require_within(layout.abyss, "abyss", -MAX_EXTENT, MAX_EXTENT)?;
    require_within(layout.soft_ceiling, "soft_ceiling", layout.abyss, MAX_EXTENT)?;
    each("spawn", &layout.spawn, MAX_FEATURES, |spawn| {
        require(spawn.team.is_none_or(|team| team < 2), "team", "must be 0 or 1")?;
        require(spawn.at.get().y > layout.abyss, "at", "must be above the abyss")
    })?;
    each("dummy", &layout.dummy, MAX_NPCS, Dummy::check)?;
    each("grunt", &layout.grunt, MAX_NPCS, |_| Ok(()))?;
    each("station", &layout.station, MAX_FEATURES, |_| Ok(()))?;
    let metres: f32 = layout.rail.iter().map(RailPath::metres).sum();
    require(metres <= MAX_RAIL_METRES, "rail", format!("totals {metres:.0} m; the limit is {MAX_RAIL_METRES} m"))
}

/// The built-in arena of this name, in any letter case.
pub fn built_in(name: &str) -> Option<Source> {
    BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(name, text)| Source::new(*name, *text))
}
