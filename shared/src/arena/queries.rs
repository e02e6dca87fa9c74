//! The few queries by which the simulation reaches an arena's shapes, at one moment.

use std::ops::Deref;

use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::Arena;
use super::contact::{Contact, Support};
use super::layout::MAX_EXTENT;
use super::mover::MoverId;
use super::shapes::{Shapes, column};
use crate::math::{Vec2, Vec3, Vec3Swizzles};

/// An arena with its movers where they are on a tick. One that is made from a plain `&Arena` leaves them out.
#[derive(Clone, Copy)]
pub struct ArenaAt<'a> {
    arena: &'a Arena,
    tick: Option<f64>,
}

impl Arena {
    pub fn at(&self, tick: impl Into<f64>) -> ArenaAt<'_> {
        ArenaAt { arena: self, tick: Some(tick.into()).filter(|_| !self.movers.is_empty()) }
    }

    /// Only what never moves.
    pub fn still(&self) -> ArenaAt<'_> {
        self.into()
    }
}

impl<'a> From<&'a Arena> for ArenaAt<'a> {
    fn from(arena: &'a Arena) -> Self {
        Self { arena, tick: None }
    }
}

impl Deref for ArenaAt<'_> {
    type Target = Arena;

    fn deref(&self) -> &Arena {
        self.arena
    }
}

impl<'a> ArenaAt<'a> {
    pub fn arena(self) -> &'a Arena {
        self.arena
    }

    pub fn has_movers(self) -> bool {
        self.tick.is_some()
    }

    pub fn later(self, ticks: f64) -> Self {
        Self { tick: self.tick.map(|tick| tick + ticks), ..self }
    }

    /// How far a mover is from where it starts.
    pub fn offset(self, mover: MoverId) -> Vec3 {
        let placed = self.tick.zip(self.movers.get(usize::from(mover)));
        placed.map_or(Vec3::ZERO, |(tick, mover)| mover.offset(tick - f64::from(self.layout.epoch)))
    }

    /// The deepest overlap of an upright capsule with any shape.
    pub fn deepest_contact(self, feet: Vec3, height: f32, radius: f32) -> Option<Contact> {
        let mut deepest = self.shapes.deepest_contact(feet, height, radius);
        self.movers_in(column(feet.xz(), radius, feet.y, feet.y + height), |_, shapes, offset| {
            let contacts = deepest.into_iter().chain(shapes.deepest_contact(feet - offset, height, radius));
            deepest = contacts.max_by(|a, b| a.depth.total_cmp(&b.depth));
        });
        deepest
    }

    /// Visits the tops no steeper than `slope` that a capsule over `at` could rest on, of shapes between two
    /// heights, each with the mover that it belongs to.
    pub fn supports(
        self,
        at: Vec2,
        radius: f32,
        [low, high]: [f32; 2],
        slope: f32,
        mut visit: impl FnMut(Support, Option<MoverId>),
    ) {
        self.shapes.supports(at, radius, [low, high], slope, |support| visit(support, None));
        self.movers_in(column(at, radius, low, high), |id, shapes, offset| {
            shapes.supports(at - offset.xz(), radius, [low - offset.y, high - offset.y], slope, |support| {
                visit(
                    Support { surface: support.surface + offset.y, rest: support.rest + offset.y, ..support },
                    Some(id),
                );
            });
        });
    }

    /// The share of the way from `from` to `to` at which a line first meets a shape.
    pub fn cast(self, from: Vec3, to: Vec3) -> Option<f32> {
        self.first_met(from, to, false)
    }

    /// The same, through the faces that are not drawn.
    pub fn cast_at_seen(self, from: Vec3, to: Vec3) -> Option<f32> {
        self.first_met(from, to, true)
    }

    fn first_met(self, from: Vec3, to: Vec3, only_seen: bool) -> Option<f32> {
        let mut first = self.shapes.cast(from, to, only_seen).map(|(share, _)| share);
        self.movers_in(Aabb::new(from.min(to), from.max(to)), |_, shapes, offset| {
            first = first
                .into_iter()
                .chain(shapes.cast(from - offset, to - offset, only_seen).map(|(share, _)| share))
                .reduce(f32::min);
        });
        first
    }

    /// The first surface straight under a point, if there is any above the abyss.
    pub fn ground_under(self, point: Vec3) -> Option<Vec3> {
        let bottom = point.with_y(self.layout.abyss.min(point.y));
        self.cast(point, bottom).map(|share| point.lerp(bottom, share))
    }

    pub fn is_in_brush(self, point: Vec3) -> bool {
        let mut inside = self.shapes.is_in_brush(point);
        self.movers_in(Aabb::new(point, point), |_, shapes, offset| inside |= shapes.is_in_brush(point - offset));
        inside
    }

    /// Whether a point seems to lie inside a mesh. A mesh need not be closed, so it goes by what can be seen from
    /// there, upward and sideways: mostly the backs of faces.
    pub fn is_behind_faces(self, point: Vec3) -> bool {
        // Off the axes, along which a ray would run through the seams of most levels.
        let ways = [[1.0, 0.03, 0.11], [-1.0, 0.03, -0.11], [-0.11, 0.03, 1.0], [0.11, 0.03, -1.0], [0.07, 1.0, 0.03]];
        let meets_back = |way: &[f32; 3]| {
            self.shapes.cast(point, point + Vec3::from(*way) * 2.0 * MAX_EXTENT, false).is_some_and(|hit| hit.1)
        };
        !self.shapes.faces.is_empty() && ways.into_iter().filter(|way| !meets_back(way)).nth(1).is_none()
    }

    /// Visits the movers that reach into a box.
    pub(crate) fn movers_in(self, bounds: Aabb, mut visit: impl FnMut(MoverId, &Shapes, Vec3)) {
        if !self.has_movers() {
            return;
        }
        for id in self.mover_tree.intersect_aabb(&bounds) {
            let (mover, offset) = (&self.movers[id as usize], self.offset(id as MoverId));
            if Aabb::new(mover.bounds[0] + offset, mover.bounds[1] + offset).intersects(&bounds) {
                visit(id as MoverId, &mover.shapes, offset);
            }
        }
    }

    /// The furthest that any mover within `reach` of a place has gone in the last tick.
    pub fn greatest_shift(self, at: Vec3, reach: f32) -> f32 {
        let mut greatest = 0.0_f32;
        self.movers_in(Aabb::from_half_extents(at, Vec3::splat(reach)), |id, _, offset| {
            greatest = greatest.max(offset.distance(self.later(-1.0).offset(id)));
        });
        greatest
    }
}
