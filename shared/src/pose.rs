//! What one hunter sees of another: enough to draw it, to aim at it and to judge a hit on it.

use serde::{Deserialize, Serialize};

use crate::arena::{ArenaAt, MoverId};
use crate::event::PlayerId;
use crate::hunter::{Hunter, Mode, Ride, Stance};
use crate::input::Buttons;
use crate::math::{Vec3, lerp, wrap};
use crate::tuning::{Moves, PartId, Tuning};

/// The states that show on top of a stance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks(u16);

bitflags::bitflags! {
    impl Marks: u16 {
        /// Jump is held: light gravity in the air, the boost on a rail.
        const JUMP_HELD = 1;
        const LOW = 1 << 1;
        const MINOR_SLOW = 1 << 2;
        const MAJOR_SLOW = 1 << 3;
        const GUARDING = 1 << 4;
        const INVULNERABLE = 1 << 5;
        const EMPOWERED = 1 << 6;
        const SPIKED = 1 << 7;
        const CARRIED = 1 << 8;
        const SWOOPING = 1 << 9;
        /// A teledash's cursor is out.
        const AIMING = 1 << 10;
        /// By an attack's own slow.
        const SLOWED = 1 << 11;
        const ANY_SLOW = Self::MINOR_SLOW.bits() | Self::MAJOR_SLOW.bits() | Self::SLOWED.bits();
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub id: PlayerId,
    #[serde(default)]
    pub kit: PartId,
    pub pos: Vec3,
    pub facing: f32,
    pub stance: Stance,
    pub marks: Marks,
    /// The share of full health.
    pub health: f32,
    pub teleports: u8,
    /// The attack under way, and the share of its timeline that has run.
    pub swing: Option<(PartId, f32)>,
    /// The mover that it rides, and the share of that one's motion that it is [shown with](Pose::riding).
    #[serde(default)]
    pub ride: (MoverId, f32),
}

impl Pose {
    pub fn of(id: PlayerId, hunter: &Hunter, health: f32, tuning: &Tuning) -> Self {
        let mut marks = Marks::empty();
        marks.set(Marks::JUMP_HELD, hunter.held.contains(Buttons::JUMP));
        marks.set(Marks::AIMING, hunter.cursor.is_some());
        marks.set(Marks::LOW, hunter.low);
        marks.set(Marks::MINOR_SLOW, hunter.slows.minor > 0);
        marks.set(Marks::MAJOR_SLOW, hunter.slows.major > 0);
        marks.set(Marks::SLOWED, hunter.slows.imposed_share() > 0.0);
        marks.set(Marks::GUARDING, hunter.is_guarding(tuning));
        marks.set(Marks::INVULNERABLE, hunter.is_invulnerable(tuning));
        marks.set(Marks::EMPOWERED, hunter.arms.empowered > 0);
        marks.set(Marks::SPIKED, hunter.mode == Mode::Spiked);
        marks.set(Marks::CARRIED, hunter.mode == Mode::Downed { carried: true });
        marks.set(Marks::SWOOPING, matches!(hunter.mode, Mode::Glide(glide) if glide.swooping));
        Self {
            id,
            kit: hunter.kit,
            pos: hunter.pos,
            facing: hunter.facing,
            stance: hunter.stance(),
            marks,
            health,
            teleports: hunter.teleports(),
            swing: hunter.arms.progress(tuning),
            ride: (hunter.ride.mover, f32::from(hunter.ride.grip) / f32::from(Ride::FULL_GRIP)),
        }
    }

    /// A pose that is `age` ticks old, brought along by its mover to where that is now. Players see the movers of
    /// the present and the others of the past, so this keeps riders aboard. Hits are judged on the same.
    pub fn riding(self, now: ArenaAt, age: f64) -> Self {
        let (mover, grip) = self.ride;
        if grip == 0.0 {
            self
        } else {
            Self { pos: self.pos + (now.offset(mover) - now.later(-age).offset(mover)) * grip, ..self }
        }
    }

    /// The pose a share of the way to `next`. Nothing is ever drawn between the ends of a teleport.
    pub fn toward(&self, next: &Self, share: f32) -> Self {
        if self.teleports != next.teleports {
            return if share < 1.0 { *self } else { *next };
        }
        let swing = match (self.swing, next.swing) {
            (Some((attack, from)), Some((same, to))) if attack == same && from <= to => {
                Some((attack, lerp(from, to, share)))
            }
            _ => self.swing,
        };
        Self {
            pos: self.pos.lerp(next.pos, share),
            facing: self.facing + wrap(next.facing - self.facing) * share,
            swing,
            ride: if self.ride.0 == next.ride.0 {
                (self.ride.0, lerp(self.ride.1, next.ride.1, share))
            } else {
                self.ride
            },
            ..*self
        }
    }

    /// Everyone in `from`, a share of the way to where `to` has them.
    pub fn between(from: &[Self], to: &[Self], share: f32) -> Vec<Self> {
        from.iter()
            .map(|pose| to.iter().find(|next| next.id == pose.id).map_or(*pose, |next| pose.toward(next, share)))
            .collect()
    }

    pub fn moves<'a>(&self, tuning: &'a Tuning) -> &'a Moves {
        &tuning.hunter[self.kit].moves
    }

    pub fn height(&self, tuning: &Tuning) -> f32 {
        self.moves(tuning).body.height_when(self.marks.contains(Marks::LOW))
    }
}
