//! The rules of movement, a file for each move.

mod adapt;
mod air;
mod dash;
mod glide;
mod gravity;
mod jump;
mod mantle;
pub(crate) mod motor;
pub(crate) mod rail;
mod slide;
mod teledash;
pub(crate) mod telepod;

use crate::context::Step;
use crate::hunter::Mode;

/// Starts and ends moves, as the buttons ask. An earlier line wins over a later one.
pub(crate) fn read_buttons(step: &mut Step) {
    dash::expire(step);
    dash::press(step);
    teledash::steer(step);
    rail::release(step);
    jump::press(step);
    glide::release(step);
}

/// One tick of the hunter's mode, and what may follow from where that leaves it.
pub(crate) fn advance(step: &mut Step) {
    motor::keep_stride(step);
    match step.hunter.mode {
        Mode::Ground => motor::run(step),
        Mode::Air(air) => air::fall(step, air),
        Mode::Glide(glide) => glide::fly(step, glide),
        Mode::Dash(dashing) => dash::advance(step, dashing),
        Mode::Grind(grind) => rail::ride(step, grind),
        Mode::Mantle(mantling) => mantle::climb(step, mantling),
        Mode::Slide(sliding) => slide::advance(step, sliding),
        Mode::Spiked => air::plunge(step),
        Mode::Stunned { .. } | Mode::Downed { carried: false } => air::slump(step),
        Mode::Downed { carried: true } | Mode::Dead => {}
    }
    jump::use_buffer(step);
    rail::catch(step);
    slide::stand_up(step);
    telepod::fly(step);
}
