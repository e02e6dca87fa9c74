//! Pads, portals, and the flight from a pad.

use super::{mantle, motor, rail};
use crate::arena::ZoneKind;
use crate::arena::layout::Pad;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Air, Flight, Mode, Throw};
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use crate::time::{DT, TICK_HZ, count_down};

/// Without a `height`, an arc rises this share of its length above its higher end, and at least this many metres.
const ARC: (f32, f32) = (0.2, 1.5);
/// A throw that is slower than this over the ground goes straight up, and the move steers it.
const UPRIGHT_SPEED: f32 = 2.0;

/// Meets what the hunter has touched since its feet were at `from`.
pub(super) fn enter(step: &mut Step, from: Vec3) {
    let (zones, to, height) = (&step.arena.arena().zones, step.hunter.pos, step.hunter.height(step.tuning));
    if zones.all().is_empty() || !step.hunter.stance().is_standing() {
        return;
    }
    if zones.damage(to, height) > 0.0 && zones.damage(from, height) == 0.0 {
        step.emit(Event::Hazard);
    }
    let touched = || zones.touched([from, to], height, step.moves.body.radius);
    let portal = touched().find_map(|(_, zone)| if let ZoneKind::Portal { to } = zone.kind { Some(to) } else { None });
    let pad = touched().find_map(|(id, zone)| if let ZoneKind::Pad(pad) = &zone.kind { Some((id, pad)) } else { None });
    // One who comes out inside another portal is not sent straight back.
    if let Some(exit) = portal.filter(|_| !step.hunter.ported) {
        pass(step, exit);
    } else if let Some((id, pad)) = pad.filter(|_| step.hunter.in_control()) {
        throw(step, id, pad);
    }
    step.hunter.ported = portal.is_some();
}

/// A portal keeps the hunter's speed, and any move that needs no rail, ledge or pad.
fn pass(step: &mut Step, exit: Vec3) {
    let (mode, vel) = (step.hunter.mode, step.hunter.vel);
    rail::let_go(step);
    step.teleport(step.room_at(exit), Event::Portal);
    if matches!(mode, Mode::Glide(_) | Mode::Dash(_) | Mode::Spiked | Mode::Stunned { .. }) {
        step.hunter.mode = mode;
        step.hunter.vel = vel;
    }
}

fn throw(step: &mut Step, id: u16, pad: &Pad) {
    let is_new = !matches!(step.hunter.mode, Mode::Thrown(throw) if throw.pad == id);
    let gravity = pad.gravity.unwrap_or(step.moves.gravity.heavy);
    let (vel, left) = match pad.to {
        Some(to) if is_new => arc(to.get() - step.hunter.pos, pad.height, gravity),
        Some(_) => return,
        // It pushes for as long as the hunter is in it.
        None => (pad.velocity.unwrap_or_default().get(), u16::MAX),
    };
    let steers = pad.to.is_none() && vel.xz().length() < UPRIGHT_SPEED;
    let level = if steers && !is_new { step.hunter.vel.xz() } else { vel.xz() };
    rail::let_go(step);
    motor::head(step, level);
    step.hunter.vel = at_height(level, vel.y);
    step.hunter.mode = Mode::Thrown(Throw { pad: id, level, gravity, left, steers });
    step.hunter.flight = Flight::default();
    if is_new {
        step.emit(Event::Pad);
    }
}

/// The velocity that ends `offset` away after a whole number of ticks, and one more than those ticks.
fn arc(offset: Vec3, height: Option<f32>, gravity: f32) -> (Vec3, u16) {
    let peak = offset.y.max(0.0) + height.unwrap_or((offset.xz().length() * ARC.0).max(ARC.1));
    let ticks = (((2.0 * peak / gravity).sqrt() + (2.0 * (peak - offset.y) / gravity).sqrt()) * TICK_HZ as f32).ceil();
    let time = ticks * DT;
    (offset / time + Vec3::Y * gravity * time / 2.0, ticks as u16 + 1)
}

/// The arc is the same for every hunter, whatever is held. A glider or a dash leaves it.
pub(super) fn fly(step: &mut Step, mut throw: Throw) {
    if throw.steers && step.wish != Vec2::ZERO {
        throw.level =
            throw.level.move_towards(step.wish * step.moves.motor.run_speed, step.moves.motor.air_control * DT);
    }
    let before = step.hunter.vel.y;
    step.hunter.vel = at_height(throw.level, before - throw.gravity * DT);
    let rise = (before + step.hunter.vel.y) / 2.0 * DT;
    let moved = step.body().fly(&mut step.hunter.pos, &mut step.hunter.vel, rise);
    let is_over = count_down(&mut throw.left) || (rise < 0.0 && moved.wall.is_some());
    step.hunter.mode = if is_over { Mode::Air(Air::new(step.moves)) } else { Mode::Thrown(throw) };
    if moved.supported && rise <= 0.0 {
        // Or it would skid off the place that it was thrown to.
        step.hunter.vel = step.hunter.vel.with_y(0.0).clamp_length_max(step.moves.motor.run_speed);
        step.land();
    } else if rise < 0.0 {
        mantle::grab(step, moved.wall, throw.level, throw.level.length().min(step.moves.motor.run_speed));
    }
}
