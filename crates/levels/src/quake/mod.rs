//! Imports a `.map`: Standard, Valve 220, Quake 2 or Quake III. `docs/trenchbroom.md` lists the classes.

mod entity;
mod shapes;
mod text;
mod textures;
mod wiring;

use std::collections::HashMap;

use quake_map::TextParseError;
use swoop_shared::arena::layout::{Dummy, Grunt, Spawn, Station};
use swoop_shared::math::Vec3;

use self::entity::Entity;
use self::textures::Stuff;
use self::wiring::Wiring;
use crate::level::Level;

pub const MAX_BYTES: u64 = 32 << 20;
/// Of groups in groups.
const MAX_NESTING: usize = 64;

/// In units: a metre, from a player's origin down to the feet, and the highest stair.
const METRE: f32 = 32.0;
const LEGS: f32 = 24.0;
const STAIR: f32 = 18.25;
/// Health a second.
const LAVA: f32 = 300.0;
const SLIME: f32 = 100.0;

/// They may move or break in their own games, and stand still here.
const SOLID: [&str; 13] = [
    "worldspawn",
    "func_group",
    "func_detail",
    "func_detail_wall",
    "func_detail_fence",
    "func_wall",
    "func_static",
    "func_button",
    "func_bobbing",
    "func_breakable",
    "func_explosive",
    "func_conveyor",
    "func_object",
];
/// Other entities point at these.
const TARGETS: [&str; 8] = [
    "swoop_target",
    "swoop_rail",
    "path_corner",
    "target_position",
    "target_push",
    "info_notnull",
    "info_teleport_destination",
    "misc_teleporter_dest",
];

/// What is wrong, and on which line if that is known.
pub type Trouble = (Option<u64>, String);

pub fn import(bytes: &[u8]) -> Result<Level, Trouble> {
    if bytes.contains(&0) {
        return Err((
            None,
            "this is not a map's text. If it is UTF-16, save it as UTF-8; if it is compiled, use its source".to_owned(),
        ));
    }
    let (text, patches) = text::prepare(&String::from_utf8_lossy(bytes))?;
    let map = quake_map::parse(&mut text.as_bytes()).map_err(|error| match error {
        TextParseError::Lexer(error) | TextParseError::Parser(error) => {
            let last = text.lines().count() as u64;
            (
                Some(error.line_number.map_or(last, u64::from)),
                format!("{:.200}", error.message.escape_debug().to_string()),
            )
        }
        TextParseError::Io(error) => (None, error.to_string()),
    })?;
    let mut entities: Vec<Entity> = map.entities.into_iter().map(Entity::new).collect();
    for patch in patches {
        entities
            .get_mut(patch.entity)
            .ok_or((None, "a patch lies outside every entity".to_owned()))?
            .patches
            .push(patch);
    }
    build(entities).map_err(|why| (None, why))
}

fn build(mut entities: Vec<Entity>) -> Result<Level, String> {
    let world =
        entities.iter().find(|entity| entity.class() == "worldspawn").ok_or("has no worldspawn, so it is no map")?;
    let unit = world.positive("units_per_metre")?.unwrap_or(METRE).recip();
    let height = |key: &str| world.number(key).map(|units| units.map(|units| units * unit));
    let mut level = Level { abyss: height("abyss")?, soft_ceiling: height("soft_ceiling")?, ..Level::default() };
    level.layout.step = Some(height("step")?.unwrap_or(STAIR * unit).min(1.0));
    let gravity = world.positive("gravity")?;
    let omitted = omitted(&entities);
    omitted.iter().filter(|is_omitted| **is_omitted).for_each(|_| level.leave_out("in omitted layers"));
    let mut omitted = omitted.into_iter();
    entities.retain(|_| omitted.next() != Some(true));
    entities.iter_mut().for_each(|entity| entity.unit = unit);
    let wiring = Wiring::new(&entities, gravity);
    let has_deathmatch = entities.iter().any(|entity| entity.class() == "info_player_deathmatch");
    for entity in &entities {
        let (class, layout) = (entity.class(), &mut level.layout);
        let spawn = |team: Option<u8>| {
            entity.origin().map(|origin| Spawn { at: (origin - Vec3::Y * LEGS * unit).into(), team })
        };
        match class.as_str() {
            _ if SOLID.contains(&class.as_str()) => add_still(entity, true, &mut level)?,
            _ if class.contains("illusionary") => add_still(entity, false, &mut level)?,
            _ if TARGETS.contains(&class.as_str()) => {}
            "info_player_deathmatch" => layout.spawn.push(spawn(None)?),
            "info_player_start" if !has_deathmatch => layout.spawn.push(spawn(None)?),
            "info_player_team1" | "team_ctf_redplayer" | "team_ctf_redspawn" => layout.spawn.push(spawn(Some(0))?),
            "info_player_team2" | "team_ctf_blueplayer" | "team_ctf_bluespawn" => layout.spawn.push(spawn(Some(1))?),
            "swoop_dummy" => layout.dummy.push(Dummy {
                at: spawn(None)?.at,
                damage: entity.positive("damage")?,
                rate: entity.positive("rate")?,
            }),
            "swoop_grunt" => layout.grunt.push(Grunt { at: spawn(None)?.at }),
            "swoop_station" => layout.station.push(Station {
                name: entity.text("name").to_owned(),
                hint: entity.text("hint").to_owned(),
                at: spawn(None)?.at,
            }),
            "trigger_push" => wiring.add_pad(entity, &mut level)?,
            "trigger_teleport" => wiring.add_portal(entity, &mut level)?,
            "trigger_hurt" => wiring.add_hazard(entity, &mut level)?,
            "func_plat" => wiring.add_lift(entity, &mut level)?,
            "func_train" => wiring.add_train(entity, &mut level)?,
            "" => level.leave_out("without a class"),
            _ => level.leave_out(&class),
        }
    }
    wiring.add_rails(&mut level)?;
    Ok(level)
}

fn add_still(entity: &Entity, is_solid: bool, level: &mut Level) -> Result<(), String> {
    let body = entity.body(is_solid, level)?;
    level.facets.extend(body.facets);
    for (stuff, volume) in body.volumes {
        match stuff {
            Stuff::Lava => level.layout.hazard.push(volume.hazard(LAVA)),
            Stuff::Slime => level.layout.hazard.push(volume.hazard(SLIME)),
            Stuff::Water => level.leave_out("water brushes"),
            Stuff::Skip | Stuff::Tool | Stuff::Origin => level.leave_out("tool brushes"),
            Stuff::Seen | Stuff::Unseen => {}
        }
    }
    Ok(())
}

/// For each entity, whether TrenchBroom would omit it from an export, with its layer.
fn omitted(entities: &[Entity]) -> Vec<bool> {
    let by_id: HashMap<&str, &Entity> = entities
        .iter()
        .filter(|entity| !entity.text("_tb_id").is_empty())
        .map(|entity| (entity.text("_tb_id"), entity))
        .collect();
    let world = entities.iter().find(|entity| entity.class() == "worldspawn");
    let is_omitted = |entity: &Entity| {
        let parent = |child: &&Entity| {
            ["_tb_group", "_tb_layer"].into_iter().find_map(|key| by_id.get(child.text(key)).copied())
        };
        let top = std::iter::successors(Some(entity), parent).take(MAX_NESTING).last().unwrap_or(entity);
        let layer = if top.text("_tb_type") == "_tb_layer" { Some(top) } else { world };
        layer.is_some_and(|layer| layer.text("_tb_layer_omit_from_export") == "1")
    };
    entities.iter().map(is_omitted).collect()
}
