//! Boxes, ramps, brushes and meshes in one tree, behind one set of queries.

use std::ops::Range;

use bevy_rapier3d::parry::bounding_volume::Aabb;
use bevy_rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use bevy_rapier3d::parry::query::Ray;

use super::contact::{Contact, Support};
use super::face::Face;
use super::geometry::Geometry;
use super::places::field_of;
use super::solid::Solid;
use crate::file::Flaw;
use crate::math::{Vec2, Vec3, at_height};

#[derive(Default)]
pub struct Shapes {
    pub solids: Vec<Solid>,
    pub faces: Vec<Face>,
    /// Its leaves are the solids, and then the faces.
    tree: Bvh,
    /// The faces of each brush.
    brushes: Vec<Range<usize>>,
    brush_tree: Bvh,
    /// The corners, seen from above, of the part of the faces that is played on.
    pub(super) field: [Vec2; 2],
}

pub(super) fn tree_of(boxes: impl Iterator<Item = Aabb>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.enumerate())
}

/// The box around an upright cylinder.
pub(super) fn column(at: Vec2, radius: f32, low: f32, high: f32) -> Aabb {
    Aabb::new(at_height(at - radius, low), at_height(at + radius, high))
}

impl Shapes {
    pub(super) fn new(solids: Vec<Solid>, geometry: &Geometry) -> Result<Self, Flaw> {
        let facets = geometry.unpack().ok_or(Flaw::at(["geometry"], "is damaged"))?;
        let (mut faces, mut brushes) = (Vec::new(), Vec::new());
        for run in facets.chunk_by(|a, b| a.surface.brush == b.surface.brush) {
            let first = faces.len();
            faces.extend(run.iter().filter(|facet| facet.surface.is_solid).filter_map(Face::new));
            brushes.extend(run[0].surface.brush.map(|_| first..faces.len()).filter(|brush| !brush.is_empty()));
        }
        let bounds = |brush: &Range<usize>| {
            Aabb::from_points(faces[brush.clone()].iter().flat_map(|face| *face.triangle.vertices()))
        };
        Ok(Self {
            tree: tree_of(solids.iter().map(Solid::aabb).chain(faces.iter().map(Face::aabb))),
            brush_tree: tree_of(brushes.iter().map(bounds)),
            field: field_of(&faces),
            solids,
            faces,
            brushes,
        })
    }

    /// The least and the greatest corner of the box around everything, if there is anything.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        (!self.tree.is_empty()).then(|| self.tree.root_aabb()).map(|aabb| [aabb.mins, aabb.maxs])
    }

    pub(super) fn deepest_contact(&self, feet: Vec3, height: f32, radius: f32) -> Option<Contact> {
        let (low, high) = (feet.with_y(feet.y + radius), feet.y + height - radius);
        let bounds = column(Vec2::new(feet.x, feet.z), radius, feet.y, feet.y + height);
        let contacts = self.tree.intersect_aabb(&bounds).filter_map(|leaf| match self.shape(leaf) {
            Shape::Solid(solid) => solid.contact(low, high, radius),
            Shape::Face(face) => face.contact(low, high, radius),
        });
        contacts.max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    pub(super) fn supports(
        &self,
        at: Vec2,
        radius: f32,
        [low, high]: [f32; 2],
        slope: f32,
        visit: impl FnMut(Support),
    ) {
        let bounds = column(at, radius, low, high);
        let supports = self.tree.intersect_aabb(&bounds).filter_map(|leaf| match self.shape(leaf) {
            Shape::Solid(solid) if solid.slope <= slope => solid.support(at, radius),
            Shape::Face(face) if face.slope <= slope => face.support(at, radius),
            _ => None,
        });
        supports.for_each(visit);
    }

    /// The share of the way at which a line first meets a shape, and whether it meets a face from behind.
    pub(super) fn cast(&self, from: Vec3, to: Vec3, only_seen: bool) -> Option<(f32, bool)> {
        let ray = Ray::new(from, to - from);
        let (leaf, share) = self.tree.cast_ray(&ray, 1.0, |leaf, nearest| match self.shape(leaf) {
            Shape::Solid(solid) => solid.cast_ray(&ray, nearest),
            Shape::Face(face) if only_seen && !face.is_seen => None,
            Shape::Face(face) => face.cast_ray(&ray, nearest),
        })?;
        Some((share, matches!(self.shape(leaf), Shape::Face(face) if face.elevation(from) < 0.0)))
    }

    /// A body in the middle of a brush touches none of its faces.
    pub(super) fn is_in_brush(&self, point: Vec3) -> bool {
        let bounds = Aabb::new(point, point);
        let holds = |brush: u32| {
            self.faces[self.brushes[brush as usize].clone()].iter().all(|face| face.elevation(point) <= 0.01)
        };
        !self.brushes.is_empty() && self.brush_tree.intersect_aabb(&bounds).any(holds)
    }

    fn shape(&self, leaf: u32) -> Shape<'_> {
        self.solids
            .get(leaf as usize)
            .map_or_else(|| Shape::Face(&self.faces[leaf as usize - self.solids.len()]), Shape::Solid)
    }
}

enum Shape<'a> {
    Solid(&'a Solid),
    Face(&'a Face),
}
