//! A match between two ticks, as JSON: where a replay's re-simulation and an extracted scenario start.

use std::sync::Arc;

use serde_json::Value;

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
        *id == player.id() && known && player.hunter.is_sound(tuning) && player.hunter.fits(&world.rules)
    });
    let clock_fits = world.state.since <= world.tick && world.tick < 1 << 31;
    if players_fit && clock_fits && world.shots.fit(tuning) {
        Ok(world)
    } else {
        Err("it does not fit the tuning and the arena".to_owned())
    }
}

/// Moves the values that release 0.1 kept elsewhere.
fn migrate_from_0_1(json: &mut Value) {
    for player in json.get_mut("players").and_then(Value::as_object_mut).into_iter().flat_map(|all| all.values_mut()) {
        copy(player, "/hunter/mode/Air/buffer", "/hunter", "jump_buffer");
        copy(player, "/last_hit/0", "/bleeding", "by");
    }
    for flying in json.get_mut("shots").and_then(Value::as_array_mut).into_iter().flatten() {
        copy(flying, "/age", "/shot", "age");
        copy(flying, "/amount", "", "damage");
    }
}

fn copy(json: &mut Value, from: &str, into: &str, key: &str) {
    if let Some(value) = json.pointer(from).cloned()
        && let Some(Value::Object(object)) = json.pointer_mut(into)
    {
        object.insert(key.to_owned(), value);
    }
}
