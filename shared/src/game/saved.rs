//! A match between two ticks, as JSON: where a replay's re-simulation and an extracted scenario start.

use std::sync::Arc;

use serde_json::{Value, json};

use super::player::Player;
use super::timeline::MAX_WAIT_TICKS;
use super::world::World;
use crate::rules::Rules;

pub(super) fn write(world: &World) -> String {
    serde_json::to_string(world).expect("a match is plain data")
}

pub(super) fn read(text: &str, rules: Arc<Rules>) -> Result<World, String> {
    let parse = || {
        let mut json: Value = serde_json::from_str(text)?;
        if json.get("number").is_none() {
            migrate_from_0_1(&mut json);
        }
        serde_json::from_value::<World>(json)
    };
    let world = World { rules, ..parse().map_err(|error| error.to_string())? };
    let tuning = &world.rules.tuning;
    let players_fit = world.players.iter().all(|(id, player)| {
        let known = [player.next_kit, player.profile.kit].into_iter().all(|kit| tuning.hunter.get(kit).is_some());
        *id == player.id() && known && is_playable(player, &world)
    });
    let clock_fits = world.state.since <= world.tick && world.tick < 1 << 31;
    if players_fit && clock_fits && world.shots.fit(tuning) {
        Ok(world)
    } else {
        Err("it does not fit the tuning and the arena".to_owned())
    }
}

fn is_playable(player: &Player, world: &World) -> bool {
    let (tuning, timeline) = (&world.rules.tuning, &player.timeline);
    let Some(played) = world.tick.checked_sub(player.behind().into()) else { return false };
    let its_rules = timeline.rules_at(played.saturating_add(1), &world.rules);
    timeline.outdated.iter().all(|(last, _)| (played + 1..=world.tick).contains(last))
        && timeline.outdated.iter().is_sorted_by_key(|(last, _)| *last)
        && player.behind() <= MAX_WAIT_TICKS
        && player.hunter.is_sound(&its_rules.tuning)
        && player.published().is_sound(tuning)
        && player.hunter.fits(its_rules)
        && player.scheduled.iter().all(|scheduled| scheduled.effect.is_sound(tuning))
}

/// Moves the values that release 0.1 kept elsewhere.
fn migrate_from_0_1(json: &mut Value) {
    let tick = json.get("tick").cloned().unwrap_or_default();
    for player in json.get_mut("players").and_then(Value::as_object_mut).into_iter().flat_map(|all| all.values_mut()) {
        copy(player, "/hunter/mode/Air/buffer", "/hunter", "jump_buffer");
        copy(player, "/last_hit/0", "/bleeding", "by");
        split_agenda(player, &tick);
    }
    for flying in json.get_mut("shots").and_then(Value::as_array_mut).into_iter().flatten() {
        copy(flying, "/age", "/shot", "age");
        copy(flying, "/amount", "", "damage");
    }
}

/// It held a spawn and other effects together, each with the steps until it began.
fn split_agenda(player: &mut Value, tick: &Value) {
    let agenda = player.pointer("/hunter/agenda").and_then(Value::as_array).cloned().unwrap_or_default();
    let mut scheduled = Vec::new();
    for (steps, effect) in agenda.iter().filter_map(|entry| entry.get(0).zip(entry.get(1))) {
        match effect.get("Spawn") {
            Some(spawn) => {
                let spawn = json!({ "steps": steps, "kit": spawn["kit"], "at": spawn["at"], "vel": spawn["vel"] });
                put(player, "/hunter", "next_spawn", spawn);
            }
            None => scheduled.push(json!({ "tick": tick, "effect": effect })),
        }
    }
    put(player, "", "scheduled", scheduled.into());
}

fn copy(json: &mut Value, from: &str, into: &str, key: &str) {
    if let Some(value) = json.pointer(from).cloned() {
        put(json, into, key, value);
    }
}

fn put(json: &mut Value, into: &str, key: &str, value: Value) {
    if let Some(Value::Object(object)) = json.pointer_mut(into) {
        object.insert(key.to_owned(), value);
    }
}
