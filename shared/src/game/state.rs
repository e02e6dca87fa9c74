//! The state of the match as a whole. It changes seldom, and everyone is told.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::event::PlayerId;
use crate::math::{Vec2, Vec3, Vec3Swizzles};
use crate::rules::Rules;
use crate::time::Tick;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum MatchMode {
    /// Everyone for themselves, to a score or a time limit.
    #[default]
    Brawl,
    /// Two teams, one life a round.
    Rounds,
    /// No score; dummies and grunts.
    Practice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winner {
    Player(PlayerId),
    Team(u8),
    Draw,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// A team is empty.
    Waiting,
    Playing,
    /// The pause after a round or a brawl.
    Over(Winner),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchState {
    pub mode: MatchMode,
    pub phase: Phase,
    /// The tick on which the phase began.
    pub since: Tick,
    /// The rounds that each team has won.
    pub wins: [u16; 2],
}

/// Outside it, hunters burn.
#[derive(Debug, Clone, Copy)]
pub struct Circle {
    pub center: Vec2,
    pub radius: f32,
}

impl Circle {
    /// How far inside the edge a place is; negative outside.
    pub fn depth(&self, pos: Vec3) -> f32 {
        self.radius - pos.xz().distance(self.center)
    }
}

impl MatchState {
    pub fn new(mode: MatchMode) -> Self {
        let phase = if mode == MatchMode::Rounds { Phase::Waiting } else { Phase::Playing };
        Self { mode, phase, since: 0, wins: [0; 2] }
    }

    /// The winner of the whole match, during the pause after it.
    pub fn champion(&self, rules: &Rules) -> Option<Winner> {
        let Phase::Over(winner) = self.phase else { return None };
        if self.mode == MatchMode::Rounds { self.winner_by_rounds(rules) } else { Some(winner) }
    }

    /// The team with more rounds, once one has enough of them.
    pub(super) fn winner_by_rounds(&self, rules: &Rules) -> Option<Winner> {
        let [first, second] = self.wins;
        let winner = if first == second { Winner::Draw } else { Winner::Team(u8::from(second > first)) };
        (first.max(second) >= rules.tuning.rounds.wins.get()).then_some(winner)
    }

    pub(super) fn count_win(&mut self, winner: Winner) {
        if let Winner::Team(team) = winner {
            let wins = &mut self.wins[usize::from(team)];
            *wins = wins.saturating_add(1);
        }
    }

    pub fn circle(&self, now: Tick, rules: &Rules) -> Option<Circle> {
        let rounds = &rules.tuning.rounds;
        let shrinking = now.saturating_sub(self.since + Tick::from(rounds.circle_delay.ticks()));
        let left = (1.0 - shrinking as f32 / f32::from(rounds.circle_time.ticks())).max(0.0);
        let circle = Circle { center: rules.arena.layout.center.get(), radius: rules.arena.radius() * left };
        (self.mode == MatchMode::Rounds && self.phase == Phase::Playing).then_some(circle)
    }
}
