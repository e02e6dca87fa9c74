//! The telepod: thrown with one press, teleported to with the next.

use super::{gravity, rail};
use crate::body::Body;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::Pod;
use crate::math::at_height;
use crate::time::count_down;

/// Throws toward the aim, at most `range` away.
pub(crate) fn throw(step: &mut Step, range: f32) {
    let (tuning, hunter) = (&step.moves.telepod, &mut *step.hunter);
    let vel = at_height(
        step.input.aim().clamp_length_max(range) / tuning.flight.0,
        step.moves.gravity.heavy * tuning.flight.0 / 2.0,
    );
    hunter.pod = Some(Pod { pos: hunter.pos, vel: Some(vel), low: hunter.low, life: tuning.life.ticks() });
}

pub(crate) fn teleport(step: &mut Step) {
    if let Some(pod) = step.hunter.pod.take() {
        step.hunter.low = pod.low;
        rail::let_go(step);
        step.teleport(pod.pos, Event::Telepod);
    }
}

pub(super) fn fly(step: &mut Step) {
    let Some(pod) = &mut step.hunter.pod else { return };
    if let Some(vel) = &mut pod.vel {
        let rise = gravity::pull_heavy(vel, &step.moves.gravity);
        if Body::new(step.arena, step.moves, pod.low).fly(&mut pod.pos, vel, rise).supported {
            pod.vel = None;
        }
    }
    if count_down(&mut pod.life) || pod.pos.y < step.arena.layout.abyss {
        step.hunter.pod = None;
    }
}
