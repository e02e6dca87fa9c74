//! Covering open ground with every move that a hunter has, to get away or to catch up.

use swoop_shared::hunter::{Mode, Slot};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::Vec2;
use swoop_shared::time::DT;
use swoop_shared::tuning::{AttackKind, DashKind};

use crate::Senses;
use crate::fight::ready;
use crate::navigator::{is_clear, is_safe};
use crate::pilot::{is_past_peak, tap};

/// A glide goes on while there is open ground for this many seconds of it.
const GLIDE_AHEAD: f32 = 0.7;

/// The input that is fastest along `way`, of length 1, if that is not plain running. It aims at going no more than
/// `far` metres.
pub(super) fn hurry(way: Vec2, far: f32, senses: &Senses) -> Option<Input> {
    let (hunter, tuning) = (senses.hunter, &senses.rules.tuning);
    let press = |buttons: Buttons| Some(Input::new(buttons, way, way));
    let throws = |slot: &Slot| slot.of(senses.kit()).is_some_and(|id| tuning.attack[id].kind == AttackKind::Telepod);
    if let Some((slot, pod)) = Slot::ALL.into_iter().find(throws).zip(hunter.pod) {
        let gain = (pod.pos - hunter.pos).dot(swoop_shared::math::at_height(way, 0.0));
        if pod.has_landed() && (1.0..2.0 * far).contains(&gain) {
            return press(tap(hunter, slot.button()));
        }
    }
    match hunter.mode {
        Mode::Ground if dash_length(senses) <= far && can_dash(way, senses) => press(tap(hunter, Buttons::DASH)),
        Mode::Ground => match ready(AttackKind::Telepod, senses).filter(|_| hunter.pod.is_none()) {
            Some((slot, pod)) if pod.range <= 2.0 * far && is_open(way * pod.range, senses) => {
                Some(Input::new(slot.button(), way, way * pod.range))
            }
            _ => None,
        },
        Mode::Dash(_) if is_past_peak(hunter, tuning) && may_glide(way, far, senses) => press(Buttons::JUMP),
        Mode::Glide(_) if may_glide(way, far, senses) => press(Buttons::JUMP),
        _ => None,
    }
}

/// Whether the dash is ready, and would end on firm ground.
pub(super) fn can_dash(way: Vec2, senses: &Senses) -> bool {
    let hunter = senses.hunter;
    hunter.dash(&senses.rules.tuning).is_some()
        && hunter.dash_cooldown == 0
        && hunter.mode == Mode::Ground
        && way != Vec2::ZERO
        // Through a wall, a teledash could end where no route leads back.
        && (senses.rules.arena.shapes.faces.is_empty() || is_clear(way * dash_length(senses), senses))
        && [0.0, 2.0].into_iter().all(|beyond| is_safe(way * (dash_length(senses) + beyond), senses))
}

/// Whether a glide along `way` has ground under it for some time yet.
pub(super) fn has_room(way: Vec2, senses: &Senses) -> bool {
    is_open(way * senses.hunter.ground_speed().max(senses.moves().glider.speed) * GLIDE_AHEAD, senses)
}

fn may_glide(way: Vec2, far: f32, senses: &Senses) -> bool {
    far > senses.hunter.ground_speed() * GLIDE_AHEAD / 2.0 && has_room(way, senses)
}

fn is_open(offset: Vec2, senses: &Senses) -> bool {
    [0.5, 1.0].into_iter().all(|share| is_safe(offset * share, senses)) && is_clear(offset, senses)
}

fn dash_length(senses: &Senses) -> f32 {
    match senses.hunter.dash(&senses.rules.tuning) {
        Some(dash) if dash.kind == DashKind::Curve => {
            (0..dash.duration.ticks()).map(|tick| dash.speed(tick) * DT).sum()
        }
        _ => senses.moves().teledash.start,
    }
}
