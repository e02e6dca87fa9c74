//! The world that hunters move through.
//!
//! Its [queries](ArenaAt) run on rapier's bounding-volume tree and shapes. They keep no state and need no physics step.

mod contact;
mod face;
pub mod geometry;
pub mod layout;
mod mover;
mod places;
mod queries;
mod rail;
mod shapes;
mod solid;
mod zones;

use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::Bvh;

pub use self::contact::{Contact, Support};
pub use self::face::Face;
use self::layout::{Dummy, Layout, MAX_EXTENT, RailPath, require_within};
pub use self::mover::{MAX_MOVER_SPEED, Mover, MoverId};
pub use self::queries::ArenaAt;
pub use self::rail::{Rail, RailPoint};
pub use self::shapes::Shapes;
use self::shapes::tree_of;
pub use self::solid::Solid;
pub use self::zones::{MAX_PAD_SPEED, Zone, ZoneKind, Zones};
use crate::file::{FileError, Flaw, Source, each, require};
use crate::math::{Vec3, Vec3Swizzles};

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
const MAX_MOVERS: usize = 256;
const MAX_RAIL_METRES: f32 = 100_000.0;

/// A rail's place in the arena.
pub type RailId = u16;

/// It is shared, so a copy costs nothing. Two are equal if their layouts are.
#[derive(Clone, Default)]
pub struct Arena(Arc<Built>);

/// A layout, and what has been worked out from it.
#[derive(Default)]
pub struct Built {
    pub layout: Layout,
    /// What never moves. It is shared with arenas that differ in nothing solid.
    pub shapes: Arc<Shapes>,
    pub movers: Vec<Mover>,
    pub zones: Zones,
    pub rails: Vec<Rail>,
    mover_tree: Bvh,
    /// The rail and piece behind each leaf of `rail_tree`.
    rail_pieces: Vec<(RailId, usize)>,
    rail_tree: Bvh,
    radius: f32,
    text: OnceLock<String>,
}

impl Deref for Arena {
    type Target = Built;

    fn deref(&self) -> &Built {
        &self.0
    }
}

impl PartialEq for Arena {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.layout == other.layout
    }
}

impl Arena {
    /// Reads the text of an arena that names no other file. `swoop_levels` opens any.
    pub fn read(source: &Source) -> Result<Self, FileError> {
        Self::new(source.decode(source.table()?)?).map_err(|flaw| source.locate(flaw))
    }

    pub fn new(layout: Layout) -> Result<Self, Flaw> {
        let mut solids = each("block", &layout.block, MAX_SOLIDS, Solid::block)?;
        solids.extend(each("ramp", &layout.ramp, MAX_SOLIDS, Solid::ramp)?);
        let shapes = Arc::new(Shapes::new(solids, &layout.geometry)?);
        Self::around(shapes, layout)
    }

    /// This arena, edited in anything but its blocks, ramps and geometry.
    pub fn edited(&self, edit: impl FnOnce(&mut Layout)) -> Result<Self, Flaw> {
        let mut layout = self.layout.clone();
        edit(&mut layout);
        Self::around(Arc::clone(&self.shapes), layout)
    }

    fn around(shapes: Arc<Shapes>, layout: Layout) -> Result<Self, Flaw> {
        check(&layout)?;
        let rails = each("rail", &layout.rail, MAX_FEATURES, Rail::new)?;
        let (mut rail_pieces, mut rail_boxes) = (Vec::new(), Vec::new());
        for (id, rail) in (0..).zip(&rails) {
            for (piece, ends) in rail.samples().windows(2).enumerate() {
                rail_pieces.push((id, piece));
                rail_boxes.push(Aabb::new(ends[0].min(ends[1]), ends[0].max(ends[1])));
            }
        }
        let (movers, center) = (each("mover", &layout.mover, MAX_MOVERS, Mover::new)?, layout.center.get());
        let of_solids = shapes.solids.iter().map(|solid| solid.center.xz().distance(center) + solid.half.xz().length());
        let of_faces = shapes
            .faces
            .iter()
            .flat_map(|face| face.triangle.vertices())
            .map(|corner| corner.xz().clamp(shapes.field[0], shapes.field[1]).distance(center));
        Ok(Self(Arc::new(Built {
            zones: Zones::new(&layout)?,
            mover_tree: tree_of(movers.iter().map(Mover::range)),
            rail_tree: tree_of(rail_boxes.into_iter()),
            radius: of_solids.chain(of_faces).fold(0.0, f32::max),
            text: OnceLock::new(),
            layout,
            shapes,
            movers,
            rails,
            rail_pieces,
        })))
    }

    /// The whole arena, with nothing left in other files.
    pub fn to_toml(&self) -> &str {
        self.text.get_or_init(|| toml::to_string(&self.layout).expect("an arena is tables of plain values"))
    }

    /// The radius of a circle about the centre that holds every shape but a backdrop.
    pub fn radius(&self) -> f32 {
        self.radius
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

/// The checks that need no geometry.
fn check(layout: &Layout) -> Result<(), Flaw> {
    require_within(layout.abyss, "abyss", -MAX_EXTENT, MAX_EXTENT)?;
    require_within(layout.soft_ceiling, "soft_ceiling", layout.abyss, MAX_EXTENT)?;
    require_within(layout.step.unwrap_or_default(), "step", 0.0, 1.0)?;
    require(layout.model.is_empty(), "model", "cannot be used here, where no file is opened")?;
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
