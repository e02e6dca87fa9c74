//! Dashes whose speed follows a curve, and dash + glide.

use super::{glide, motor, rail, teledash};
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Air, Dashing, Flight, Mode};
use crate::input::Buttons;
use crate::math::{Vec3, at_height};
use crate::tuning::{Dash, DashKind};

pub(super) fn press(step: &mut Step) {
    if !step.pressed(Buttons::DASH) || step.hunter.dash_cooldown > 0 {
        return;
    }
    let Some(dash) = step.hunter.dash(step.tuning) else { return };
    if dash.kind == DashKind::Teledash {
        return teledash::show_cursor(step);
    }
    let way = step.wish.try_normalize().unwrap_or_else(|| step.aim());
    let grounded =
        matches!(step.hunter.mode, Mode::Ground | Mode::Slide(_) | Mode::Dash(Dashing { grounded: true, .. }));
    rail::let_go(step);
    motor::head(step, way);
    step.hunter.mode = Mode::Dash(Dashing { tick: 0, way, grounded });
    step.hunter.dash_cooldown = dash.cooldown.ticks();
    step.hunter.arms.drop_swing(step.tuning);
    step.emit(Event::Dash);
}

pub(super) fn advance(step: &mut Step, mut dashing: Dashing) {
    let (dash, body) = (curve(step), step.body());
    let hunter = &mut *step.hunter;
    hunter.vel = velocity(dash, dashing);
    let moved = if dashing.grounded {
        body.walk(&mut hunter.pos, &mut hunter.vel)
    } else {
        body.fly(&mut hunter.pos, &mut hunter.vel, 0.0)
    };
    dashing.grounded = moved.supported;
    if moved.supported {
        hunter.flight = Flight::default();
    }

    let releasing = |tick: u16| dash.progress(tick) >= dash.points.release();
    let release_begins = !releasing(dashing.tick) && releasing(dashing.tick.saturating_add(1));
    dashing.tick = dashing.tick.saturating_add(1);
    hunter.mode = Mode::Dash(dashing);
    if release_begins && step.kit.empowered.id().is_some() {
        hunter.arms.empowered = step.tuning.combat.empowered.ticks();
        step.emit(Event::Empower);
    }
}

/// A dash that has run its course hands its speed to whatever follows.
pub(super) fn expire(step: &mut Step) {
    let Mode::Dash(dashing) = step.hunter.mode else { return };
    let dash = curve(step);
    if dashing.tick >= dash.duration.ticks() {
        step.hunter.slows.recovery = dash.recovery_ticks.get();
        step.hunter.flight.renew_momentum();
        step.hunter.mode = if dashing.grounded { Mode::Ground } else { Mode::Air(Air::new(step.moves)) };
    }
}

/// The glider inherits the speed that the dash would have had on this tick.
pub(super) fn into_glide(step: &mut Step, dashing: Dashing) {
    if glide::open(step) {
        step.hunter.vel = velocity(curve(step), dashing);
        step.hunter.flight.renew_momentum();
        if dashing.grounded {
            glide::lift_off(step);
        }
        step.emit(Event::DashGlide);
    }
}

fn velocity(dash: &Dash, dashing: Dashing) -> Vec3 {
    at_height(dashing.way * dash.speed(dashing.tick), 0.0)
}

fn curve<'a>(step: &Step<'a>) -> &'a Dash {
    step.hunter.dash(step.tuning).expect("only a hunter with a dash starts one")
}
