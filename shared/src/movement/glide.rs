//! The glider: inherited speed, steering, sink, fuel, the soft ceiling and the swoop.

use super::{mantle, motor};
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Air, Glide, Mode};
use crate::input::Buttons;
use crate::math::{Vec2, Vec3Swizzles, approach, at_height, direction, lerp, turn_between};
use crate::time::DT;

/// Opens the glider, if it has fuel.
pub(super) fn open(step: &mut Step) -> bool {
    let fuelled = has_fuel(step);
    if fuelled {
        step.hunter.mode = Mode::Glide(Glide::default());
        step.emit(Event::GlideOpen);
    }
    fuelled
}

/// Makes a glider that has just opened rise off the ground.
pub(super) fn lift_off(step: &mut Step) {
    step.hunter.mode = Mode::Glide(Glide { lift: step.moves.glider.lift_ticks.get(), ..Glide::default() });
}

pub(super) fn release(step: &mut Step) {
    let Mode::Glide(glide) = step.hunter.mode else { return };
    if !step.held(Buttons::JUMP) || !has_fuel(step) {
        if glide.lift > 0 {
            // Or closing the glider would throw the hunter higher than the lift goes.
            step.hunter.vel.y = 0.0;
        }
        step.hunter.mode = Mode::Air(Air::new(step.moves));
    }
}

pub(super) fn fly(step: &mut Step, mut glide: Glide) {
    let aim = step.aim();
    let level = steer(step, aim);
    step.hunter.vel = at_height(level, step.hunter.vel.y);
    let rise = if glide.lift > 0 { lift(step, &mut glide) } else { descend(step, &mut glide) };
    step.hunter.flight.fuel_used = step.hunter.flight.fuel_used.saturating_add(1);
    step.hunter.mode = Mode::Glide(glide);
    motor::head(step, level);

    let moved = step.body().fly(&mut step.hunter.pos, &mut step.hunter.vel, rise);
    if moved.supported {
        step.land();
    } else {
        mantle::grab(step, moved.wall, if step.wish == Vec2::ZERO { aim } else { step.wish }, level.length());
    }
}

fn has_fuel(step: &Step) -> bool {
    step.hunter.flight.fuel_used < step.moves.glider.fuel.ticks()
}

/// The level velocity after one tick of steering, thrust and fade.
fn steer(step: &mut Step, aim: Vec2) -> Vec2 {
    let (glider, flight) = (&step.moves.glider, &mut step.hunter.flight);
    let vel = step.hunter.vel.xz();
    let (way, mut speed) = (vel.try_normalize().unwrap_or(aim), vel.length());

    // The first tick flies at the speed that the glider was entered with.
    if speed > glider.speed && flight.momentum > 0 {
        let ticks_left = (glider.fade.ticks() + 2).saturating_sub(flight.momentum).max(1);
        speed -= (speed - glider.speed) / f32::from(ticks_left);
    }
    flight.momentum = flight.momentum.max(1);

    let (turn, limit) = (turn_between(way, aim), glider.steering.to_radians() * DT);
    if turn.abs() <= limit {
        let taper = ((glider.speed - speed) / glider.taper).clamp(0.0, 1.0);
        aim * (speed + glider.thrust * taper * DT)
    } else {
        // Past the steering speed the velocity cuts across the turn, and a chord is shorter than its radius.
        let steered = direction(limit.copysign(turn)).rotate(way) * speed;
        steered.lerp(aim * speed.max(glider.turn_speed), glider.grip * DT)
    }
}

/// Rises by the whole lift over its ticks, slowing as it goes.
fn lift(step: &mut Step, glide: &mut Glide) -> f32 {
    let (height, ticks) = (step.moves.glider.lift, step.moves.glider.lift_ticks.0);
    let share = |left: u16| f32::from(left) * 2.0 / (ticks * (ticks + 1.0));
    let rise = height * share(glide.lift);
    glide.lift -= 1;
    step.hunter.vel.y = height * share(glide.lift) / DT;
    rise
}

/// Eases toward the sink rate, or follows the soft ceiling's pull. Returns the tick's rise.
fn descend(step: &mut Step, glide: &mut Glide) -> f32 {
    let (glider, ceiling, before) = (&step.moves.glider, &step.moves.ceiling, step.hunter.vel.y);
    let above = step.hunter.pos.y - step.arena.layout.soft_ceiling;
    let pulled = above > 0.0 && step.hunter.flight.above_ceiling >= ceiling.delay.ticks();

    step.hunter.vel.y = if pulled {
        approach(before, -(glider.sink + (above * ceiling.stiffness).min(ceiling.pull)), ceiling.acceleration * DT)
    } else {
        let eased = lerp(before, -glider.sink, glider.ease * DT);
        // On the way up the glider weighs at least what a held jump does, so opening it gains no height.
        if before > 0.0 { eased.min(before - step.moves.gravity.light * DT) } else { eased }
    };
    let rise = (before + step.hunter.vel.y) / 2.0 * DT;

    if pulled {
        swoop(step, (-rise - glider.sink * DT).max(0.0));
        if !glide.swooping {
            step.emit(Event::Swoop);
        }
    }
    glide.swooping = pulled;
    rise
}

/// Turns the metres that the ceiling pulled into forward speed, which starts to fade when the pull ends.
fn swoop(step: &mut Step, pulled: f32) {
    let (ceiling, vel) = (&step.moves.ceiling, step.hunter.vel.xz());
    let gain = (pulled * ceiling.swoop).min(ceiling.swoop_speed - vel.length()).max(0.0);
    step.hunter.vel += at_height(vel.normalize_or_zero() * gain, 0.0);
    step.hunter.flight.momentum = 1;
}
