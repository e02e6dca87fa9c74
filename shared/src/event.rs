//! Things that happen to a hunter, for pictures, sound, traces and metrics.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use strum::{EnumCount, IntoStaticStr, VariantNames};

use crate::math::{Vec2, Vec3};
use crate::tuning::PartId;

/// A player's place in the match.
pub type PlayerId = u8;

/// The events of one hunter's one step.
pub type Events = ArrayVec<Event, 24>;

/// A hit and its effects are events of the victim. Replays store an event's number, so a new one goes last.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Event {
    Jump,
    Land,
    GlideOpen,
    Dash,
    DashGlide,
    Swoop,
    RailAttach,
    RailBoost,
    RailJump,
    RailExit,
    Switchback,
    Mantle,
    MiniMantle,
    Slide,
    Teledash,
    Telepod,
    /// The dash has readied an empowered shot.
    Empower,
    /// An attack begins.
    Attack(PartId),
    /// An attack's shot leaves, or its blow falls.
    Strike(Strike),
    /// A press outside the combo window dropped the combo.
    Fumble,
    Hit {
        by: Option<PlayerId>,
        amount: f32,
    },
    /// The shield stopped a hit.
    Block,
    Heal {
        amount: f32,
    },
    MinorSlow,
    MajorSlow,
    Knockback,
    Spike,
    Downed,
    /// An ally picked the downed hunter up.
    Carry,
    Revive,
    Death {
        by: Option<PlayerId>,
    },
    Respawn,
    /// An attack's own slow.
    Slow,
    Stun,
    /// The `then` of one of the hunter's attacks starts.
    Chain(Strike),
    /// One of the hunter's traps goes off.
    Spring(Strike),
    Pad,
    Portal,
    /// The hunter enters a hazard.
    Hazard,
}

/// All that either end needs to work out an attack's flight.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Strike {
    pub attack: PartId,
    /// The attacker's feet, or the middle of an area.
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec2,
}

/// The families of predicted events that a hunter counts, so that a rollback plays none of them twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount)]
pub enum Cue {
    Jump,
    Land,
    Glide,
    Dash,
    Rail,
    Attack,
    Teleport,
}

impl Event {
    /// The name in traces, scenarios and summaries.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// The counter that this event advances, if the hunter's own client predicts it.
    pub fn cue(&self) -> Option<Cue> {
        use Event::*;
        match self {
            Jump | Mantle | MiniMantle | Slide | Pad => Some(Cue::Jump),
            Land | Hazard => Some(Cue::Land),
            GlideOpen | DashGlide | Swoop => Some(Cue::Glide),
            Dash | Empower => Some(Cue::Dash),
            RailAttach | RailBoost | RailJump | RailExit | Switchback => Some(Cue::Rail),
            Attack(_) | Strike(_) | Fumble => Some(Cue::Attack),
            Teledash | Telepod | Portal | Respawn => Some(Cue::Teleport),
            Hit { .. } | Block | Heal { .. } | MinorSlow | MajorSlow | Knockback | Spike => None,
            Downed | Carry | Revive | Death { .. } | Slow | Stun | Chain(_) | Spring(_) => None,
        }
    }
}
