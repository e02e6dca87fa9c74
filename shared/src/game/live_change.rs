//! New rules in a running match. What was worked out from the old ones, and has yet to happen, is worked out again.

use std::mem::replace;
use std::sync::Arc;

use super::cause::Cause;
use super::world::World;
use super::{modes, spawn};
use crate::math::Vec3;
use crate::rules::Rules;
use crate::tuning::{PartId, Retune};

pub(super) fn adopt(world: &mut World, new: Arc<Rules>) {
    let old = replace(&mut world.rules, Arc::clone(&new));
    let (retune, pause_left) = (Retune { old: &old.tuning, new: &new.tuning }, modes::pause_left(world));
    world.shots.retune(retune);
    for player in world.players.values_mut() {
        let behind = player.behind();
        if behind == 0 {
            player.hunter.change_rules(&old, &new);
        } else {
            player.timeline.outdated.push_back((world.tick, Arc::clone(&old)));
        }
        if let Some(bleeding) = &mut player.bleeding {
            retune.timer(&mut bleeding.left, |tuning| tuning.rounds.bleed_out.ticks());
        }
        let is_standing = player.is_standing();
        match (&mut player.hunter.next_spawn, pause_left) {
            (Some(spawn), Some(left)) => spawn.steps = left + behind,
            (Some(spawn), None) if !is_standing => {
                retune.timer(&mut spawn.steps, |tuning| tuning.matches.respawn.ticks())
            }
            _ => {}
        }
        player.publish(player.timeline.published, world.tick, &new);
        player.profile.kit = player.published().kit;
        player.vitals.retune(player.profile.kit, retune);
        player.home = player.home.and_then(|home| moved_home(home, &old, &new));
        player.interventions.add(Cause::RuleChange);
    }

    let is_lost = |kit: PartId| new.tuning.hunter.get(kit).is_none();
    let is_taken = |kit: PartId| new.tuning.hunter[kit].npc && !old.tuning.hunter[kit].npc;
    // Dummies and grunts have homes, and stay what they are.
    for id in world.ids(|player| is_lost(player.next_kit) || (is_taken(player.next_kit) && player.home.is_none())) {
        let kit = world.rarest_hunter(world.players[&id].profile.team);
        world.players.entry(id).and_modify(|player| spawn::choose_hunter(player, kit));
    }
    if old.arena != new.arena {
        for id in world.ids(|_| true) {
            spawn::choose_again(world, id);
        }
    }
}

/// A home at a station goes with that station, or is lost with it.
fn moved_home(home: Vec3, old: &Rules, new: &Rules) -> Option<Vec3> {
    let (before, after) = (&old.arena.layout.station, &new.arena.layout.station);
    match before.iter().find(|station| station.at.get() == home) {
        Some(station) if !after.contains(station) => {
            after.iter().find(|moved| moved.name == station.name).map(|moved| moved.at.get())
        }
        _ => Some(home),
    }
}
