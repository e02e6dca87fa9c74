//! What an upright capsule learns of a shape.

use crate::math::Vec3;

/// How to leave an overlap.
#[derive(Debug, Clone, Copy)]
pub struct Contact {
    pub normal: Vec3,
    pub depth: f32,
}

/// A shape's top, as a capsule above it meets it.
#[derive(Debug, Clone, Copy)]
pub struct Support {
    /// The top's height at its nearest point.
    pub surface: f32,
    /// The height of the feet when the capsule rests on it.
    pub rest: f32,
    /// How far outside the top's outline the capsule's axis is.
    pub overhang: f32,
}

/// Where a ball that is lowered touches a sloping line, and how far its lowest point then is below that place.
///
/// The ball's middle is `along` the line, which runs over `ends`, and `beside` it. `None` if it passes.
pub(super) fn touch_line(along: f32, beside: f32, ends: [f32; 2], slope: f32, radius: f32) -> Option<(f32, f32)> {
    // The ball, cut by the upright plane of the line, is a circle on a slope.
    let circle = (radius * radius - beside * beside).sqrt();
    let touch = (along + circle * slope / (1.0 + slope * slope).sqrt()).clamp(ends[0], ends[1]);
    let room = circle * circle - (touch - along) * (touch - along);
    (room >= -1e-6).then(|| (touch, radius - room.max(0.0).sqrt()))
}
