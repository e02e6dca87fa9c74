//! The entities that act, and those that they point at: pads, portals, hazards, movers and rails.

use std::collections::{HashMap, HashSet};

use swoop_shared::arena::MAX_MOVER_SPEED;
use swoop_shared::arena::layout::{MoverPath, Pad, RailPath};
use swoop_shared::math::{Vec3, direction};

use super::LEGS;
use super::entity::Entity;
use super::textures::Stuff;
use crate::level::{Level, Volume, bounds, corners};

/// In units and seconds, as the games have them.
const GRAVITY: f32 = 800.0;
const PUSH_SPEED: f32 = 1000.0;
const TOP_SPEED: f32 = 2000.0;
const LIFT_SPEED: f32 = 150.0;
const LIFT_LIP: f32 = 8.0;
const TRAIN_SPEED: f32 = 100.0;
const HURT: f32 = 5.0;
/// A hunter has about this many times the health of a player of those games.
const HEALTH: f32 = 10.0;
/// How long a mover waits where its own game would wait for a player.
const WAIT: f32 = 1.5;
/// The most points that a rail or a train is followed through.
const MAX_POINTS: usize = 1000;

pub struct Wiring<'a> {
    entities: &'a [Entity],
    by_name: HashMap<String, &'a Entity>,
    /// In units a second squared.
    gravity: f32,
}

impl<'a> Wiring<'a> {
    pub fn new(entities: &'a [Entity], gravity: Option<f32>) -> Self {
        // Of several with one name the first counts, and a point before a brush.
        let named =
            entities.iter().rev().filter(|entity| !entity.text("targetname").is_empty() && entity.brushes.is_empty());
        let by_name = named.map(|entity| (entity.text("targetname").to_ascii_lowercase(), entity)).collect();
        Self { entities, by_name, gravity: gravity.unwrap_or(GRAVITY) }
    }

    /// It keeps the velocity and the gravity of its own game, and so lands where it did.
    pub fn add_pad(&self, entity: &Entity, level: &mut Level) -> Result<(), String> {
        let (volumes, gravity) = (volumes(entity, level)?, self.gravity * entity.unit);
        let [least, greatest] = bounds(volumes.iter().flat_map(|volume| [volume.min.get(), volume.max.get()]));
        let target =
            self.target(entity).map(|target| target.origin().map(|origin| (target.class(), origin))).transpose()?;
        let middle = least.midpoint(greatest);
        let (to, velocity) = match target {
            // Quake III aims at the top of the arc.
            Some((class, apex)) if class != "swoop_target" && apex.y > middle.y => {
                let time = (2.0 * (apex.y - middle.y) / gravity).sqrt();
                (None, Some(((apex - middle) / time).with_y(gravity * time)))
            }
            Some((_, origin)) => (Some(origin - Vec3::Y * LEGS * entity.unit), None),
            None => {
                let push = heading(entity)? * entity.positive("speed")?.unwrap_or(PUSH_SPEED) * 10.0;
                (None, Some(entity.metres(push.clamp(Vec3::splat(-TOP_SPEED), Vec3::splat(TOP_SPEED)).as_dvec3())))
            }
        };
        let height = entity.positive("height")?.filter(|_| to.is_some()).map(|height| height * entity.unit);
        let (to, gravity, velocity) =
            (to.map(Into::into), velocity.map(|_| gravity.clamp(1.0, 200.0)), velocity.map(Into::into));
        level.layout.pad.extend(volumes.into_iter().map(|volume| Pad {
            to,
            height,
            velocity,
            gravity,
            ..volume.pad()
        }));
        Ok(())
    }

    pub fn add_portal(&self, entity: &Entity, level: &mut Level) -> Result<(), String> {
        let Some(target) = self.target(entity) else {
            level.leave_out("teleporters that lead nowhere");
            return Ok(());
        };
        // Quake's own destination stands on the floor.
        let legs = if target.class() == "info_teleport_destination" { 0.0 } else { LEGS };
        let exit = target.origin()? - Vec3::Y * legs * entity.unit;
        let volumes = volumes(entity, level)?;
        level.layout.portal.extend(volumes.into_iter().map(|volume| volume.portal(exit)));
        Ok(())
    }

    pub fn add_hazard(&self, entity: &Entity, level: &mut Level) -> Result<(), String> {
        let damage = entity.positive("damage")?.unwrap_or(entity.positive("dmg")?.unwrap_or(HURT) * HEALTH).min(1e6);
        let volumes = volumes(entity, level)?;
        level.layout.hazard.extend(volumes.into_iter().map(|volume| volume.hazard(damage)));
        Ok(())
    }

    /// It is built at the top of its travel.
    pub fn add_lift(&self, entity: &Entity, level: &mut Level) -> Result<(), String> {
        let facets = entity.body(true, level)?.facets;
        let [least, greatest] = bounds(corners(&facets));
        let travel = entity
            .positive("height")?
            .map_or(greatest.y - least.y - LIFT_LIP * entity.unit, |height| height * entity.unit);
        if facets.is_empty() || travel < 0.01 {
            level.facets.extend(facets);
            return Ok(());
        }
        let (path, wait) = (vec![(Vec3::NEG_Y * travel).into()], entity.positive("wait")?.unwrap_or(WAIT));
        level
            .movers
            .push((MoverPath { path, speed: speed(entity, LIFT_SPEED)?, wait, ..MoverPath::default() }, facets));
        Ok(())
    }

