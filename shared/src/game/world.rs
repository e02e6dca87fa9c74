//! All that a match knows between two ticks. The files beside this one are the rules that change it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::player::Player;
use super::shots::{Hit, Shots};
use super::state::{MatchMode, MatchState};
use crate::event::{Event, PlayerId};
use crate::rules::Rules;
use crate::time::Tick;
use crate::tuning::PartId;

#[derive(Serialize, Deserialize)]
pub(super) struct World {
    #[serde(skip)]
    pub rules: Arc<Rules>,
    pub tick: Tick,
    pub players: BTreeMap<PlayerId, Player>,
    #[serde(rename = "standing")]
    pub state: MatchState,
    pub shots: Shots,
    /// The hits that this tick has yet to apply.
    #[serde(skip)]
    pub hits: Vec<Hit>,
    /// For each hit of this tick on a victim that was behind cover by then: how far it was from where it was seen.
    #[serde(skip)]
    pub past_cover: Vec<f32>,
    /// The events that have yet to have their consequences.
    #[serde(skip)]
    pub queue: VecDeque<(PlayerId, Event)>,
    pub last_id: PlayerId,
    pub seed: u64,
    /// How many matches have followed the first.
    #[serde(default)]
    pub number: u32,
    /// Whether this pause follows a match that was ended from outside.
    #[serde(default)]
    pub called_off: bool,
    /// Whether anyone has been hurt or has died since the phase began.
    #[serde(default)]
    pub first_blood: bool,
}

impl World {
    pub fn new(rules: Arc<Rules>, mode: MatchMode, seed: u64) -> Self {
        Self {
            rules,
            tick: 0,
            players: BTreeMap::new(),
            state: MatchState::new(mode),
            shots: Shots::default(),
            hits: Vec::new(),
            past_cover: Vec::new(),
            queue: VecDeque::new(),
            last_id: PlayerId::MAX,
            seed,
            number: 0,
            called_off: false,
            first_blood: false,
        }
    }

    /// The players whom `wanted` picks, for a rule that changes the world as it goes through them.
    pub fn ids(&self, wanted: impl Fn(&Player) -> bool) -> Vec<PlayerId> {
        self.players.values().filter(|player| wanted(player)).map(Player::id).collect()
    }

    pub fn team(&self, team: u8) -> impl Iterator<Item = &Player> {
        self.players.values().filter(move |player| player.profile.team == Some(team))
    }

    pub fn standing_allies(&self, id: PlayerId) -> impl Iterator<Item = &Player> {
        let profile = &self.players[&id].profile;
        self.players.values().filter(move |other| other.is_standing() && profile.is_ally(&other.profile))
    }

    /// The playable hunter that `team`, and then the match, has fewest of.
    pub fn rarest_hunter(&self, team: Option<u8>) -> PartId {
        let count = |kit: PartId| {
            let same = self.players.values().filter(move |player| player.next_kit == kit);
            (same.clone().filter(|player| player.profile.team == team).count(), same.count())
        };
        self.rules.tuning.playable().min_by_key(|kit| count(*kit)).expect("a tuning has a playable hunter")
    }
}
