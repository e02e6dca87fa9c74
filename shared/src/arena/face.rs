//! One triangle, and the same queries that a [solid](super::solid) answers.
//!
//! Both of its sides are solid. A contact is the nearest point and not a sweep, so an edge that lies flush with a
//! neighbour is never nearer than that neighbour's face, and nothing catches on it.

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::math::Pose;
use bevy_rapier3d::parry::query::details::closest_points_segment_segment_with_locations as closest_points;
use bevy_rapier3d::parry::query::{PointQueryWithLocation, Ray, RayCast};
use bevy_rapier3d::parry::shape::{Segment, Triangle};

use super::contact::{Contact, Support, touch_line};
use super::geometry::Facet;
use crate::math::{Vec2, Vec3, Vec3Swizzles};

/// Nearer than this, two points have no direction between them. An overlap that shallow is none.
const TINY: f32 = 1e-4;

#[derive(Clone)]
pub struct Face {
    pub triangle: Triangle,
    /// Toward its outside.
    pub normal: Vec3,
    /// Rise over run.
    pub slope: f32,
    pub is_seen: bool,
}

impl Face {
    /// `None` for one with no area.
    pub(super) fn new(&Facet { corners: [a, b, c], surface }: &Facet) -> Option<Self> {
        // The corners of a sliver that is metres long leave an `f32` too few digits.
        let normal = (b - a).as_dvec3().cross((c - a).as_dvec3()).try_normalize()?.as_vec3();
        Some(Self {
            triangle: Triangle::new(a, b, c),
            normal,
            slope: normal.xz().length() / normal.y.abs(),
            is_seen: surface.is_seen,
        })
    }

    pub(super) fn aabb(&self) -> Aabb {
        self.triangle.local_aabb()
    }

    /// How far outside its plane a point is.
    pub(super) fn elevation(&self, point: Vec3) -> f32 {
        self.normal.dot(point - self.triangle.a)
    }

    /// The height of its plane over a point. It must not be upright.
    pub fn height_at(&self, at: Vec2) -> f32 {
        self.triangle.a.y - self.normal.xz().dot(at - self.triangle.a.xz()) / self.normal.y
    }

    /// Whether a point lies within its outline, seen from above.
    pub fn covers(&self, at: Vec2) -> bool {
        self.triangle
            .edges()
            .iter()
            .all(|edge| (edge.b - edge.a).xz().perp_dot(at - edge.a.xz()) * self.normal.y <= 0.0)
    }

    /// The overlap with a capsule whose axis runs from `low` up to the height `high`.
    pub(super) fn contact(&self, low: Vec3, high: f32, radius: f32) -> Option<Contact> {
        let (from, to) = (self.elevation(low), self.elevation(low.with_y(high)));
        if from.min(to) >= radius - TINY || from.max(to) <= TINY - radius {
            return None;
        }
        // About the capsule, where the numbers are small.
        let [a, b, c] = self.triangle.vertices().map(|corner| corner - low);
        let (triangle, axis) = (Triangle::new(a, b, c), Segment::new(Vec3::ZERO, Vec3::Y * (high - low.y)));
        let share = if from == to { 0.5 } else { (from / (from - to)).clamp(0.0, 1.0) };
        let (_, location) = triangle.project_local_point_and_get_location(axis.b * share, false);
        let from_edge = |edge: Segment| {
            let (on_axis, on_edge) = closest_points(&Pose::IDENTITY, &axis, &edge);
            axis.point_at(&on_axis) - edge.point_at(&on_edge)
        };
        let apart = if location.is_on_face() {
            self.normal * (from + (to - from) * share)
        } else {
            triangle
                .edges()
                .into_iter()
                .map(from_edge)
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?
        };
        match apart.length() {
            distance if distance >= radius => None,
            distance if distance > TINY => Some(Contact { normal: apart / distance, depth: radius - distance }),
            _ if self.normal.y < 0.0 => Some(Contact { normal: -self.normal, depth: radius + from.max(0.0) }),
            _ => Some(Contact { normal: self.normal, depth: radius - from.min(0.0) }),
        }
    }

    /// Where a capsule over `at` would rest, if it is near enough to touch. It must not be upright.
    pub(super) fn support(&self, at: Vec2, radius: f32) -> Option<Support> {
        let (up, plane) = (self.normal * self.normal.y.signum(), self.height_at(at));
        let (covered, on_face) = (self.covers(at), self.covers(at - up.xz() * radius));
        let rest = if on_face { plane + radius / up.y - radius } else { f32::MIN };
        let mut support = Support { surface: plane, rest, overhang: if covered { 0.0 } else { radius } };
        for Segment { a, b } in self.triangle.edges().into_iter().filter(|_| !(covered && on_face)) {
            let (way, length) = (b - a).xz().normalize_and_length();
            let (along, beside, slope) = (way.dot(at - a.xz()), way.perp_dot(at - a.xz()), (b.y - a.y) / length);
            let nearest = along.clamp(0.0, length);
            let overhang = Vec2::new(along - nearest, beside).length();
            if overhang < support.overhang {
                // Where it rises away from the axis it is no step up, or each seam of a slope would be one.
                support.surface = (a.y + slope * nearest).min(plane);
                support.overhang = overhang;
            }
            if let Some((touch, sag)) = touch_line(along, beside, [0.0, length], slope, radius) {
                support.rest = support.rest.max(a.y + slope * touch - sag);
            }
        }
        (support.overhang < radius).then_some(support)
    }

    pub(super) fn cast_ray(&self, ray: &Ray, limit: f32) -> Option<f32> {
        self.triangle.cast_local_ray(ray, limit, true)
    }
}
