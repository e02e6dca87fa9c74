//! A grindrail: a spline through its points, sampled so that it can be ridden by distance.

use bevy::math::cubic_splines::{CubicCardinalSpline, CubicGenerator, CubicSegment, CyclicCubicGenerator};

use super::layout::RailPath;
use crate::file::{Flaw, require};
use crate::math::Vec3;

/// About how far apart the samples are.
const SAMPLE_SPACING: f32 = 0.4;
/// Points nearer than this are one point.
const SAME_POINT: f32 = 0.01;
/// The longest tangent at either end of a span, in lengths of that span. Evenly spaced points give at most 1.
const MAX_TANGENT: f32 = 1.5;

#[derive(Debug, Clone)]
pub struct Rail {
    /// A closed rail repeats its first sample at the end.
    samples: Vec<Vec3>,
    /// The distance along the rail to each sample.
    distances: Vec<f32>,
    closed: bool,
}

/// A place on a rail.
#[derive(Debug, Clone, Copy)]
pub struct RailPoint {
    pub position: Vec3,
    /// Of length 1, toward greater distances.
    pub tangent: Vec3,
    pub distance: f32,
}

impl Rail {
    pub(super) fn new(path: &RailPath) -> Result<Self, Flaw> {
        let same = |a: &Vec3, b: &Vec3| a.distance(*b) < SAME_POINT;
        let mut points: Vec<Vec3> = path.points.iter().map(|point| point.get()).collect();
        points.dedup_by(|a, b| same(a, b));
        if path.closed && points.len() > 1 && same(&points[0], &points[points.len() - 1]) {
            points.pop();
        }
        let (least, kind) = if path.closed { (3, "a closed") } else { (2, "an open") };
        require(points.len() >= least, "points", format!("must hold {least} different points for {kind} rail"))?;

        let spline = CubicCardinalSpline::new_catmull_rom(points);
        let curve = if path.closed { spline.to_curve_cyclic() } else { spline.to_curve() }.expect("the points suffice");
        let mut samples = vec![curve.position(0.0)];
        for segment in curve.segments().iter().map(without_overshoot) {
            let pieces = (segment.position(0.0).distance(segment.position(1.0)) / SAMPLE_SPACING) as usize + 2;
            samples.extend(segment.iter_positions(pieces).skip(1));
        }
        samples.dedup_by(|a, b| a.distance(*b) < SAME_POINT / 4.0);
        let mut distances = vec![0.0];
        for pair in samples.windows(2) {
            distances.push(distances[distances.len() - 1] + pair[0].distance(pair[1]));
        }
        Ok(Self { samples, distances, closed: path.closed })
    }

    pub fn length(&self) -> f32 {
        self.distances[self.distances.len() - 1]
    }

    pub fn samples(&self) -> &[Vec3] {
        &self.samples
    }

    /// How much is left to ride from `distance`. It is negative past the end, and endless on a closed rail.
    pub fn left(&self, distance: f32, forward: bool) -> f32 {
        match (self.closed, forward) {
            (true, _) => f32::INFINITY,
            (false, true) => self.length() - distance,
            (false, false) => distance,
        }
    }

    /// The place at `distance`. A closed rail wraps around, and an open one continues straight past its ends.
    pub fn at(&self, distance: f32) -> RailPoint {
        let distance = if self.closed { distance.rem_euclid(self.length()) } else { distance };
        let piece = self.distances.partition_point(|start| *start <= distance).clamp(1, self.samples.len() - 1) - 1;
        self.along(piece, distance - self.distances[piece])
    }

    /// The place on one piece that is nearest to `point`.
    pub(super) fn nearest(&self, piece: usize, point: Vec3) -> RailPoint {
        let start = self.along(piece, 0.0);
        let length = self.distances[piece + 1] - start.distance;
        self.along(piece, (point - start.position).dot(start.tangent).clamp(0.0, length))
    }

    fn along(&self, piece: usize, offset: f32) -> RailPoint {
        let tangent = (self.samples[piece + 1] - self.samples[piece]).normalize();
        RailPoint {
            position: self.samples[piece] + tangent * offset,
            tangent,
            distance: self.distances[piece] + offset,
        }
    }
}

/// A Catmull-Rom tangent grows with the neighbouring spans, so a short span between long ones would double back.
fn without_overshoot(span: &CubicSegment<Vec3>) -> CubicSegment<Vec3> {
    let [start, end] = [0.0, 1.0].map(|time| span.position(time));
    let tangents = [0.0, 1.0].map(|time| span.velocity(time));
    let limited = tangents.map(|tangent| tangent.clamp_length_max(MAX_TANGENT * start.distance(end)));
    if limited == tangents {
        *span
    } else {
        CubicSegment::new_bezier([start, start + limited[0] / 3.0, end - limited[1] / 3.0, end])
    }
}
