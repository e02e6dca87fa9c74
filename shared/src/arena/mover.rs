//! A moving platform. Its place is a function of the tick, so prediction needs no message about it.

use bevy_rapier3d::parry::bounding_volume::Aabb;

use super::geometry::Geometry;
use super::layout::{Block, MAX_EXTENT, MoverPath, require_within};
use super::shapes::Shapes;
use super::solid::Solid;
use crate::file::{Flaw, each, require};
use crate::math::Vec3;
use crate::time::TICK_HZ;

/// A mover's place in the arena.
pub type MoverId = u8;

pub const MAX_MOVER_SPEED: f32 = 60.0;
const MAX_POINTS: usize = 1000;

pub struct Mover {
    /// Where it starts.
    pub shapes: Shapes,
    pub bounds: [Vec3; 2],
    /// Its offset at each change of velocity, with the ticks into its round. The last is the end of the round.
    keys: Vec<(f64, Vec3)>,
}

impl Mover {
    pub(super) fn new(mover: &MoverPath) -> Result<Self, Flaw> {
        require_within(mover.speed, "speed", 0.01, MAX_MOVER_SPEED)?;
        require_within(mover.wait, "wait", 0.0, 600.0)?;
        each("waits", &mover.waits, MAX_POINTS + 1, |wait| require_within(*wait, "waits", 0.0, 600.0))?;
        let is_box = mover.geometry == Geometry::default();
        let solids = is_box.then(|| Solid::block(&Block { min: mover.min, max: mover.max, yaw: 0.0 })).transpose()?;
        let shapes = Shapes::new(Vec::from_iter(solids), &mover.geometry)?;
        let bounds = shapes.bounds().ok_or(Flaw::new("has nothing solid"))?;
        let path = each("path", &mover.path, MAX_POINTS, |offset| Ok(offset.get()))?;
        require(path.iter().any(|offset| offset.length() >= 0.01), "path", "must have an offset that is not zero")?;
        let stays_in = |offset: &Vec3| bounds.iter().all(|corner| (corner + offset).abs().max_element() <= MAX_EXTENT);
        require(path.iter().all(stays_in), "path", format!("must stay within {MAX_EXTENT} m of the origin"))?;
        let back = (0..path.len()).rev().filter(|point| !mover.closed || *point == 0);
        let mut keys = vec![(0.0, Vec3::ZERO)];
        for point in (1..=path.len()).chain(back) {
            let ((time, from), to) =
                (keys[keys.len() - 1], point.checked_sub(1).map_or(Vec3::ZERO, |point| path[point]));
            let is_end = point == 0 || (point == path.len() && !mover.closed);
            let wait = mover.waits.get(point).copied().unwrap_or(if is_end { mover.wait } else { 0.0 });
            let arrival = time + f64::from(from.distance(to) / mover.speed) * f64::from(TICK_HZ);
            keys.extend([(arrival, to), (arrival + f64::from(wait) * f64::from(TICK_HZ), to)]);
        }
        Ok(Self { shapes, bounds, keys })
    }

    /// The ticks of one round.
    pub fn period(&self) -> f64 {
        self.keys[self.keys.len() - 1].0
    }

    /// Each point that it arrives at, with the ticks into its round at which it does.
    pub fn arrivals(&self) -> impl Iterator<Item = (f64, Vec3)> {
        self.keys.iter().copied().skip(1).step_by(2)
    }

    /// How far it is from where it starts, some ticks after it set off.
    pub fn offset(&self, ticks: f64) -> Vec3 {
        let time = ticks.max(0.0) % self.period();
        let next = self.keys.partition_point(|(start, _)| *start <= time).clamp(1, self.keys.len() - 1);
        let ((start, from), (end, to)) = (self.keys[next - 1], self.keys[next]);
        from + (to - from) * ((time - start) / (end - start)) as f32
    }

    /// The box that it never leaves.
    pub(super) fn range(&self) -> Aabb {
        Aabb::from_points(self.keys.iter().flat_map(|(_, offset)| self.bounds.map(|corner| corner + offset)))
    }
}
