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
pub(crate) mod ride;
mod slide;
mod teledash;
pub(crate) mod telepod;
mod zones;

use crate::context::Step;
use crate::hunter::{Mode, Stance};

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
    let (from, was_flying) = (step.hunter.pos, matches!(step.hunter.stance(), Stance::Air | Stance::Glide));
    motor::keep_stride(step);
    match step.hunter.mode {
        Mode::Ground => motor::run(step),
        Mode::Air(air) => air::fall(step, air),
        Mode::Glide(glide) => glide::fly(step, glide),
        Mode::Dash(dashing) => dash::advance(step, dashing),
        Mode::Grind(grind) => rail::ride(step, grind),
        Mode::Mantle(mantling) => mantle::climb(step, mantling),
        Mode::Slide(sliding) => slide::advance(step, sliding),
        Mode::Thrown(throw) => zones::fly(step, throw),
        Mode::Spiked => air::plunge(step),
        Mode::Stunned { .. } | Mode::Downed { carried: false } => air::slump(step),
        Mode::Downed { carried: true } | Mode::Dead => {}
    }
    jump::use_buffer(step);
    rail::catch(step);
    zones::enter(step, from);
    ride::board_or_leave(step, was_flying);
    slide::stand_up(step);
    telepod::fly(step);
}
