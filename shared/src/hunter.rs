//! A hunter's whole predicted state: one small `Copy` value, so that a rollback is an assignment.
//!
//! Every timer counts down to zero, so a hunter at rest is the same from tick to tick. Health and the hit-slow
//! bucket live on the server alone (see [`crate::combat::Vitals`]), or every hit would be a rollback.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{EnumCount, FromRepr, IntoStaticStr};
use xxhash_rust::xxh3::xxh3_64;

use crate::combat::{Agenda, Arms, Effect};
use crate::event::Cue;
use crate::input::Buttons;
use crate::math::{Vec3, Vec3Swizzles};
use crate::movement::{Air, Cursor, Dashing, Flight, Glide, Grind, Mantling, Pod, RailLock, Sliding};
use crate::rules::Rules;
use crate::tuning::{Dash, PartId, Tuning};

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
    pub arms: Arms,
    pub slows: Slows,
    /// Effects from the server that have yet to begin.
    pub agenda: Agenda,
    /// How many events of each [`Cue`] there have been, wrapping.
    pub cues: [u8; Cue::COUNT],
}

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
    /// Driven down with the glider locked.
    Spiked,
    Stunned {
        left: u16,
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

/// The ticks left of each slow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Slows {
    pub minor: u16,
    pub major: u16,
    pub attack: u16,
    pub recovery: u16,
}

impl Hunter {
    pub fn stance(&self) -> Stance {
        match self.mode {
            Mode::Ground => Stance::Ground,
            Mode::Air(_) | Mode::Spiked => Stance::Air,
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

    /// Whether input moves the hunter.
    pub fn in_control(&self) -> bool {
        !matches!(self.mode, Mode::Spiked | Mode::Stunned { .. } | Mode::Downed { .. } | Mode::Dead)
    }

    pub fn ground_speed(&self) -> f32 {
        self.vel.xz().length()
    }

    pub fn height(&self, tuning: &Tuning) -> f32 {
        if self.low { tuning.body.low_height } else { tuning.body.height }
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
        ];
        slows.into_iter().filter(|(active, _)| *active).fold(0.0, |strongest, (_, share)| share.max(strongest))
    }

    /// How many times the hunter has been moved without crossing the space between, wrapping.
    pub fn teleports(&self) -> u8 {
        self.cues[Cue::Teleport as usize]
    }

    /// Whether the dash or the rail that the hunter is on exists under these rules.
    pub fn fits(&self, rules: &Rules) -> bool {
        match self.mode {
            Mode::Dash(_) => self.dash(&rules.tuning).is_some(),
            Mode::Grind(grind) => usize::from(grind.rail) < rules.arena.rails.len(),
            _ => true,
        }
    }

    /// Whether a state from a file or the network can be stepped, once it [fits](Hunter::fits) the rules.
    pub fn is_sound(&self, tuning: &Tuning) -> bool {
        let known_kit = |kit: PartId| tuning.hunter.get(kit).is_some();
        known_kit(self.kit)
            && self.arms.is_valid(tuning)
            && self.agenda.effects().all(|effect| !matches!(effect, Effect::Spawn { kit, .. } if !known_kit(*kit)))
            // JSON has no number that is not finite, so a state with one does not come back from it.
            && serde_json::to_value(self).is_ok_and(|json| is_modest(&json) && Self::deserialize(json).is_ok())
    }

    /// A fingerprint of each field, by name, to find where two states differ.
    pub fn fingerprints(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        macro_rules! by_field {
            ($($field:ident),*) => {{
                // Taken apart by name, so that a new field cannot be left out.
                let Self { $($field),* } = self;
                [$((stringify!($field), fingerprint($field))),*].into_iter()
            }};
        }
        by_field!(
            mode,
            pos,
            vel,
            facing,
            heading,
            kit,
            low,
            held,
            jump_buffer,
            flight,
            rail_lock,
            dash_cooldown,
            steady,
            cursor,
            pod,
            arms,
            slows,
            agenda,
            cues
        )
    }

    /// The name of the first field in which `other` differs.
    pub fn first_difference(&self, other: &Self) -> Option<&'static str> {
        self.fingerprints().zip(other.fingerprints()).find(|(own, other)| own != other).map(|((name, _), _)| name)
    }
}

/// Whether every number in it is small enough that no tick's arithmetic overflows.
fn is_modest(json: &Value) -> bool {
    match json {
        Value::Array(items) => items.iter().all(is_modest),
        Value::Object(fields) => fields.values().all(is_modest),
        _ => json.as_f64().is_none_or(|number| number.abs() <= 1e6),
    }
}

/// A hash of a small value's exact bits.
pub fn fingerprint(value: &impl Serialize) -> u64 {
    xxh3_64(postcard::to_slice(value, &mut [0; 512]).expect("the value is small"))
}
