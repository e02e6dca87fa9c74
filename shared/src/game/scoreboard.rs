//! Who is in the match, how it stands and which areas lie there, as a client or a replay knows it, and the changes that keep it current.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::player::Profile;
use super::state::{MatchMode, MatchState};
use crate::combat::Area;
use crate::event::PlayerId;

/// Replays store these, so a new kind goes last.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ScoreboardUpdate {
    Player(Profile),
    Left(PlayerId),
    MatchState(MatchState),
    Area(Area),
    AreaGone(u32),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Scoreboard {
    pub roster: BTreeMap<PlayerId, Profile>,
    pub state: MatchState,
    pub areas: BTreeMap<u32, Area>,
}

impl Default for Scoreboard {
    fn default() -> Self {
        Self { roster: BTreeMap::new(), state: MatchState::new(MatchMode::default()), areas: BTreeMap::new() }
    }
}

impl Scoreboard {
    pub fn apply(&mut self, update: ScoreboardUpdate) {
        match update {
            ScoreboardUpdate::Player(profile) => drop(self.roster.insert(profile.id, profile)),
            ScoreboardUpdate::Left(id) => drop(self.roster.remove(&id)),
            ScoreboardUpdate::MatchState(state) => self.state = state,
            ScoreboardUpdate::Area(area) => drop(self.areas.insert(area.id, area)),
            ScoreboardUpdate::AreaGone(id) => drop(self.areas.remove(&id)),
        }
    }

    /// Brings this up to date, and returns the updates that do the same for a copy of it.
    pub fn follow<'a>(
        &mut self,
        profiles: impl Iterator<Item = &'a Profile> + Clone,
        state: &MatchState,
        areas: impl Iterator<Item = Area>,
    ) -> Vec<ScoreboardUpdate> {
        let mut present = [false; 1 << PlayerId::BITS];
        profiles.clone().for_each(|profile| present[usize::from(profile.id)] = true);
        let gone = self.roster.keys().filter(|id| !present[usize::from(**id)]).map(|id| ScoreboardUpdate::Left(*id));
        let changed = profiles
            .filter(|profile| self.roster.get(&profile.id) != Some(profile))
            .cloned()
            .map(ScoreboardUpdate::Player);
        let mut updates: Vec<ScoreboardUpdate> =
            gone.chain(changed).chain((self.state != *state).then_some(ScoreboardUpdate::MatchState(*state))).collect();
        let areas: BTreeMap<u32, Area> = areas.map(|area| (area.id, area)).collect();
        updates
            .extend(self.areas.keys().filter(|id| !areas.contains_key(id)).map(|id| ScoreboardUpdate::AreaGone(*id)));
        updates.extend(
            areas.into_values().filter(|area| self.areas.get(&area.id) != Some(area)).map(ScoreboardUpdate::Area),
        );
        updates.iter().for_each(|update| self.apply(update.clone()));
        updates
    }

    /// The updates that make a blank scoreboard into this one.
    pub fn updates(&self) -> Vec<ScoreboardUpdate> {
        Self::default().follow(self.roster.values(), &self.state, self.areas.values().copied())
    }
}