    /// Its least corner, or the middle of its origin brush, is on each `path_corner` in turn.
    pub fn add_train(&self, entity: &Entity, level: &mut Level) -> Result<(), String> {
        let (mut body, (stops, closed)) = (entity.body(true, level)?, self.chain(self.target(entity)));
        let origin = body
            .volumes
            .iter()
            .find(|(stuff, _)| *stuff == Stuff::Origin)
            .map(|(_, volume)| volume.min.get().midpoint(volume.max.get()));
        let [least, greatest] = bounds(corners(&body.facets));
        let places = stops.iter().map(|stop| stop.origin()).collect::<Result<Vec<Vec3>, String>>()?;
        let anchor = origin.unwrap_or(least.with_z(greatest.z));
        let first = places.first().copied().unwrap_or(anchor);
        body.facets.iter_mut().flat_map(|facet| &mut facet.corners).for_each(|corner| *corner += first - anchor);
        if body.facets.is_empty() || places.iter().all(|place| place.distance(first) < 0.01) {
            level.facets.extend(body.facets);
            return Ok(());
        }
        let wait = |stop: &&Entity| {
            Ok(stop.number("wait")?.map_or(0.0, |wait| if wait < 0.0 { WAIT } else { wait.min(600.0) }))
        };
        let waits = stops.iter().map(wait).collect::<Result<_, String>>()?;
        let path = places[1..].iter().map(|place| (place - first).into()).collect();
        level.movers.push((
            MoverPath { path, speed: speed(entity, TRAIN_SPEED)?, waits, closed, ..MoverPath::default() },
            body.facets,
        ));
        Ok(())
    }

    /// A rail starts at a point that no other points at. What is left after those are loops.
    pub fn add_rails(&self, level: &mut Level) -> Result<(), String> {
        let mut points: Vec<&Entity> = self.entities.iter().filter(|entity| entity.class() == "swoop_rail").collect();
        let followers: HashSet<*const Entity> =
            points.iter().filter_map(|point| self.target(point)).map(std::ptr::from_ref).collect();
        points.sort_by_key(|point| followers.contains(&std::ptr::from_ref(*point)));
        let mut used = HashSet::new();
        for first in points {
            if used.contains(&std::ptr::from_ref(first)) || level.layout.rail.len() > MAX_POINTS * 2 {
                continue;
            }
            let (chain, closed) = self.chain(Some(first));
            used.extend(chain.iter().map(|point| std::ptr::from_ref(*point)));
            let points =
                chain.iter().map(|point| point.origin().map(Into::into)).collect::<Result<Vec<_>, String>>()?;
            if points.len() > 1 {
                level.layout.rail.push(RailPath { closed: closed && points.len() > 2, points });
            } else {
                level.leave_out("lone rail points");
            }
        }
        Ok(())
    }

    fn target(&self, entity: &Entity) -> Option<&'a Entity> {
        self.by_name.get(&entity.text("target").to_ascii_lowercase()).copied()
    }

    /// An entity and those that it leads to, and whether they lead back to it.
    fn chain(&self, mut next: Option<&'a Entity>) -> (Vec<&'a Entity>, bool) {
        let (mut chain, mut seen) = (Vec::new(), HashSet::new());
        while let Some(entity) =
            next.filter(|entity| chain.len() < MAX_POINTS && seen.insert(std::ptr::from_ref(*entity)))
        {
            chain.push(entity);
            next = self.target(entity);
        }
        let closed = next.zip(chain.first()).is_some_and(|(next, first)| std::ptr::eq(next, *first));
        (chain, closed)
    }
}

fn volumes(entity: &Entity, level: &mut Level) -> Result<Vec<Volume>, String> {
    Ok(entity
        .body(false, level)?
        .volumes
        .into_iter()
        .filter(|(stuff, _)| *stuff != Stuff::Origin)
        .map(|(_, volume)| volume)
        .collect())
}

fn speed(entity: &Entity, usual: f32) -> Result<f32, String> {
    Ok((entity.positive("speed")?.unwrap_or(usual) * entity.unit).clamp(0.01, MAX_MOVER_SPEED))
}

/// In the map's axes. An `angle` of -1 is up, and of -2 down.
fn heading(entity: &Entity) -> Result<Vec3, String> {
    let [pitch, yaw, _] = entity.numbers("angles")?.unwrap_or([0.0, entity.number("angle")?.unwrap_or(0.0), 0.0]);
    let [tilt, turn] = [pitch, yaw].map(|degrees| direction(degrees.to_radians()));
    Ok(match (pitch, yaw) {
        (0.0, -1.0) => Vec3::Z,
        (0.0, -2.0) => Vec3::NEG_Z,
        _ => (turn * tilt.x).extend(-tilt.y),
    })
}
