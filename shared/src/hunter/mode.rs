//! What moves a hunter, with the state of each way of moving.

use serde::{Deserialize, Serialize};
use strum::{FromRepr, IntoStaticStr};

use crate::arena::RailId;
use crate::math::{Vec2, is_modest};
use crate::tuning::Moves;

/// What moves the hunter. Each mode holds its own timers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Ground,
    Air(Air),
    Glide(Glide),
    Dash(Dashing),
    Grind(Grind),
    Mantle(Mantling),
    Slide(Sliding),
    Thrown(Throw),
    /// Driven down with the glider locked.
    Spiked,
    Stunned {
        left: u16,
        /// By an attack, and not by the landing of a spike.
        #[serde(default)]
        by_attack: bool,
    },
    Downed {
        carried: bool,
    },
    #[default]
    Dead,
}

/// A mode as others see it, and as a trace names it. Replays store its number, so a new one goes last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, FromRepr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Stance {
    Ground,
    Air,
    Glide,
    Dash,
    Grind,
    Mantle,
    Slide,
    Stunned,
    Downed,
    #[default]
    Dead,
}

impl Stance {
    /// Neither downed nor dead.
    pub fn is_standing(self) -> bool {
        !matches!(self, Stance::Downed | Stance::Dead)
    }
}

impl Mode {
    pub fn stance(self) -> Stance {
        match self {
            Mode::Ground => Stance::Ground,
            Mode::Air(_) | Mode::Thrown(_) | Mode::Spiked => Stance::Air,
            Mode::Glide(_) => Stance::Glide,
            Mode::Dash(_) => Stance::Dash,
            Mode::Grind(grind) if grind.is_hopping() => Stance::Air,
            Mode::Grind(_) => Stance::Grind,
            Mode::Mantle(_) => Stance::Mantle,
            Mode::Slide(_) => Stance::Slide,
            Mode::Stunned { .. } => Stance::Stunned,
            Mode::Downed { .. } => Stance::Downed,
            Mode::Dead => Stance::Dead,
        }
    }

    /// Whether every number in it is [modest](is_modest).
    pub(super) fn is_sound(self) -> bool {
        match self {
            Mode::Dash(Dashing { way, .. }) => is_modest(way.to_array()),
            Mode::Thrown(Throw { level, gravity, .. }) => is_modest([level.x, level.y, gravity]),
            Mode::Grind(Grind { distance, speed, .. }) => is_modest([distance, speed]),
            Mode::Mantle(Mantling { peak, onward, .. }) => is_modest([peak, onward.x, onward.y]),
            Mode::Slide(Sliding { speed, .. }) => is_modest([speed]),
            Mode::Ground | Mode::Air(_) | Mode::Glide(_) | Mode::Spiked => true,
            Mode::Stunned { .. } | Mode::Downed { .. } | Mode::Dead => true,
        }
    }
}

/// The flight from a pad.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Throw {
    pub(crate) pad: u16,
    /// The level velocity, which a wall on the way up does not take away.
    pub(crate) level: Vec2,
    pub(crate) gravity: f32,
    /// The ticks until it is a plain fall.
    pub(crate) left: u16,
    /// Whether the move steers it.
    pub(crate) steers: bool,
}

/// Each field but the last is a timer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Air {
    /// Gravity is light whatever is held.
    pub(crate) light: u16,
    /// A press still jumps.
    pub(crate) coyote: u16,
    /// A release is still a rail leap.
    pub(crate) rail_coyote: u16,
    /// Speed above the run's is fading.
    pub(crate) fade: u16,
    /// A rail leap's speed does not fade.
    pub(crate) keeps_speed: bool,
}

impl Air {
    pub fn new(moves: &Moves) -> Self {
        Self { fade: moves.motor.air_fade.ticks(), ..Self::default() }
    }

    pub(crate) fn off_ledge(moves: &Moves) -> Self {
        Self { coyote: moves.jump.coyote_ticks.get(), ..Self::new(moves) }
    }

    pub(crate) fn jumping(moves: &Moves) -> Self {
        Self { light: moves.jump.light_ticks.get(), ..Self::new(moves) }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Glide {
    /// The ticks left of the lift out of a dash on the ground.
    pub(crate) lift: u16,
    pub swooping: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Dashing {
    /// How many of its ticks have run.
    pub tick: u16,
    pub(crate) way: Vec2,
    pub(crate) grounded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Grind {
    pub rail: RailId,
    pub distance: f32,
    pub forward: bool,
    pub(crate) speed: f32,
    pub(crate) boosting: bool,
    /// The ticks left of the pull onto the rail.
    pub(crate) pull: u16,
    /// The ticks left of a switchback's hop. The hop follows the rail, so it lands on a curve too.
    pub(crate) hop: u16,
}

impl Grind {
    pub fn is_hopping(&self) -> bool {
        self.hop > 0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mantling {
    /// The height to rise to.
    pub(crate) peak: f32,
    /// The level velocity over the ledge.
    pub(crate) onward: Vec2,
    pub(crate) phase: MantlePhase,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum MantlePhase {
    Pause(u16),
    Jump,
    PushUp,
    PushDown,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Sliding {
    /// The ticks in which the slide still carries itself toward the gap.
    pub(crate) carry: u16,
    /// The speed that it came in with. What is lost of that does not come back.
    pub(crate) speed: f32,
}
