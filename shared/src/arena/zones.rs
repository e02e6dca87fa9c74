//! Pads, portals and hazards: volumes that act on a hunter who is in them.

use bevy_rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use bevy_rapier3d::parry::partitioning::Bvh;
use bevy_rapier3d::parry::query::{Ray, RayCast};

use super::layout::{Coords, Cut, Layout, Pad, require_within};
use super::shapes::tree_of;
use super::solid::measure;
use crate::file::{Flaw, each, require};
use crate::math::{Vec3, Vec3Swizzles};

/// The most of each kind.
const MAX_ZONES: usize = 2_000;
const MAX_CUTS: usize = 128;
pub const MAX_PAD_SPEED: f32 = 200.0;

#[derive(Default)]
pub struct Zones {
    all: Vec<Zone>,
    tree: Bvh,
}

pub struct Zone {
    pub kind: ZoneKind,
    pub min: Vec3,
    pub max: Vec3,
    cuts: Vec<Cut>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ZoneKind {
    Pad(Pad),
    Portal { to: Vec3 },
    Hazard { damage: f32 },
}

impl Zones {
    pub(super) fn new(layout: &Layout) -> Result<Self, Flaw> {
        let mut all = each("pad", &layout.pad, MAX_ZONES, |pad| {
            require(pad.to.is_some() != pad.velocity.is_some(), "to", "or `velocity` must be given, and not both")?;
            require(pad.height.is_none() || pad.to.is_some(), "height", "goes with `to`")?;
            require_within(pad.height.unwrap_or(1.0), "height", 0.1, 200.0)?;
            require_within(pad.gravity.unwrap_or(1.0), "gravity", 1.0, 200.0)?;
            let speed = pad.velocity.unwrap_or_default().get().length();
            require(speed <= MAX_PAD_SPEED, "velocity", format!("must be at most {MAX_PAD_SPEED} m/s"))?;
            Zone::new(ZoneKind::Pad(pad.clone()), pad.min, pad.max, &pad.cuts)
        })?;
        all.extend(each("portal", &layout.portal, MAX_ZONES, |portal| {
            require(portal.to.get().y > layout.abyss, "to", "must be above the abyss")?;
            Zone::new(ZoneKind::Portal { to: portal.to.get() }, portal.min, portal.max, &portal.cuts)
        })?);
        all.extend(each("hazard", &layout.hazard, MAX_ZONES, |hazard| {
            require_within(hazard.damage, "damage", 0.0, 1e6)?;
            Zone::new(ZoneKind::Hazard { damage: hazard.damage }, hazard.min, hazard.max, &hazard.cuts)
        })?);
        Ok(Self { tree: tree_of(all.iter().map(|zone| Aabb::new(zone.min, zone.max))), all })
    }

    pub fn all(&self) -> &[Zone] {
        &self.all
    }

    /// Those that a body touches as its feet go from one place to another, each with its number.
    pub fn touched(&self, [from, to]: [Vec3; 2], height: f32, radius: f32) -> impl Iterator<Item = (u16, &Zone)> {
        let bounds = Aabb::new(from.min(to) - radius, from.max(to) + Vec3::new(radius, height, radius));
        let near = self.tree.leaves(move |node| node.aabb().intersects(&bounds));
        near.map(|id| (id as u16, &self.all[id as usize]))
            .filter(move |(_, zone)| zone.touches([from, to], height, radius))
    }

    /// The damage a second to a body with its feet here. Of hazards that overlap, the worst counts.
    pub fn damage(&self, feet: Vec3, height: f32) -> f32 {
        let damage = |(_, zone): (u16, &Zone)| if let ZoneKind::Hazard { damage } = zone.kind { damage } else { 0.0 };
        // By its middle, so that it can stand on the brink.
        self.touched([feet; 2], height, 0.0).map(damage).fold(0.0, f32::max)
    }
}

impl Zone {
    fn new(kind: ZoneKind, min: Coords<3>, max: Coords<3>, cuts: &[Cut]) -> Result<Self, Flaw> {
        measure(min, max)?;
        let finite =
            |cut: &Cut| require(cut.iter().all(|number| number.is_finite()), "cuts", "must be finite").map(|()| *cut);
        Ok(Self { kind, min: min.get(), max: max.get(), cuts: each("cuts", cuts, MAX_CUTS, finite)? })
    }

    /// The middle of its floor.
    pub fn base(&self) -> Vec3 {
        self.min.midpoint(self.max).with_y(self.min.y)
    }

    fn touches(&self, [from, to]: [Vec3; 2], height: f32, radius: f32) -> bool {
        let margin = Vec3::new(radius, 0.0, radius);
        let grown = Aabb::new(self.min - margin - Vec3::Y * height, self.max + margin);
        let within = |&[x, y, z, distance]: &Cut| {
            let normal = Vec3::new(x, y, z);
            normal.dot(from).min(normal.dot(to)) + y.min(0.0) * height <= distance + radius * normal.xz().length()
        };
        (grown.contains_local_point(to) || (from != to && grown.intersects_local_ray(&Ray::new(from, to - from), 1.0)))
            && self.cuts.iter().all(within)
    }
}
