//! Points spread over an arena's floors, from which spawns are chosen and routes are surveyed.

use super::face::Face;
use super::shapes::Shapes;
use super::solid::Solid;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};

/// How far points keep from the edge of a block or a ramp.
const INSET: f32 = 0.8;
/// A face smaller than this, in square metres, is too small to stand for a floor by itself.
const LEAST_AREA: f32 = 0.15;

impl Shapes {
    /// The area of the tops no steeper than `slope`, in square metres.
    pub fn floor_area(&self, slope: f32) -> f32 {
        let facing = |up: bool| {
            self.faces
                .iter()
                .filter(|face| face.slope <= slope && (face.normal.y > 0.0) == up)
                .map(|face| face.triangle.area())
                .sum::<f32>()
        };
        // A closed shape has as much bottom as top, but a mesh may be inside out.
        self.solids.iter().map(|solid| 4.0 * solid.half.x * solid.half.z).sum::<f32>() + facing(true).max(facing(false))
    }

    /// An even grid over those tops, and then the middle of each face that the grid has missed. Nobody need fit there.
    /// With `backs`, a face that points down is a floor too.
    pub fn floor_points(&self, slope: f32, spacing: f32, backs: bool) -> impl Iterator<Item = Vec3> {
        let floors = self.faces.iter().filter(move |face| face.slope <= slope && (backs || face.normal.y > 0.0));
        let is_missed =
            move |face: &&Face| face.triangle.area() >= LEAST_AREA && on_face(face, spacing).next().is_none();
        let on_solids = self.solids.iter().flat_map(move |solid| on_solid(solid, spacing));
        let on_faces = floors.clone().flat_map(move |face| on_face(face, spacing));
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
fn on_face(face: &Face, spacing: f32) -> impl Iterator<Item = Vec3> {
    let bounds = face.aabb();
    let grid = cells((bounds.mins.xz() / spacing - 0.5).ceil(), (bounds.maxs.xz() / spacing - 0.5).floor());
    grid.map(move |cell| (cell + 0.5) * spacing)
        .filter(|at| face.covers(*at))
        .map(|at| at_height(at, face.height_at(at)))
}

fn cells(first: Vec2, last: Vec2) -> impl Iterator<Item = Vec2> {
    (first.x as i32..=last.x as i32)
        .flat_map(move |x| (first.y as i32..=last.y as i32).map(move |z| Vec2::new(x as f32, z as f32)))
}
