//! What a fresh press of jump does: the first rule that applies.

use super::{Air, Step, air, dash, glide, rail, slide};
use crate::event::Event;
use crate::hunter::Mode;
use crate::input::Buttons;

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
        Mode::Air(air) => press_in_air(step, air),
        _ => {}
    }
}

pub(super) fn take_off(step: &mut Step) {
    step.hunter.vel.y = step.tuning.jump.speed;
    step.hunter.mode = Mode::Air(Air::jumping(step.tuning));
    step.emit(Event::Jump);
}

fn press_in_air(step: &mut Step, mut air: Air) {
    if rail::assist(step) {
        return;
    }
    // The tick of the press, and the buffer's ticks after it.
    let window = step.tuning.jump.buffer_ticks.get() + 1;
    if lands_within(step, window) {
        air.buffer = window;
        step.hunter.mode = Mode::Air(air);
    } else {
        glide::open(step);
    }
}

/// Reckons with light gravity, since jump is down.
fn lands_within(step: &Step, ticks: u16) -> bool {
    let (body, mut pos, mut vel) = (step.body(), step.hunter.pos, step.hunter.vel);
    (0..ticks).any(|_| {
        let rise = air::pull(&mut vel, &step.tuning.gravity, step.kit.fall, true);
        body.fly(&mut pos, &mut vel, rise).supported
    })
}
