//! The duck-slide: a jump press before a low gap.

use super::motor;
use crate::arena::ArenaAt;
use crate::body::Body;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Mode, Sliding};
use crate::math::{Vec2, Vec3, at_height, direction};
use crate::time::count_down;
use crate::tuning::Moves;

/// Whether the way from `feet` is blocked at head height, but free for the low body.
fn low_gap_ahead(arena: ArenaAt, moves: &Moves, mut feet: Vec3, way: Vec2) -> bool {
    let (tall, low) = (Body::new(arena, moves, false), Body::new(arena, moves, true));
    let stride = moves.body.radius;
    for _ in 0..(moves.slide.reach / stride).ceil() as usize {
        feet += at_height(way * stride, 0.0);
        feet.y = low.floor(feet, stride, stride).unwrap_or(feet.y);
        if !low.fits(feet) {
            return false;
        }
        if !tall.fits(feet) {
            return true;
        }
    }
    false
}

/// The way into a low gap, if there is one ahead.
pub(super) fn way_in(step: &Step) -> Option<Vec2> {
    let way = step.wish.try_normalize().unwrap_or_else(|| direction(step.hunter.facing));
    low_gap_ahead(step.arena, step.moves, step.hunter.pos, way).then_some(way)
}

pub(super) fn start(step: &mut Step, way: Vec2) {
    duck(step, step.moves.slide.ticks.get());
    motor::head(step, way);
    step.emit(Event::Slide);
}

pub(super) fn advance(step: &mut Step, mut sliding: Sliding) {
    let carried = sliding.carry > 0 && step.wish == Vec2::ZERO;
    count_down(&mut sliding.carry);
    sliding.speed = sliding.speed.min(step.hunter.ground_speed());
    step.hunter.mode = Mode::Slide(sliding);
    let way = if carried { direction(step.hunter.heading) } else { step.wish };
    motor::drive(step, way, sliding.speed.max(step.moves.motor.run_speed));
}

/// A low hunter stays low until there is room to stand.
pub(super) fn stand_up(step: &mut Step) {
    if !step.hunter.low {
        return;
    }
    let room = Body::new(step.arena, step.moves, false).fits(step.hunter.pos);
    match &mut step.hunter.mode {
        Mode::Slide(sliding) if !room => sliding.carry = 0,
        Mode::Slide(sliding) if sliding.carry > 0 => {}
        Mode::Slide(_) => (step.hunter.mode, step.hunter.low) = (Mode::Ground, false),
        Mode::Ground if !room => duck(step, 0),
        _ => step.hunter.low = !room,
    }
}

fn duck(step: &mut Step, carry: u16) {
    step.hunter.mode = Mode::Slide(Sliding { carry, speed: step.hunter.ground_speed() });
    step.hunter.low = true;
}
