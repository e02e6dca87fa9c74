//! Brushes and patches as polygons, in the map's own units and axes.

use bevy::math::DVec3;
use quake_map::Surface;

/// No brush is this wide, in units. One that has a corner half as far out is not closed.
const HUGE: f64 = 4e6;
/// A corner this near a plane lies on it.
const ON_PLANE: f64 = 1e-4;
/// A curved piece of a patch is cut into this many along each side.
const PIECES: usize = 4;

pub struct Polygon<'a> {
    pub surface: &'a Surface,
    pub normal: DVec3,
    /// Anticlockwise, seen from outside.
    pub corners: Vec<DVec3>,
}

/// The faces of a brush. `None` if its planes close no solid.
pub fn polygons(brush: &[Surface]) -> Option<Vec<Polygon<'_>>> {
    let mut planes: Vec<(DVec3, f64, &Surface)> = Vec::new();
    for surface in brush {
        let [a, b, c] = surface.half_space.map(DVec3::from_array);
        let Some(normal) = (a - b).cross(c - b).try_normalize() else { continue };
        if !planes
            .iter()
            .any(|(other, distance, _)| other.abs_diff_eq(normal, 1e-9) && (distance - normal.dot(b)).abs() < ON_PLANE)
        {
            planes.push((normal, normal.dot(b), surface));
        }
    }
    let face = |(own, &(normal, distance, surface)): (usize, &(DVec3, f64, _))| {
        let (right, up) = normal.any_orthonormal_pair();
        let up = if right.cross(up).dot(normal) < 0.0 { -up } else { up };
        let whole = [-right - up, right - up, right + up, up - right].map(|corner| normal * distance + corner * HUGE);
        let others = planes.iter().enumerate().filter(|(other, _)| *other != own);
        let corners =
            others.fold(whole.to_vec(), |corners, (_, (normal, distance, _))| clipped(&corners, *normal, *distance));
        (corners.len() >= 3).then_some(Polygon { surface, normal, corners })
    };
    let faces: Vec<Polygon> = planes.iter().enumerate().filter_map(face).collect();
    let is_closed = faces.iter().flat_map(|face| &face.corners).all(|corner| corner.length() < HUGE / 2.0);
    (is_closed && faces.len() >= 4).then_some(faces)
}

/// The part of a polygon that is behind a plane.
fn clipped(corners: &[DVec3], normal: DVec3, distance: f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|corner| normal.dot(*corner) - distance);
        if start <= ON_PLANE {
            kept.push(*from);
        }
        if start.min(end) < -ON_PLANE && start.max(end) > ON_PLANE {
            kept.push(from.lerp(*to, start / (start - end)));
        }
    }
    kept
}

/// A patch's surface as a grid of points.
pub fn grid(points: &[Vec<DVec3>]) -> Vec<Vec<DVec3>> {
    curves(&curves(points))
}

/// Follows the curve of each row, and swaps rows with columns. A span that is straight in every row stays whole.
fn curves(rows: &[Vec<DVec3>]) -> Vec<Vec<DVec3>> {
    let column = |span: usize, share: f64| {
        rows.iter()
            .map(|row| row[span].lerp(row[span + 1], share).lerp(row[span + 1].lerp(row[span + 2], share), share))
            .collect()
    };
    let mut columns = vec![column(0, 0.0)];
    for span in (0..rows[0].len() - 2).step_by(2) {
        let is_straight = rows.iter().all(|row| row[span + 1].distance(row[span].midpoint(row[span + 2])) < 0.5);
        let pieces = if is_straight { 1 } else { PIECES };
        columns.extend((1..=pieces).map(|piece| column(span, piece as f64 / pieces as f64)));
    }
    columns
}
