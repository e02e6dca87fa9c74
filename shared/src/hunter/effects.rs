//! Effects that the server imposes on a hunter.
//!
//! One that begins at the hit lies in the victim's predicted past, and yanks the victim back. A scheduled one begins
//! on the input that acknowledges it, so the victim predicts it like anything else.

use serde::{Deserialize, Serialize};

use super::lasting::Slow;
use crate::event::PlayerId;
use crate::math::{Vec2, Vec3, is_modest};
use crate::time::Tick;
use crate::tuning::{PartId, Tuning};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    MinorSlow,
    MajorSlow,
    /// The level velocity to be thrown back with.
    Knockback(Vec2),
    Spike,
    Charge(u16),
    Down,
    Revive,
    Death {
        by: Option<PlayerId>,
    },
    Spawn {
        kit: PartId,
        at: Vec3,
        vel: Vec3,
    },
    Slow(Slow),
    /// For this many ticks.
    Stun(u16),
}

impl Effect {
    pub fn is_sound(&self, tuning: &Tuning) -> bool {
        match *self {
            Effect::Knockback(vel) => is_modest(vel.to_array()),
            Effect::Spawn { kit, at, vel } => {
                tuning.hunter.get(kit).is_some() && is_modest(at.to_array()) && is_modest(vel.to_array())
            }
            Effect::Slow(slow) => slow.is_sound(),
            Effect::MinorSlow | Effect::MajorSlow | Effect::Spike | Effect::Charge(_) => true,
            Effect::Stun(_) | Effect::Down | Effect::Revive | Effect::Death { .. } => true,
        }
    }
}

/// An effect that waits for its victim to hear of it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ScheduledEffect {
    /// The server's tick that caused it. Every snapshot from this tick on tells of it.
    pub tick: Tick,
    pub effect: Effect,
}

/// The next life, which waits in the hunter's state so that its owner predicts it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct NextSpawn {
    /// It begins at the end of the step that is this many from now.
    pub steps: u16,
    pub kit: PartId,
    pub at: Vec3,
    pub vel: Vec3,
}

impl NextSpawn {
    pub fn effect(self) -> Effect {
        Effect::Spawn { kit: self.kit, at: self.at, vel: self.vel }
    }
}
