//! All that a match knows between two ticks. The files beside this one are the rules that change it.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::player::Player;
use super::shots::{Hit, Shots};
use super::state::{MatchMode, MatchState};
use crate::event::{Event, Events, PlayerId};
use crate::hunter::{Effect, Fields};
use crate::rules::Rules;
use crate::time::Tick;
use crate::tuning::{PartId, Policy};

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

    /// Begins an effect on a player, `delay` ticks from now.
    pub fn impose(&mut self, id: PlayerId, effect: Effect, delay: u16) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let (before, mut events) = (player.hunter, Events::new());
        let begun = player.hunter.impose(effect, delay, &self.rules.arena, &self.rules.tuning, &mut events);
        if begun.is_some() {
            player.overruled_at = Some(self.tick);
        }
        let (changed, steps) = (Fields::between(&before, &player.hunter), if begun.is_some() { 1 } else { delay });
        if changed != Fields::NONE {
            player.interventions.add_within(Cause::of(effect), changed, steps);
        }
        self.queue.extend(events.into_iter().map(|event| (id, event)));
    }

    /// The same, when `policy` says.
    pub fn schedule(&mut self, id: PlayerId, effect: Effect, policy: Policy) {
        if let Some(player) = self.players.get(&id) {
            self.impose(id, effect, player.onset(policy, &self.rules.tuning));
        }
    }
}
