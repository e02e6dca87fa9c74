//! Everything besides inputs that changes a match from outside. Each is logged, so that a replay can repeat it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Entry, Hit, Match, MatchMode, Player};
use crate::combat::Effect;
use crate::event::PlayerId;
use crate::math::Vec3;
use crate::rules::Rules;
use crate::tuning::PartId;

#[derive(Clone, Serialize, Deserialize)]
pub enum Command {
    Join(Entry),
    Leave(PlayerId),
    ChooseHunter(PlayerId, PartId),
    Recast {
        id: PlayerId,
        entry: Entry,
        vel: Vec3,
        delay: u16,
    },
    Deal(Hit),
    Restart(MatchMode),
    ChangeRules(Arc<Rules>),
    /// Ends the match, and after the pause starts one in this mode, with new teams.
    NewMatch(MatchMode),
    /// The player's later lives start at the arena's spawns again.
    ForgetHome(PlayerId),
}

impl Match {
    /// Adds a player, who spawns at once.
    pub fn join(&mut self, entry: Entry) -> PlayerId {
        self.command(Command::Join(entry));
        self.last_id
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.command(Command::Leave(id));
    }

    /// Changes hunter from the next life on.
    pub fn choose_hunter(&mut self, id: PlayerId, kit: PartId) {
        self.command(Command::ChooseHunter(id, kit));
    }

    /// Makes a player someone else, who spawns with `vel` in `delay` ticks.
    pub fn recast(&mut self, id: PlayerId, entry: Entry, vel: Vec3, delay: u16) {
        self.command(Command::Recast { id, entry, vel, delay });
    }

    /// Has the next tick deal a hit that no attack made.
    pub fn deal(&mut self, hit: Hit) {
        self.command(Command::Deal(hit));
    }

    /// Starts the match's clock and score afresh, in `mode`. The hunters stay as they are.
    pub fn restart(&mut self, mode: MatchMode) {
        self.command(Command::Restart(mode));
    }

    /// The commands that came before the last tick.
    pub fn commands(&self) -> &[Command] {
        &self.commands[1]
    }

    /// One that does not fit the match, such as a hunter that it lacks, does nothing.
    pub fn command(&mut self, command: Command) {
        self.commands[0].push(command.clone());
        let kits = &self.rules.tuning.hunter;
        match command {
            Command::Join(entry) if kits.get(entry.kit).is_some() => self.add_player(entry),
            Command::Leave(id) => drop(self.players.remove(&id)),
            Command::ChooseHunter(id, kit) if kits.get(kit).is_some_and(|kit| !kit.npc) => self.set_next_kit(id, kit),
            Command::Recast { id, entry, vel, delay } if kits.get(entry.kit).is_some() => {
                if let Some(player) = self.players.get_mut(&id) {
                    (player.next_kit, player.profile.team, player.home) = (entry.kit, entry.team, entry.home);
                    self.respawn_moving(id, vel, delay);
                }
            }
            Command::Deal(hit) => self.hits.push(hit),
            Command::ForgetHome(id) => drop(self.players.entry(id).and_modify(|player| player.home = None)),
            Command::NewMatch(mode) => self.call_off(mode),
            Command::Restart(mode) => self.start_match(mode),
            Command::ChangeRules(rules) if rules.tuning.has_parts_of(&self.rules.tuning) => self.adopt(rules),
            Command::Join(_) | Command::ChooseHunter(..) | Command::Recast { .. } | Command::ChangeRules(_) => {}
        }
    }

    fn add_player(&mut self, entry: Entry) {
        // Ids go round, so that a newcomer is never interpolated from someone who has just left.
        let mut ids = (1..=PlayerId::MAX).map(|after| self.last_id.wrapping_add(after));
        let Some(id) = ids.find(|id| !self.players.contains_key(id)) else { return };
        self.last_id = id;
        let team = entry.team.or_else(|| self.smaller_team());
        self.players.insert(id, Player::new(id, Entry { team, ..entry }, &self.rules.tuning));
        self.respawn(id, 0);
        self.settle_events();
    }

    fn set_next_kit(&mut self, id: PlayerId, choice: PartId) {
        let Some(player) = self.players.get_mut(&id) else { return };
        player.next_kit = choice;
        for effect in player.hunter.agenda.effects_mut() {
            if let Effect::Spawn { kit, .. } = effect {
                *kit = choice;
                player.tally.add(Cause::Respawn);
            }
        }
    }

    fn adopt(&mut self, rules: Arc<Rules>) {
        for player in self.players.values_mut() {
            player.hunter.adapt(&rules);
            player.vitals.resize(rules.tuning.hunter[player.hunter.kit].health);
            player.tally.add(Cause::RuleChange);
        }
        self.rules = rules;
    }
}
