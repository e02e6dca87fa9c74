//! Points spread over an arena's floors, from which spawns are chosen and routes are surveyed.

use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};

use super::face::Face;
use super::shapes::Shapes;
use super::solid::Solid;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};

/// How far points keep from the edge of a block or a ramp.
const INSET: f32 = 0.8;
/// A face smaller than this, in square metres, is too small to stand for a floor by itself.
const LEAST_AREA: f32 = 0.15;
/// A face that is wider than this is a backdrop, such as a plain that runs to the horizon. Only this much of it
/// around everything else is played on.
const BACKDROP: f32 = 250.0;
const SURROUND: f32 = 10.0;

/// The corners of the part of the ground plane that is played on.
pub(super) fn field_of(faces: &[Face]) -> [Vec2; 2] {
    let merged = |a: Aabb, b: Aabb| a.merged(&b);
    let boxes = || faces.iter().map(Face::aabb);
    let detail = boxes().filter(|aabb| aabb.extents().xz().max_element() <= BACKDROP).reduce(merged);
    let middle = || boxes().reduce(merged).map(|all| Aabb::from_half_extents(all.center(), Vec3::splat(SURROUND)));
    detail.or_else(middle).map_or([Vec2::ZERO; 2], |aabb| [aabb.mins.xz() - SURROUND, aabb.maxs.xz() + SURROUND])
}

impl Shapes {
    /// The area of the tops no steeper than `slope`, in square metres.
    pub fn floor_area(&self, slope: f32) -> f32 {
        let facing = |up: bool| {
            self.faces
                .iter()
                .filter(|face| face.slope <= slope && (face.normal.y > 0.0) == up)
                .map(|face| face.triangle.area().min((self.field[1] - self.field[0]).element_product() / 2.0))
                .sum::<f32>()
        };
        // A closed shape has as much bottom as top, but a mesh may be inside out.
        self.solids.iter().map(|solid| 4.0 * solid.half.x * solid.half.z).sum::<f32>() + facing(true).max(facing(false))
    }

    /// An even grid over those tops, and then the middle of each face that the grid has missed. Nobody need fit there.
    /// With `backs`, a face that points down is a floor too.
    pub fn floor_points(&self, slope: f32, spacing: f32, backs: bool) -> impl Iterator<Item = Vec3> {
        let floors = self.faces.iter().filter(move |face| face.slope <= slope && (backs || face.normal.y > 0.0));
        let is_missed = move |face: &&Face| {
            let (middle, [least, greatest]) = (face.triangle.center().xz(), self.field);
            face.triangle.area() >= LEAST_AREA
                && middle.clamp(least, greatest) == middle
                && on_face(face, spacing, self.field).next().is_none()
        };
        let on_solids = self.solids.iter().flat_map(move |solid| on_solid(solid, spacing));
        let on_faces = floors.clone().flat_map(move |face| on_face(face, spacing, self.field));
        on_solids.chain(on_faces).chain(floors.filter(is_missed).map(|face| face.triangle.center()))
    }
}

fn on_solid(solid: &Solid, spacing: f32) -> impl Iterator<Item = Vec3> {
    let reach = (solid.half.xz() - INSET).max(Vec2::ZERO);
    let gaps = (2.0 * reach / spacing).ceil();
    cells(Vec2::ZERO, gaps).map(move |cell| {
        let local = 2.0 * reach * cell / gaps.max(Vec2::ONE) - reach;
        at_height(solid.place(local), solid.top(local.x))
    })
}

/// The grid is the world's, so that it runs on from face to face. It lies between the round numbers where walls stand.
fn on_face(face: &Face, spacing: f32, field: [Vec2; 2]) -> impl Iterator<Item = Vec3> {
    let (least, greatest) = (face.aabb().mins.xz().max(field[0]), face.aabb().maxs.xz().min(field[1]));
    let grid = cells((least / spacing - 0.5).ceil(), (greatest / spacing - 0.5).floor());
    grid.map(move |cell| (cell + 0.5) * spacing)
        .filter(|at| face.covers(*at))
        .map(|at| at_height(at, face.height_at(at)))
}

fn cells(first: Vec2, last: Vec2) -> impl Iterator<Item = Vec2> {
    (first.x as i32..=last.x as i32)
        .flat_map(move |x| (first.y as i32..=last.y as i32).map(move |z| Vec2::new(x as f32, z as f32)))
}
