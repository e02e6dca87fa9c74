//! What a fresh press of jump does: the first rule that applies.

use super::{air, dash, glide, mantle, rail, slide};
use crate::context::Step;
use crate::event::{Event, Events};
use crate::hunter::{Air, Mode};
use crate::input::Buttons;
use crate::math::Vec2;
use crate::time::count_down;

pub(super) fn press(step: &mut Step) {
    if !step.pressed(Buttons::JUMP) {
        return;
    }
    match step.hunter.mode {
        // Riding reads the button itself: the hold boosts, and the release leaps.
        Mode::Grind(_) => {}
        Mode::Dash(dashing) => dash::into_glide(step, dashing),
        // Under a low roof there is no room to jump.
        Mode::Ground | Mode::Slide(_) if step.hunter.low => {}
        Mode::Ground | Mode::Slide(_) => match slide::way_in(step) {
            Some(way) => slide::start(step, way),
            None => take_off(step),
        },
        Mode::Air(air) if air.coyote > 0 => take_off(step),
        Mode::Air(_) => press_in_air(step),
        Mode::Thrown(_) => drop(glide::open(step)),
        Mode::Mantle(_) => step.hunter.jump_buffer = buffer_ticks(step),
        _ => {}
    }
}

/// After the tick's move, a buffered press jumps if the hunter has landed, and glides if no landing came in time.
pub(super) fn use_buffer(step: &mut Step) {
    if step.hunter.jump_buffer == 0 {
        return;
    }
    let ran_out = count_down(&mut step.hunter.jump_buffer);
    match step.hunter.mode {
        Mode::Ground if !step.hunter.low => take_off(step),
        Mode::Air(_) if ran_out && step.held(Buttons::JUMP) => drop(glide::open(step)),
        Mode::Air(_) | Mode::Mantle(_) => {}
        _ => step.hunter.jump_buffer = 0,
    }
}

fn take_off(step: &mut Step) {
    step.hunter.jump_buffer = 0;
    step.hunter.vel.y = step.moves.jump.speed;
    step.hunter.mode = Mode::Air(Air::jumping(step.moves));
    step.emit(Event::Jump);
}

fn press_in_air(step: &mut Step) {
    if rail::assist(step) {
        return;
    }
    // The player may yet let go of the move, so a landing either way is worth the wait.
    if [Vec2::ZERO, step.wish].into_iter().any(|wish| lands_within(step, wish, buffer_ticks(step))) {
        step.hunter.jump_buffer = buffer_ticks(step);
    } else {
        glide::open(step);
    }
}

/// The tick of the press, and the buffer's ticks after it.
fn buffer_ticks(step: &Step) -> u16 {
    step.moves.jump.buffer_ticks.get() + 1
}

/// Plays a copy of the hunter ahead with this move held, through any mantle.
fn lands_within(step: &Step, wish: Vec2, ticks: u16) -> bool {
    let (mut hunter, mut events) = (*step.hunter, Events::new());
    for _ in 0..ticks {
        events.clear();
        let ahead = &mut Step::new(&mut hunter, step.input, step.arena, step.tuning, &mut events);
        ahead.wish = wish;
        match ahead.hunter.mode {
            Mode::Air(air) => air::fall(ahead, air),
            Mode::Mantle(mantling) => mantle::climb(ahead, mantling),
            _ => break,
        }
    }
    hunter.mode == Mode::Ground
}
