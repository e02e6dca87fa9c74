//! Who is in the match and how it stands, as a client or a replay knows it, and the changes that keep it current.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::player::Profile;
use super::standing::{MatchMode, Standing};
use crate::event::PlayerId;

/// Replays store these, so a new kind goes last.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Bulletin {
    Player(Profile),
    Left(PlayerId),
    Standing(Standing),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Board {
    pub roster: BTreeMap<PlayerId, Profile>,
    pub standing: Standing,
}

impl Default for Board {
    fn default() -> Self {
        Self { roster: BTreeMap::new(), standing: Standing::new(MatchMode::default()) }
    }
}

impl Board {
    pub fn apply(&mut self, bulletin: Bulletin) {
        match bulletin {
            Bulletin::Player(profile) => drop(self.roster.insert(profile.id, profile)),
            Bulletin::Left(id) => drop(self.roster.remove(&id)),
            Bulletin::Standing(standing) => self.standing = standing,
        }
    }

    /// Brings this up to date, and returns the bulletins that do the same for a copy of it.
    pub fn follow<'a>(
        &mut self,
        profiles: impl Iterator<Item = &'a Profile> + Clone,
        standing: &Standing,
    ) -> Vec<Bulletin> {
        let mut present = [false; 1 << PlayerId::BITS];
        profiles.clone().for_each(|profile| present[usize::from(profile.id)] = true);
        let gone = self.roster.keys().filter(|id| !present[usize::from(**id)]).map(|id| Bulletin::Left(*id));
        let changed =
            profiles.filter(|profile| self.roster.get(&profile.id) != Some(profile)).cloned().map(Bulletin::Player);
        let bulletins: Vec<Bulletin> =
            gone.chain(changed).chain((self.standing != *standing).then_some(Bulletin::Standing(*standing))).collect();
        bulletins.iter().for_each(|bulletin| self.apply(bulletin.clone()));
        bulletins
    }

    /// The bulletins that make a blank board into this one.
    pub fn bulletins(&self) -> Vec<Bulletin> {
        Self::default().follow(self.roster.values(), &self.standing)
    }
}
