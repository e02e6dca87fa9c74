//! In the air: falling, air control, and the falls that a hunter does not control.

use super::{gravity, mantle, motor};
use crate::context::Step;
use crate::hunter::{Air, Flight, Mode};
use crate::input::Buttons;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use crate::time::{DT, count_down};

pub(super) fn fall(step: &mut Step, mut air: Air) {
    steer(step, air);
    let (body, speed) = (step.body(), step.hunter.ground_speed());
    let light = step.held(Buttons::JUMP) || air.light > 0;
    let rise = gravity::pull(&mut step.hunter.vel, &step.moves.gravity, step.kit.fall, light);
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
        vel = vel.move_towards(step.wish * top, step.moves.motor.air_control * free * DT);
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
        step.hunter.mode = Mode::Stunned { left: spike.stun.ticks(), by_attack: false };
    }
}

/// A stunned or downed hunter only falls.
pub(super) fn slump(step: &mut Step) {
    let rise = gravity::pull_heavy(&mut step.hunter.vel, &step.moves.gravity);
    let supported = step.body().fly(&mut step.hunter.pos, &mut step.hunter.vel, rise).supported;
    if supported {
        step.hunter.vel = Vec3::ZERO;
    }
    if let Mode::Stunned { left, by_attack } = step.hunter.mode {
        if supported {
            step.hunter.flight = Flight::default();
        }
        step.hunter.mode = match left {
            2.. => Mode::Stunned { left: left - 1, by_attack },
            _ if supported => Mode::Ground,
            _ => Mode::Air(Air::new(step.moves)),
        };
    }
}
