//! One block or ramp, and the exact queries that a vertical capsule needs of it.
//!
//! Every solid has upright sides and a flat bottom, and none widens with height. So the point of a capsule's axis
//! nearest to it is known beforehand, and one point projection replaces an iterative shape cast and its noise.

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::query::{PointQuery, Ray};
use bevy_rapier3d::parry::shape::{Cuboid, SharedShape, Triangle};

use super::contact::{Contact, Support, touch_line};
use super::layout::{Block, Coords, Ramp, Rises, require_within};
use crate::file::{Flaw, require};
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height, direction};

/// The thinnest solid, in any direction.
const MIN_SIZE: f32 = 0.01;

/// Local space has its origin at the middle of the box, and a ramp rises toward local +x.
#[derive(Clone)]
pub struct Solid {
    pub center: Vec3,
    pub half: Vec3,
    /// Local +x in the world.
    pub axis: Vec2,
    /// The top's rise over run; 0 for a block.
    pub slope: f32,
    shape: SharedShape,
}

impl Solid {
    pub(super) fn block(block: &Block) -> Result<Self, Flaw> {
        let (center, half) = measure(block.min, block.max)?;
        require_within(block.yaw, "yaw", -360.0, 360.0)?;
        let shape = SharedShape::cuboid(half.x, half.y, half.z);
        Ok(Self { center, half, axis: direction(block.yaw.to_radians()), slope: 0.0, shape })
    }

    pub(super) fn ramp(ramp: &Ramp) -> Result<Self, Flaw> {
        let (center, half) = measure(ramp.min, ramp.max)?;
        let (axis, half) = match ramp.rises {
            Rises::PlusX => (Vec2::X, half),
            Rises::MinusX => (Vec2::NEG_X, half),
            Rises::PlusZ => (Vec2::Y, half.zyx()),
            Rises::MinusZ => (Vec2::NEG_Y, half.zyx()),
        };
        let corners = [-half.z, half.z].map(|z| profile(half).vertices().map(|corner| corner.with_z(z)));
        let shape = SharedShape::convex_hull(corners.as_flattened()).ok_or(Flaw::new("is too thin to be a ramp"))?;
        Ok(Self { center, half, axis, slope: half.y / half.x, shape })
    }

    pub(super) fn aabb(&self) -> Aabb {
        let reach = self.axis.abs() * self.half.x + self.axis.perp().abs() * self.half.z;
        Aabb::from_half_extents(self.center, at_height(reach, self.half.y))
    }

    pub fn bottom(&self) -> f32 {
        self.center.y - self.half.y
    }

    /// The top's height at a local x.
    pub fn top(&self, x: f32) -> f32 {
        self.center.y + self.half.y - self.slope * (self.half.x - x)
    }

    /// The point of the ground plane at a local (x, z).
    pub fn place(&self, local: Vec2) -> Vec2 {
        self.center.xz() + self.axis.rotate(local)
    }

    /// The overlap with a capsule whose axis runs from `low` up to the height `high`.
    pub(super) fn contact(&self, low: Vec3, high: f32, radius: f32) -> Option<Contact> {
        let point = self.turn_in(low.with_y(self.bottom().min(high).max(low.y)) - self.center);
        let apart = point - self.project(point);
        let distance = apart.length();
        if distance >= radius {
            None
        } else if distance > 1e-4 {
            Some(Contact {
                normal: at_height(self.axis.rotate(apart.xz()), apart.y) / distance,
                depth: radius - distance,
            })
        } else {
            Some(Contact { normal: Vec3::Y, depth: self.top(point.x) - low.y + radius })
        }
    }

    /// Where a capsule over `at` would rest, if it is near enough to touch the top.
    pub(super) fn support(&self, at: Vec2, radius: f32) -> Option<Support> {
        let local = self.turn_in(at_height(at - self.center.xz(), 0.0)).xz();
        let nearest = local.clamp(-self.half.xz(), self.half.xz());
        let overhang = local.distance(nearest);
        if overhang >= radius {
            return None;
        }
        let (touch, sag) = touch_line(local.x, local.y - nearest.y, [-self.half.x, self.half.x], self.slope, radius)?;
        Some(Support { surface: self.top(nearest.x), rest: self.top(touch) - sag, overhang })
    }

    /// Whether the line between two points passes through it.
    pub fn blocks(&self, from: Vec3, to: Vec3) -> bool {
        self.cast_ray(&Ray::new(from, to - from), 1.0).is_some()
    }

    pub(super) fn cast_ray(&self, ray: &Ray, limit: f32) -> Option<f32> {
        self.shape.cast_local_ray(&Ray::new(self.turn_in(ray.origin - self.center), self.turn_in(ray.dir)), limit, true)
    }

    fn project(&self, local: Vec3) -> Vec3 {
        if self.slope == 0.0 {
            Cuboid::new(self.half).project_local_point(local, true).point
        } else {
            let across = local.z.clamp(-self.half.z, self.half.z);
            profile(self.half).project_local_point(local.with_z(0.0), true).point.with_z(across)
        }
    }

    /// Turns a world vector into local space. A `Quat` would do, but its bits differ between x86 and ARM.
    fn turn_in(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.xz().dot(self.axis), vector.y, vector.xz().dot(self.axis.perp()))
    }
}

/// A ramp from the side.
fn profile(half: Vec3) -> Triangle {
    Triangle::new(Vec3::new(-half.x, -half.y, 0.0), Vec3::new(half.x, -half.y, 0.0), Vec3::new(half.x, half.y, 0.0))
}

/// The middle and the half sizes of a box.
pub(super) fn measure(min: Coords<3>, max: Coords<3>) -> Result<(Vec3, Vec3), Flaw> {
    let size = max.get() - min.get();
    let message = format!("must exceed `min` by at least {MIN_SIZE} in each of x, y and z");
    require(size.min_element() >= MIN_SIZE * 0.99, "max", message)?;
    Ok((min.get() + size / 2.0, size / 2.0))
}
