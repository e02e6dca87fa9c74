//! The objects that stand for a spawn, a rail, a pad, a portal, a hazard, a mover or a station.

use serde_json::Value;
use swoop_shared::arena::geometry::Surface;
use swoop_shared::arena::layout::{Coords, Dummy, Grunt, MoverPath, Pad, RailPath, Spawn, Station};
use swoop_shared::file::find_name;
use swoop_shared::math::Vec3;

use super::scene::{Object, Reader};
use super::shape;
use crate::level::{Level, Volume, corners};

const MARKS: [&str; 9] = ["spawn", "rail", "pad", "portal", "hazard", "mover", "station", "dummy", "grunt"];
/// What an object has without a custom property that says otherwise.
const MOVER_SPEED: f32 = 3.0;
const MOVER_WAIT: f32 = 1.0;
const HAZARD_DAMAGE: f32 = 100.0;

/// What the first of `family`, which has the rest under it, stands for.
///
/// A custom property `swoop` or an ending such as `-pad` always counts. Scenery is called "Rail" or "Portal" too, so
/// the first word of a name counts only where nothing could be meant as scenery.
pub fn of(family: &[Object]) -> Result<Option<&'static str>, String> {
    let object = &family[0];
    if let Some(mark) = object.extras["swoop"].as_str() {
        let found = find_name(mark.trim(), MARKS)
            .map_err(|why| format!("the property `swoop` of {:.60?} {why:.200}", object.name))?;
        return Ok(Some(MARKS[found]));
    }
    let has_faces = |object: &Object| {
        object
            .node
            .mesh()
            .is_some_and(|mesh| mesh.primitives().any(|part| part.mode() as u8 >= gltf::mesh::Mode::Triangles as u8))
    };
    let word = object.name.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    let has_points = family.len() > 1 && family[1..].iter().all(|child| child.node.mesh().is_none());
    let is_plain = |mark: &str| match mark {
        "pad" | "portal" | "mover" => has_points,
        "rail" => !family.iter().any(has_faces) && (has_points || object.node.mesh().is_some()),
        "hazard" => family.len() == 1 && !has_faces(object),
        _ => !family.iter().any(has_faces),
    };
    // An underscore is how ordinary names are spelt, as in `guard_rail`.
    let is_marked = |mark: &&str| {
        object.name.strip_suffix(*mark).is_some_and(|stem| stem.ends_with('-')) || (word == *mark && is_plain(mark))
    };
    Ok(MARKS.into_iter().find(is_marked))
}

pub fn add(
    mark: &str,
    family: &[Object],
    all: &[Object],
    reader: &mut Reader,
    level: &mut Level,
) -> Result<(), String> {
    let object = &family[0];
    let (at, layout) = (Coords::from(object.origin()), &mut level.layout);
    let mut empties: Vec<&Object> = family[1..].iter().filter(|child| child.node.mesh().is_none()).collect();
    empties.sort_by_key(|empty| number_in(empty.node.name().unwrap_or_default()));
    let points: Vec<Vec3> = empties.iter().map(|empty| empty.origin()).collect();
    let named = || {
        all.iter()
            .find(|other| other.node.name().is_some() && other.node.name() == object.extras["target"].as_str())
            .map(Object::origin)
    };
    let target = || {
        named()
            .or(points.first().copied())
            .ok_or("needs an empty under it, or a property `target` that names an object")
    };
    let text = |key: &str| object.extras[key].as_str().map(str::to_owned);
    let closed = number(object, "closed")?.is_some_and(|closed| closed != 0.0);
    match mark {
        "spawn" => layout.spawn.push(Spawn { at, team: number(object, "team")?.map(|team| team as u8) }),
        "dummy" => layout.dummy.push(Dummy { at, damage: number(object, "damage")?, rate: number(object, "rate")? }),
        "grunt" => layout.grunt.push(Grunt { at }),
        "station" => {
            let name = text("name").unwrap_or_else(|| object.node.name().unwrap_or_default().to_owned());
            layout.station.push(Station { name, hint: text("hint").unwrap_or_default(), at });
        }
        "pad" => layout.pad.push(Pad {
            to: Some(target()?.into()),
            height: number(object, "height")?,
            ..volume(object, reader)?.pad()
        }),
        "portal" => layout.portal.push(volume(object, reader)?.portal(target()?)),
        "hazard" => {
            layout.hazard.push(volume(object, reader)?.hazard(number(object, "damage")?.unwrap_or(HAZARD_DAMAGE)))
        }
        "rail" => {
            let (line, is_loop) = joined(&reader.mesh(object, Surface::default())?.lines);
            let points: Vec<Coords<3>> =
                if line.is_empty() { points } else { line }.into_iter().map(Into::into).collect();
            if points.len() < 2 {
                return Err("needs two empties under it, or a curve that is exported with its loose edges".to_owned());
            }
            layout.rail.push(RailPath { points, closed: closed || is_loop });
        }
        _ => {
            let mut facets = Vec::new();
            for part in family {
                facets.extend(shape(part, reader, level)?);
                level.make_room(facets.len())?;
            }
            if facets.is_empty() || points.is_empty() {
                return Err("needs a mesh, and an empty under it for each place that its origin goes to".to_owned());
            }
            let path = points.iter().map(|point| (point - object.origin()).into()).collect();
            let [speed, wait] =
                [number(object, "speed")?.unwrap_or(MOVER_SPEED), number(object, "wait")?.unwrap_or(MOVER_WAIT)];
            level.movers.push((MoverPath { path, speed, wait, closed, ..MoverPath::default() }, facets));
        }
    }
    Ok(())
}

fn number(object: &Object, key: &str) -> Result<Option<f32>, String> {
    match &object.extras[key] {
        Value::Null => Ok(None),
        Value::Bool(flag) => Ok(Some(f32::from(*flag))),
        value => {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            number.map(|number| Some(number as f32)).ok_or_else(|| format!("has a `{key}` that is not a number"))
        }
    }
}

/// The last number in a name, by which `point.2` comes before `point.10`.
fn number_in(name: &str) -> u32 {
    name.rsplit(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok()).unwrap_or(0)
}

/// The box around its mesh. An empty's is the cube that Blender draws for it.
fn volume(object: &Object, reader: &mut Reader) -> Result<Volume, String> {
    let facets = reader.mesh(object, Surface::default())?.facets;
    let cube = (0..8_u8)
        .map(|corner| object.place(Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }))));
    Ok(if facets.is_empty() { Volume::around(cube) } else { Volume::around(corners(&facets)) })
}

/// The line that edges make, followed from one of its ends, and whether it is a loop.
fn joined(edges: &[[Vec3; 2]]) -> (Vec<Vec3>, bool) {
    let key = |point: Vec3| point.to_array().map(f32::to_bits);
    let mut neighbours = std::collections::BTreeMap::<[u32; 3], Vec<Vec3>>::new();
    for (from, to) in edges.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
        neighbours.entry(key(from)).or_default().push(to);
    }
    let end = edges.as_flattened().iter().find(|point| neighbours[&key(**point)].len() == 1);
    let mut line = Vec::from_iter(end.or(edges.as_flattened().first()).copied());
    while let Some(around) = line.last().and_then(|last| neighbours.remove(&key(*last))) {
        line.extend(around.into_iter().find(|next| neighbours.contains_key(&key(*next))));
    }
    let is_loop = end.is_none() && line.len() > 2;
    (line, is_loop)
}
