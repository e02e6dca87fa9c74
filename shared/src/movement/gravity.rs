//! Weight: light and heavy gravity, and the constant fall.

use crate::math::{Vec3, approach};
use crate::time::DT;
use crate::tuning::{Fall, Gravity};

/// Applies one tick of gravity to `vel`, and returns how far that tick rises.
pub(super) fn pull(vel: &mut Vec3, gravity: &Gravity, fall: Fall, light: bool) -> f32 {
    let before = vel.y;
    vel.y = if fall == Fall::Constant && before <= 0.0 {
        let speed = if light { gravity.constant_held } else { gravity.constant };
        approach(before, -speed, speed / gravity.constant_ticks.0 + 1e-5)
    } else {
        (before - DT * if light { gravity.light } else { gravity.heavy }).max(-gravity.terminal)
    };
    // The mean of both speeds is exact for a parabola, so heights are those of the formula.
    (before + vel.y) / 2.0 * DT
}

/// One tick of the heavy gravity that everything but a hunter in control has.
pub(super) fn pull_heavy(vel: &mut Vec3, gravity: &Gravity) -> f32 {
    pull(vel, gravity, Fall::Gravity, false)
}
