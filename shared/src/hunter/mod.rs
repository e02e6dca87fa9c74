//! A hunter's whole predicted state: one small `Copy` value, so that a rollback is an assignment.
//!
//! Every timer counts down to zero, so a hunter at rest is the same from tick to tick. Health and the hit-slow
//! bucket live on the server alone (see [`crate::combat::Vitals`]), or every hit would be a rollback.

mod arms;
mod effects;
mod fields;
mod lasting;
mod mode;

use serde::{Deserialize, Serialize};
use strum::EnumCount;

pub(crate) use self::arms::ActiveAttack;
pub use self::arms::{Arms, Slot};
pub use self::effects::{Effect, NextSpawn, ScheduledEffect};
pub use self::fields::{Fields, fingerprint};
pub use self::lasting::{Cursor, Flight, Pod, RailLock, Ride, Slow, Slows};
pub(crate) use self::mode::MantlePhase;
pub use self::mode::{Air, Dashing, Glide, Grind, Mantling, Mode, Sliding, Stance, Throw};
use crate::body::Body;
use crate::event::Cue;
use crate::input::Buttons;
use crate::math::{Vec3, Vec3Swizzles, is_modest};
use crate::rules::{Moment, Rules};
use crate::time::Tick;
use crate::tuning::{Dash, Moves, PartId, Tuning};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Hunter {
    pub kit: PartId,
    /// The feet.
    pub pos: Vec3,
    pub vel: Vec3,
    /// The body's yaw.
    pub facing: f32,
    /// The yaw that the body is turning to.
    pub heading: f32,
    pub mode: Mode,
    /// Whether the body is at its duck-slide height.
    pub low: bool,
    /// The last tick's buttons, from which presses are derived.
    pub held: Buttons,
    /// The ticks for which a landing still jumps.
    pub jump_buffer: u16,
    pub flight: Flight,
    pub rail_lock: RailLock,
    pub dash_cooldown: u16,
    /// Ticks of steady running, up to the start of a sprint.
    pub steady: u16,
    pub cursor: Option<Cursor>,
    pub pod: Option<Pod>,
    pub ride: Ride,
    /// Whether it has yet to leave the portals since it came through one.
    pub ported: bool,
    pub arms: Arms,
    pub slows: Slows,
    pub next_spawn: Option<NextSpawn>,
    /// The tick of the last scheduled effect that has begun.
    pub effects_begun: Tick,
    /// How many events of each [`Cue`] there have been, wrapping.
    pub cues: [u8; Cue::COUNT],
}

impl Hunter {
    pub fn stance(&self) -> Stance {
        self.mode.stance()
    }

    /// Whether input moves the hunter.
    pub fn in_control(&self) -> bool {
        !matches!(self.mode, Mode::Spiked | Mode::Stunned { .. } | Mode::Downed { .. } | Mode::Dead)
    }

    pub fn ground_speed(&self) -> f32 {
        self.vel.xz().length()
    }

    pub fn moves<'a>(&self, tuning: &'a Tuning) -> &'a Moves {
        &tuning.hunter[self.kit].moves
    }

    pub fn body<'a>(&self, rules: Moment<'a>) -> Body<'a> {
        Body::new(rules.arena, self.moves(rules.tuning), self.low)
    }

    pub fn height(&self, tuning: &Tuning) -> f32 {
        self.moves(tuning).body.height_when(self.low)
    }

    pub fn dash<'a>(&self, tuning: &'a Tuning) -> Option<&'a Dash> {
        tuning.hunter[self.kit].dash.id().map(|id| &tuning.dash[id])
    }

    pub fn is_invulnerable(&self, tuning: &Tuning) -> bool {
        let Mode::Dash(dashing) = self.mode else { return false };
        self.dash(tuning).is_some_and(|dash| dashing.tick <= dash.invulnerable_ticks.get())
    }

    pub fn is_guarding(&self, tuning: &Tuning) -> bool {
        self.held.contains(Buttons::GUARD)
            && tuning.hunter[self.kit].shield
            && matches!(self.mode, Mode::Ground | Mode::Air(_))
            && !self.arms.is_busy(tuning)
    }

    /// The share of run speed lost. Slows don't stack: the strongest counts.
    pub fn slow(&self, tuning: &Tuning) -> f32 {
        let slows = [
            (self.slows.minor > 0, tuning.hit_slow.minor),
            (self.slows.major > 0, tuning.hit_slow.major),
            (self.slows.attack > 0, tuning.hunter[self.kit].attack_slow),
            (self.slows.recovery > 0, self.dash(tuning).map_or(0.0, |dash| dash.recovery_slow)),
            (self.is_guarding(tuning), tuning.melee.shield_slow),
            (true, self.slows.imposed_share()),
        ];
        slows.into_iter().filter(|(active, _)| *active).fold(0.0, |strongest, (_, share)| share.max(strongest))
    }

    /// How many times the hunter has been moved without crossing the space between, wrapping.
    pub fn teleports(&self) -> u8 {
        self.cues[Cue::Teleport as usize]
    }

    /// Whether these rules have the hunter's kit, and the dash or the rail that it is on.
    pub fn fits(&self, rules: &Rules) -> bool {
        match self.mode {
            _ if rules.tuning.hunter.get(self.kit).is_none() => false,
            Mode::Dash(_) => self.dash(&rules.tuning).is_some(),
            Mode::Grind(grind) => usize::from(grind.rail) < rules.arena.rails.len(),
            _ => true,
        }
    }

    /// Whether a state from a file or the network can be stepped, once it [fits](Hunter::fits) the rules.
    pub fn is_sound(&self, tuning: &Tuning) -> bool {
        let vectors = [Some(self.pos), Some(self.vel), self.pod.map(|pod| pod.pos), self.pod.and_then(|pod| pod.vel)];
        tuning.hunter.get(self.kit).is_some()
            && is_modest(vectors.into_iter().flatten().flat_map(|vector| vector.to_array()))
            && is_modest([self.facing, self.heading])
            && is_modest(
                self.cursor.iter().flat_map(|cursor| [cursor.offset, cursor.run]).flat_map(|way| way.to_array()),
            )
            && self.slows.imposed.iter().all(Slow::is_sound)
            && self.mode.is_sound()
            && self.arms.is_sound(tuning)
            && self.next_spawn.is_none_or(|spawn| spawn.effect().is_sound(tuning))
    }
}
