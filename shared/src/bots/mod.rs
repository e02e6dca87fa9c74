//! Bots: senses in, [`Input`] out. One brain serves bots in the server and bots that connect as clients.

mod brain;
mod crew;
mod fight;
mod losses;
mod navigator;
mod pilot;
mod routes;
mod survey;
mod surveyor;

pub use self::brain::Bot;
pub use self::crew::Crew;
pub use self::pilot::Way;
pub use self::routes::Routes;
pub use self::surveyor::Surveyor;
use crate::combat::{sees, soft_target};
use crate::game::{Profile, Standing};
use crate::hunter::Hunter;
use crate::input::Input;
use crate::math::Vec3;
use crate::pose::Pose;
use crate::rules::Rules;
use crate::time::Tick;

/// Another player, as a client sees it.
#[derive(Debug, Clone, Copy)]
pub struct Seen {
    pub pose: Pose,
    pub enemy: bool,
}

impl Seen {
    pub fn by(viewer: &Profile, other: &Profile, pose: Pose) -> Self {
        Self { pose, enemy: viewer.is_enemy(other) }
    }
}

/// What a player's client knows on one tick.
#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub now: Tick,
    pub rules: &'a Rules,
    pub standing: &'a Standing,
    pub hunter: &'a Hunter,
    /// The share of full health.
    pub health: f32,
    pub others: &'a [Seen],
}

impl Senses<'_> {
    /// The enemies who can be hit.
    pub fn enemies(&self) -> impl Iterator<Item = &Pose> {
        self.others.iter().filter(|seen| seen.enemy && seen.pose.stance.is_standing()).map(|seen| &seen.pose)
    }

    pub fn allies(&self) -> impl Iterator<Item = &Pose> {
        self.others.iter().filter(|seen| !seen.enemy).map(|seen| &seen.pose)
    }

    /// Fills in which way a swing turns. People's, bots' and scripts' inputs all pass through here.
    pub fn with_soft_target(&self, mut input: Input) -> Input {
        let tuning = &self.rules.tuning;
        let swinging = self.hunter.arms.progress(tuning).is_some_and(|(attack, _)| tuning.attack[attack].is_swing());
        if swinging || !input.buttons.is_empty() {
            input.swing = soft_target(self.hunter, input, self.enemies(), self.rules);
        }
        input
    }

    /// Whether no solid stands between the hunter and another.
    fn sees(&self, other: &Pose) -> bool {
        sees(self.hunter, other, self.rules)
    }

    fn distance(&self, to: Vec3) -> f32 {
        self.hunter.pos.distance(to)
    }

    fn nearest<'a>(&self, poses: impl Iterator<Item = &'a Pose>) -> Option<&'a Pose> {
        poses.min_by(|a, b| self.distance(a.pos).total_cmp(&self.distance(b.pos)))
    }
}
