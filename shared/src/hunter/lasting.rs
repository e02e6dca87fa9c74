//! The parts of a hunter's movement that outlast any one mode.

use serde::{Deserialize, Serialize};

use crate::arena::{MoverId, RailId};
use crate::math::{Vec2, Vec3};
use crate::time::count_down;

/// The ticks left of each slow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Slows {
    pub minor: u16,
    pub major: u16,
    pub attack: u16,
    pub recovery: u16,
    /// By others' attacks. With two, a short strong slow does not wipe out a long weak one.
    #[serde(default)]
    pub(crate) imposed: [Slow; 2],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Slow {
    /// Of the run speed.
    pub share: f32,
    pub ticks: u16,
}

impl Slow {
    pub(crate) fn is_sound(&self) -> bool {
        (0.0..=1.0).contains(&self.share)
    }
}

impl Slows {
    pub fn imposed_share(&self) -> f32 {
        self.imposed.iter().fold(0.0, |strongest, slow| slow.share.max(strongest))
    }

    /// Whether a hit, and not the hunter's own doing, has it slowed.
    pub fn is_from_a_hit(&self) -> bool {
        self.minor > 0 || self.major > 0 || self.imposed_share() > 0.0
    }

    /// Of the two and the new one, keeps the strongest and the longest.
    pub(crate) fn impose(&mut self, new: Slow) {
        let all = [self.imposed[0], self.imposed[1], new];
        let strongest = all.into_iter().max_by_key(|slow| (slow.share.to_bits(), slow.ticks));
        let longest = all.into_iter().max_by_key(|slow| (slow.ticks, slow.share.to_bits()));
        self.imposed = [strongest, longest].map(Option::unwrap_or_default);
    }

    pub(crate) fn tick(&mut self) {
        for timer in [&mut self.minor, &mut self.major, &mut self.attack, &mut self.recovery] {
            count_down(timer);
        }
        for slow in &mut self.imposed {
            if count_down(&mut slow.ticks) {
                slow.share = 0.0;
            }
        }
    }
}

/// The glider's counts since the last footing. They outlive a closed glider, so flicking it restarts nothing.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub fuel_used: u16,
    /// Ticks since the glider took up its excess speed; 0 before it has.
    pub(crate) momentum: u16,
    /// Ticks above the soft ceiling since the glider first opened.
    pub(crate) above_ceiling: u16,
}

impl Flight {
    pub(crate) fn tick(&mut self, above_ceiling: bool) {
        self.momentum = self.momentum.saturating_add(u16::from(self.momentum > 0));
        self.above_ceiling = self.above_ceiling.saturating_add(u16::from(above_ceiling && self.fuel_used > 0));
    }

    /// New speed, from a dash or a knockback, gets a whole fade of its own.
    pub(crate) fn renew_momentum(&mut self) {
        self.momentum = 0;
    }
}

/// The mover that a hunter stands on, or last did.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Ride {
    pub mover: MoverId,
    pub is_aboard: bool,
    /// Up to [`Ride::FULL_GRIP`]: how much of the mover's motion others add to what they are shown of the hunter. It
    /// grows aboard, holds in the air and fades elsewhere, so that boarding and leaving show no jump.
    pub grip: u8,
}

impl Ride {
    pub const FULL_GRIP: u8 = 15;
}

/// Keeps the rail just left from catching again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct RailLock {
    pub(crate) rail: RailId,
    pub(crate) left: u16,
}

impl RailLock {
    pub(crate) fn tick(&mut self) {
        count_down(&mut self.left);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    /// From the hunter, so the cursor travels with her.
    pub offset: Vec2,
    /// The move that she keeps while `run_left` lasts.
    pub(crate) run: Vec2,
    pub(crate) run_left: u16,
}

/// It collides as its thrower's body would, so wherever it is, she fits.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pod {
    pub pos: Vec3,
    /// `None` once it has landed.
    pub(crate) vel: Option<Vec3>,
    pub(crate) low: bool,
    pub(crate) life: u16,
}

impl Pod {
    pub fn has_landed(&self) -> bool {
        self.vel.is_none()
    }
}
