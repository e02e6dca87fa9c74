//! What each of the effects that the server imposes does to a hunter, when it begins.

use crate::arena::ArenaAt;
use crate::context::Step;
use crate::event::{Event, Events};
use crate::hunter::{Air, Effect, Hunter, Mode};
use crate::input::Input;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height, yaw_of};
use crate::movement::rail;
use crate::time::count_down;
use crate::tuning::{PartId, Tuning};

impl Hunter {
    /// Begins `effect` between two steps.
    pub fn impose<'a>(&mut self, effect: Effect, arena: impl Into<ArenaAt<'a>>, tuning: &Tuning, events: &mut Events) {
        let unchanged = Input::new(self.held, Vec2::ZERO, Vec2::ZERO);
        begin(&mut Step::new(self, unchanged, arena.into(), tuning, events), effect);
    }

    /// A hunter who has just spawned at `at`, at rest.
    pub fn spawned<'a>(kit: PartId, at: Vec3, arena: impl Into<ArenaAt<'a>>, tuning: &Tuning) -> Self {
        let mut hunter = Self { kit, ..Self::default() };
        hunter.impose(Effect::Spawn { kit, at, vel: Vec3::ZERO }, arena, tuning, &mut Events::new());
        hunter
    }
}

pub(crate) fn spawn_when_due(step: &mut Step) {
    if let Some(spawn) = step.hunter.next_spawn.take_if(|spawn| count_down(&mut spawn.steps)) {
        begin(step, spawn.effect());
    }
}

pub(crate) fn begin(step: &mut Step, effect: Effect) {
    let (tuning, moves, hunter) = (step.tuning, step.moves, &mut *step.hunter);
    let event = match effect {
        Effect::Spawn { kit, at, vel } => return spawn(step, kit, at, vel),
        Effect::Death { by } if hunter.mode != Mode::Dead => {
            let Hunter { kit, pos, facing, low, next_spawn, .. } = *hunter;
            *hunter = Hunter { kit, pos, facing, heading: facing, low, next_spawn, ..between_lives(hunter) };
            Event::Death { by }
        }
        Effect::Revive if matches!(hunter.mode, Mode::Downed { .. }) => {
            hunter.mode = Mode::Air(Air::new(moves));
            Event::Revive
        }
        Effect::Charge(amount) if hunter.mode != Mode::Dead => {
            hunter.arms.charge = hunter.arms.charge.saturating_add(amount).min(tuning.melee.max_charge.get());
            return;
        }
        _ if !hunter.stance().is_standing() => return,
        Effect::Down => {
            // What it was doing ends. Its cooldowns and slows run on.
            let mode = Mode::Downed { carried: false };
            *hunter = Hunter { mode, vel: Vec3::ZERO, heading: hunter.facing, cursor: None, pod: None, ..*hunter };
            hunter.arms.action = None;
            Event::Downed
        }
        Effect::MinorSlow => {
            hunter.slows.minor = tuning.hit_slow.minor_time.ticks();
            Event::MinorSlow
        }
        Effect::MajorSlow => {
            hunter.slows.major = tuning.hit_slow.major_time.ticks();
            Event::MajorSlow
        }
        Effect::Slow(slow) => {
            hunter.slows.impose(slow);
            Event::Slow
        }
        // A spike ends in a stun of its own.
        Effect::Stun(_) if hunter.mode == Mode::Spiked => return,
        Effect::Stun(ticks) => {
            stun(step, ticks);
            Event::Stun
        }
        Effect::Spike => {
            (hunter.mode, hunter.vel, hunter.cursor) = (Mode::Spiked, Vec3::NEG_Y * tuning.spike.speed, None);
            Event::Spike
        }
        // It leaves the ground, or the victim's next move would stop it dead.
        Effect::Knockback(vel) if hunter.in_control() => {
            rail::let_go(step);
            step.hunter.vel = at_height(vel, tuning.combat.knockback_lift);
            step.hunter.mode = Mode::Air(Air::new(moves));
            step.hunter.jump_buffer = 0;
            step.hunter.flight.renew_momentum();
            Event::Knockback
        }
        Effect::Knockback(vel) if matches!(hunter.mode, Mode::Stunned { by_attack: true, .. }) => {
            hunter.vel = at_height(vel, tuning.combat.knockback_lift);
            Event::Knockback
        }
        Effect::Knockback(_) | Effect::Charge(_) | Effect::Revive | Effect::Death { .. } => return,
    };
    step.emit(event);
}

/// It stops every move but a jump, a fall or a throw, which run their course. Of two stuns the longer counts.
fn stun(step: &mut Step, ticks: u16) {
    rail::let_go(step);
    let hunter = &mut *step.hunter;
    let left = match hunter.mode {
        Mode::Stunned { left, .. } => left.max(ticks),
        Mode::Air(_) | Mode::Thrown(_) => ticks,
        _ => {
            hunter.vel = Vec3::ZERO;
            ticks
        }
    };
    hunter.mode = Mode::Stunned { left, by_attack: true };
    hunter.cursor = None;
}

/// What outlasts a life: the buttons that are down, and the counts that keep anything from happening twice.
fn between_lives(&Hunter { held, effects_begun, cues, .. }: &Hunter) -> Hunter {
    Hunter { held, effects_begun, cues, ..Hunter::default() }
}

fn spawn(step: &mut Step, kit: PartId, at: Vec3, vel: Vec3) {
    let facing = yaw_of(vel.xz());
    *step.hunter = Hunter { kit, vel, facing, heading: facing, ..between_lives(step.hunter) };
    step.kit = &step.tuning.hunter[kit];
    step.moves = &step.kit.moves;
    step.teleport(step.room_at(at), Event::Respawn);
    if vel.y > 0.0 {
        (step.hunter.mode, step.hunter.vel) = (Mode::Air(Air::new(step.moves)), vel);
    }
}
