//! Mantles and mini-mantles: getting over a ledge that a jump did not clear.

use super::gravity;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Air, MantlePhase, Mantling, Mode};
use crate::math::{Vec2, Vec3, at_height};
use crate::time::{DT, count_down};

/// The cosine of the widest angle from head-on that counts as pushing into a wall.
const PUSH: f32 = 0.5;

/// Starts a mantle if the hunter, who came at `speed`, pushes into a wall with a ledge in reach.
pub(super) fn grab(step: &mut Step, wall: Option<Vec2>, push: Vec2, speed: f32) {
    let push = push.normalize_or_zero();
    let Some(wall) = wall.filter(|wall| push.dot(-*wall) > PUSH) else { return };
    let (tuning, body, pos) = (&step.moves.mantle, step.body(), step.hunter.pos);
    let over = pos - at_height(wall, 0.0) * step.moves.body.radius * 1.25;
    let Some(ledge) = body.floor(over, tuning.reach, 0.0) else { return };
    if !body.fits(over.with_y(ledge)) || !body.can_rise(pos, ledge) {
        return;
    }

    let (phase, speed, event) = if ledge - pos.y <= tuning.mini_reach {
        (MantlePhase::PushUp, speed.max(tuning.speed), Event::MiniMantle)
    } else {
        (MantlePhase::Pause(tuning.pause_ticks.get()), tuning.speed, Event::Mantle)
    };
    step.hunter.mode = Mode::Mantle(Mantling { peak: ledge + tuning.clearance, onward: push * speed, phase });
    step.emit(event);
}

/// A mantle sets its own path, whatever is held.
pub(super) fn climb(step: &mut Step, mut mantling: Mantling) {
    let (tuning, gravity, body) = (&step.moves.mantle, &step.moves.gravity, step.body());
    let (pos, vel) = (&mut step.hunter.pos, &mut step.hunter.vel);
    let to_peak = (mantling.peak - pos.y).max(0.0);
    if mantling.phase == MantlePhase::Pause(0) {
        vel.y = (2.0 * gravity.heavy * to_peak).sqrt();
        mantling.phase = MantlePhase::Jump;
    }

    *vel = at_height(mantling.onward, vel.y);
    let rise = match &mut mantling.phase {
        MantlePhase::Pause(left) => {
            count_down(left);
            *vel = Vec3::Y * vel.y * tuning.skid;
            vel.y * DT
        }
        MantlePhase::Jump => gravity::pull_heavy(vel, gravity),
        MantlePhase::PushUp => {
            vel.y = tuning.mini_up;
            to_peak.min(vel.y * DT)
        }
        MantlePhase::PushDown => {
            vel.y = -tuning.mini_down;
            vel.y * DT
        }
    };
    let moved = body.fly(pos, vel, rise);

    let paused = matches!(mantling.phase, MantlePhase::Pause(_));
    let missed = rise < 0.0 && pos.y < mantling.peak - tuning.clearance;
    if mantling.phase == MantlePhase::PushUp && (rise >= to_peak || vel.y == 0.0) {
        mantling.phase = MantlePhase::PushDown;
    }
    step.hunter.mode = Mode::Mantle(mantling);
    if !paused && moved.supported {
        step.land();
    } else if !paused && missed {
        step.hunter.mode = Mode::Air(Air::new(step.moves));
    }
}
