//! Weight: falling under light or heavy gravity, air control, and the falls that a hunter does not control.

use serde::{Deserialize, Serialize};

use super::{Step, mantle, motor};
use crate::hunter::Mode;
use crate::input::Buttons;
use crate::math::{Vec2, Vec3, Vec3Swizzles, approach, at_height};
use crate::time::{DT, count_down};
use crate::tuning::{Fall, Gravity, Tuning};

/// Each field but the last is a timer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Air {
    /// Gravity is light whatever is held.
    pub(super) light: u16,
    /// A press still jumps.
    pub(super) coyote: u16,
    /// A release is still a rail leap.
    pub(super) rail_coyote: u16,
    /// Speed above the run's is fading.
    pub(crate) fade: u16,
    /// A rail leap's speed does not fade.
    pub(super) keeps_speed: bool,
}

impl Air {
    pub fn new(tuning: &Tuning) -> Self {
        Self { fade: tuning.motor.air_fade.ticks(), ..Self::default() }
    }

    pub(super) fn off_ledge(tuning: &Tuning) -> Self {
        Self { coyote: tuning.jump.coyote_ticks.get(), ..Self::new(tuning) }
    }

    pub(super) fn jumping(tuning: &Tuning) -> Self {
        Self { light: tuning.jump.light_ticks.get(), ..Self::new(tuning) }
    }
}

pub(super) fn fall(step: &mut Step, mut air: Air) {
    steer(step, air);
    let (body, speed) = (step.body(), step.hunter.ground_speed());
    let light = step.held(Buttons::JUMP) || air.light > 0;
    let rise = pull(&mut step.hunter.vel, &step.tuning.gravity, step.kit.fall, light);
    let moved = body.fly(&mut step.hunter.pos, &mut step.hunter.vel, rise);

    for timer in [&mut air.light, &mut air.coyote, &mut air.rail_coyote, &mut air.fade] {
        count_down(timer);
    }
    step.hunter.mode = Mode::Air(air);

    if moved.supported {
        step.land();
    } else {
        mantle::grab(step, moved.wall, step.wish, speed);
    }
}

/// Applies one tick of gravity to `vel`, and returns how far that tick rises.
fn pull(vel: &mut Vec3, gravity: &Gravity, fall: Fall, light: bool) -> f32 {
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

fn steer(step: &mut Step, air: Air) {
    let (run, free) = (motor::top_speed(step), 1.0 - step.hunter.slow(step.tuning));
    let mut vel = step.hunter.vel.xz();
    let excess = vel.length() - run;
    let mut top = run * free;
    if excess > 0.01 {
        let fading = !air.keeps_speed && air.rail_coyote == 0;
        top = run + if fading { excess - excess / f32::from(air.fade.max(1)) } else { excess };
        vel = vel.clamp_length_max(top);
    }
    if step.wish != Vec2::ZERO {
        vel = vel.move_towards(step.wish * top, step.tuning.motor.air_control * free * DT);
    }
    motor::head(step, step.wish);
    step.hunter.vel = at_height(vel, step.hunter.vel.y);
}

/// A spiked hunter is driven straight down, then stunned.
pub(super) fn plunge(step: &mut Step) {
    let spike = &step.tuning.spike;
    step.hunter.vel = Vec3::NEG_Y * spike.speed;
    if step.body().fly(&mut step.hunter.pos, &mut step.hunter.vel, -spike.speed * DT).supported {
        step.land();
        step.hunter.mode = Mode::Stunned { left: spike.stun.ticks() };
    }
}

/// A stunned or downed hunter only falls.
pub(super) fn slump(step: &mut Step) {
    let rise = pull_heavy(&mut step.hunter.vel, &step.tuning.gravity);
    step.body().fly(&mut step.hunter.pos, &mut step.hunter.vel, rise);
    if let Mode::Stunned { left } = step.hunter.mode {
        step.hunter.mode = if left > 1 { Mode::Stunned { left: left - 1 } } else { Mode::Ground };
    }
}
