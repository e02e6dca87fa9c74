//! Arithmetic on the ground plane, where a [`Vec2`] is (x, z) and a yaw runs from +x toward +z.
//!
//! Trigonometry goes through [`ops`], which gives the same bits on every platform.

use std::f32::consts::{PI, TAU};

pub use bevy::math::{Vec2, Vec3, Vec3Swizzles, ops};

/// A point or vector of the plane, at height `y`.
pub fn at_height(flat: Vec2, y: f32) -> Vec3 {
    Vec3::new(flat.x, y, flat.y)
}

pub fn direction(yaw: f32) -> Vec2 {
    let (sin, cos) = ops::sin_cos(yaw);
    Vec2::new(cos, sin)
}

pub fn yaw_of(flat: Vec2) -> f32 {
    ops::atan2(flat.y, flat.x)
}

/// The turn from one vector to another, between -π and π.
pub fn turn_between(from: Vec2, to: Vec2) -> f32 {
    ops::atan2(from.perp_dot(to), from.dot(to))
}

/// The same angle between -π and π.
pub fn wrap(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

/// Turns `yaw` the short way toward `target`, by at most `limit`.
pub fn turn_toward(yaw: f32, target: f32, limit: f32) -> f32 {
    let turn = wrap(target - yaw);
    if turn.abs() <= limit { target } else { wrap(yaw + limit.copysign(turn)) }
}

/// Moves `value` toward `target`, by at most `limit`.
pub fn approach(value: f32, target: f32, limit: f32) -> f32 {
    target.clamp(value - limit, value + limit)
}

pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// A yaw in 256ths of a turn.
pub fn pack_yaw(yaw: f32) -> i8 {
    (yaw / PI * 128.0).round() as i32 as i8
}

pub fn unpack_yaw(packed: i8) -> f32 {
    f32::from(packed) / 128.0 * PI
}

/// Whether the numbers are finite, and small enough that no tick's arithmetic overflows.
pub fn is_modest(numbers: impl IntoIterator<Item = f32>) -> bool {
    numbers.into_iter().all(|number| number.abs() <= 1e6)
}

/// A share in 255ths, rounded up so that a little is never nothing.
pub fn pack_share(share: f32) -> u8 {
    (share * f32::from(u8::MAX)).ceil() as u8
}

pub fn unpack_share(packed: u8) -> f32 {
    f32::from(packed) / f32::from(u8::MAX)
}
