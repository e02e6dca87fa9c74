//! Movers: they carry, push, and pass their speed to whoever leaves them for the air.

use super::rail;
use crate::arena::MoverId;
use crate::body::Body;
use crate::context::Step;
use crate::hunter::{Air, Mode, Ride, Stance};
use crate::math::Vec3;
use crate::time::DT;

/// A mover is followed in pieces of this many metres, so that none passes through a hunter.
const PIECE: f32 = 0.15;
/// No mover goes further in a tick.
const REACH: f32 = 1.0;
/// A floor this near the feet is stood on.
const CONTACT: f32 = 0.01;

/// Before the hunter's own move. Says whether there was room for it; if not, it is crushed.
pub(crate) fn follow_movers(step: &mut Step) -> bool {
    if !step.arena.has_movers() || matches!(step.hunter.mode, Mode::Dead | Mode::Downed { carried: true }) {
        return true;
    }
    let shift = step.arena.greatest_shift(step.hunter.pos, step.moves.body.height + REACH);
    let pieces = (shift / PIECE).ceil().max(1.0);
    let carry =
        if step.hunter.ride.is_aboard { velocity(step.hunter.ride.mover, step) * DT / pieces } else { Vec3::ZERO };
    for piece in (0..pieces as u8).rev() {
        let body = Body::new(step.arena.later(-f64::from(piece) / f64::from(pieces)), step.moves, step.hunter.low);
        let feet = if carry == Vec3::ZERO { step.hunter.pos } else { body.shifted(step.hunter.pos, carry) };
        let Some(free) = body.pushed_out(feet).or_else(|| squeezed_out(feet, body, step)) else { return false };
        if free != feet && matches!(step.hunter.mode, Mode::Grind(_)) {
            rail::let_go(step);
            step.hunter.mode = Mode::Air(Air::new(step.moves));
        }
        step.hunter.pos = free;
    }
    true
}

/// After it. Aboard, the hunter's velocity is from the mover; in the air, it is the world's.
pub(super) fn board_or_leave(step: &mut Step, was_flying: bool) {
    if !step.arena.has_movers() {
        step.hunter.ride = Ride::default();
        return;
    }
    let is_down = matches!(
        step.hunter.stance(),
        Stance::Ground | Stance::Slide | Stance::Dash | Stance::Stunned | Stance::Downed
    );
    let footing = is_down.then(|| step.body().footing(step.hunter.pos, CONTACT, CONTACT)).flatten();
    let (old, old_velocity) = (step.hunter.ride, velocity(step.hunter.ride.mover, step));
    step.hunter.ride = match footing {
        Some((_, Some(mover))) if mover == old.mover || old.grip == 0 => {
            Ride { mover, is_aboard: true, grip: (old.grip + 1).min(Ride::FULL_GRIP) }
        }
        Some((_, Some(mover))) => Ride { mover, is_aboard: true, grip: 1 },
        Some((_, None)) => Ride { is_aboard: false, grip: old.grip.saturating_sub(1), ..old },
        None if matches!(step.hunter.mode, Mode::Air(_)) => Ride { is_aboard: false, ..old },
        None => Ride { is_aboard: false, grip: old.grip.saturating_sub(1), ..old },
    };
    if let Mode::Air(air) = &mut step.hunter.mode
        && old.is_aboard
    {
        // One that is going down takes nothing from a jump.
        step.hunter.vel += old_velocity.with_y(old_velocity.y.max(0.0));
        air.keeps_speed = old_velocity != Vec3::ZERO;
    } else if was_flying && step.hunter.ride.is_aboard {
        land(step.hunter.ride.mover, step);
    }
}

/// A landing leaves the world's velocity in a hunter who now has the mover's too.
fn land(mover: MoverId, step: &mut Step) {
    let carried = velocity(mover, step).with_y(0.0);
    // Only as much as it was going that way, so that nobody is thrown off the back.
    let shared = step.hunter.vel.dot(carried.normalize_or_zero()).clamp(0.0, carried.length());
    step.hunter.vel -= carried.normalize_or_zero() * shared;
}

/// Over the last tick.
fn velocity(mover: MoverId, step: &Step) -> Vec3 {
    (step.arena.offset(mover) - step.arena.later(-1.0).offset(mover)) / DT
}

/// The nearest room that no wall hides. The way there may lead through the mover.
fn squeezed_out(feet: Vec3, body: Body, step: &Step) -> Option<Vec3> {
    let middle = Vec3::Y * step.moves.body.radius;
    body.room_near(feet, |place| step.arena.still().cast(feet + middle, place + middle).is_none())
}
