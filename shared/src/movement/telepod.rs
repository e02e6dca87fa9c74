//! The telepod: thrown with one press, teleported to with the next.

use super::{gravity, rail};
use crate::body::Body;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::Pod;
use crate::math::{Vec3, at_height};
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
        step.teleport(step.body().freed(pod.pos), Event::Telepod);
    }
}

pub(super) fn fly(step: &mut Step) {
    let Some(pod) = &mut step.hunter.pod else { return };
    let body = Body::new(step.arena, step.moves, pod.low);
    if step.arena.has_movers() && pod.has_landed() {
        let before = step.arena.later(-1.0);
        match Body::new(before, step.moves, pod.low).footing(pod.pos, 0.01, 0.01) {
            Some((_, Some(mover))) => pod.pos = body.shifted(pod.pos, step.arena.offset(mover) - before.offset(mover)),
            Some((_, None)) => {}
            None => pod.vel = Some(Vec3::ZERO),
        }
    }
    if let Some(vel) = &mut pod.vel {
        let rise = gravity::pull_heavy(vel, &step.moves.gravity);
        if body.fly(&mut pod.pos, vel, rise).supported {
            pod.vel = None;
        }
    }
    if count_down(&mut pod.life) || pod.pos.y < step.arena.layout.abyss {
        step.hunter.pod = None;
    }
}
