//! Running: quick to start, quicker to stop, and a dead stop on a reversal.

use crate::context::Step;
use crate::hunter::{Air, Mode};
use crate::math::{Vec2, Vec3Swizzles, at_height, turn_between, turn_toward, yaw_of};
use crate::time::DT;

pub(super) fn run(step: &mut Step) {
    drive(step, step.wish, top_speed(step));
}

/// The run's speed before slows.
pub(super) fn top_speed(step: &Step) -> f32 {
    let sprint = &step.moves.sprint;
    if step.kit.sprints && step.hunter.steady >= sprint.after.ticks() {
        sprint.speed
    } else {
        step.moves.motor.run_speed
    }
}

/// One tick on the ground, toward `wish` times `speed`, less any slow.
pub(super) fn drive(step: &mut Step, wish: Vec2, speed: f32) {
    let motor = &step.moves.motor;
    let speed = speed * (1.0 - step.hunter.slow(step.tuning));
    let (vel, target) = (step.hunter.vel.xz(), wish * speed);
    let vel = if vel.dot(wish) < 0.0 && turn_between(vel, wish).abs() >= motor.reversal.to_radians() {
        Vec2::ZERO
    } else {
        let slowing = target.length_squared() < vel.length_squared() - 0.01;
        let ticks = if slowing { motor.stop_ticks } else { motor.start_ticks };
        // The margin keeps rounding from adding a tick.
        vel.move_towards(target, motor.run_speed / ticks.0 + 1e-5)
    };
    head(step, wish);

    step.hunter.vel = at_height(vel, 0.0);
    if !step.body().walk(&mut step.hunter.pos, &mut step.hunter.vel).supported {
        step.hunter.mode = Mode::Air(Air::off_ledge(step.moves));
    }
}

/// Starts the body turning along `way`. With no way, the last turn finishes on the spot.
pub(super) fn head(step: &mut Step, way: Vec2) {
    if way != Vec2::ZERO {
        step.hunter.heading = yaw_of(way);
    }
}

pub(crate) fn turn(step: &mut Step) {
    let limit = step.moves.motor.turn_rate.to_radians() * DT;
    step.hunter.facing = turn_toward(step.hunter.facing, step.hunter.heading, limit);
}

/// Counts the steady running that leads to a sprint. Only running adds to it, but any mode can end it.
pub(super) fn keep_stride(step: &mut Step) {
    let (sprint, vel) = (&step.moves.sprint, step.hunter.vel.xz());
    let steady = step.kit.sprints
        && step.hunter.in_control()
        && step.wish.length_squared() > 0.8
        && (vel == Vec2::ZERO || turn_between(vel, step.wish).abs() <= sprint.steady.to_radians())
        && step.hunter.slow(step.tuning) == 0.0;
    let gain = u16::from(step.hunter.mode == Mode::Ground);
    step.hunter.steady = if steady { step.hunter.steady.saturating_add(gain).min(sprint.after.ticks()) } else { 0 };
}
