//! Everything besides inputs that changes a match from outside. Each is logged, so that a replay can repeat it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::player::{Entry, Player};
use super::shots::{Hit, Shots};
use super::state::MatchMode;
use super::world::World;
use super::{hits, live_change, modes, spawn};
use crate::event::PlayerId;
use crate::input::Input;
use crate::math::Vec3;
use crate::rules::{Rules, RulesText};
use crate::tuning::PartId;

/// Replays store these, so a new kind goes last.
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
    /// A part that the old tuning has too must [keep its id](crate::tuning::Tuning::keeping_ids_of).
    ChangeRules(Arc<Rules>),
    /// Ends the match, and after the pause starts one in this mode, with new teams.
    NewMatch(MatchMode),
    /// The player's later lives start at the arena's spawns again.
    ForgetHome(PlayerId),
    /// The next tick plays these of the player's inputs in place of one: none while it waits, several to catch up.
    /// Too many or too few do nothing.
    Play(PlayerId, Vec<Input>),
    /// Takes this much health, with no hit.
    Wound(PlayerId, f32),
    /// Ends every shot and area.
    ClearShots,
    /// Changes the rules as `ChangeRules` does, but holds no copy of the arena. This is a whole tuning, as text.
    ChangeTuning(String),
}

impl Command {
    pub(super) fn apply(self, world: &mut World) {
        let kits = &world.rules.tuning.hunter;
        match self {
            Command::Join(entry) if kits.get(entry.kit).is_some() => join(world, entry),
            Command::Leave(id) => leave(world, id),
            Command::ChooseHunter(id, kit) if kits.get(kit).is_some_and(|kit| !kit.npc) => {
                world.players.entry(id).and_modify(|player| spawn::choose_hunter(player, kit));
            }
            Command::Recast { id, entry, vel, delay } if kits.get(entry.kit).is_some() => {
                if let Some(player) = world.players.get_mut(&id) {
                    player.recast(&entry);
                    spawn::moving(world, id, vel, delay);
                }
            }
            Command::Deal(hit) => world.hits.push(hit),
            Command::ForgetHome(id) => drop(world.players.entry(id).and_modify(|player| player.home = None)),
            Command::Play(id, inputs) => {
                world.players.entry(id).and_modify(|player| player.timeline.batch = Some(inputs));
            }
            Command::NewMatch(mode) => modes::call_off(world, mode),
            Command::Restart(mode) => modes::reset(world, mode),
            Command::ChangeRules(rules) => live_change::adopt(world, rules),
            Command::ChangeTuning(tuning) => {
                if let Ok(rules) = (RulesText { tuning, arena: String::new() }).read_after(&world.rules.arena) {
                    live_change::adopt(world, Arc::new(rules));
                }
            }
            Command::ClearShots => world.shots = Shots::default(),
            Command::Wound(id, amount) => {
                if world.players.get(&id).is_some_and(Player::is_standing) && amount >= 0.0 {
                    hits::hurt(world, id, amount);
                }
            }
            Command::Join(_) | Command::ChooseHunter(..) | Command::Recast { .. } => {}
        }
    }
}

fn join(world: &mut World, entry: Entry) {
    // Ids go round, so that a newcomer is never interpolated from someone who has just left.
    let mut ids = (1..=PlayerId::MAX).map(|after| world.last_id.wrapping_add(after));
    let Some(id) = ids.find(|id| !world.players.contains_key(id)) else { return };
    world.last_id = id;
    let mut player = Player::new(id, entry, &world.rules.tuning);
    player.profile.team = player.profile.team.or_else(|| modes::team_for_newcomer(world));
    world.players.insert(id, player);
    modes::admit(world, id);
}

/// Nothing of the player's stays, or whoever is given its id next would inherit it.
fn leave(world: &mut World, id: PlayerId) {
    world.players.remove(&id);
    for player in world.players.values_mut() {
        player.forget_attacker(id);
    }
}
