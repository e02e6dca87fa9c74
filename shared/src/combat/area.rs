//! Areas: where one is placed, and how everyone knows of those that stay.

use serde::{Deserialize, Serialize};

use super::sight::{CHEST, in_sight};
use crate::arena::ArenaAt;
use crate::context::Step;
use crate::event::PlayerId;
use crate::math::{Vec2, Vec3, at_height};
use crate::time::Tick;
use crate::tuning::PartId;

/// What ends on a wall starts its `then`, or lies, this far short of it.
pub(super) const WALL_GAP: f32 = 0.2;

/// An area that lingers. Shots are events, but this is state, so that those who come later see it too.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub id: u32,
    pub owner: PlayerId,
    pub attack: PartId,
    pub at: Vec3,
    pub since: Tick,
}

/// On the floor at the aim if the hunter can see it there, and otherwise before the wall that is in the way.
pub(super) fn place(step: &Step, way: Vec2, range: f32) -> Vec3 {
    let (feet, height) = (step.hunter.pos, step.hunter.height(step.tuning));
    let (eye, distance) = (feet + Vec3::Y * height * CHEST, step.input.aim().length().min(range));
    let along = |distance: f32| at_height(way * distance, 0.0);
    let floor = step.body().nearest_floor(feet + along(distance), range.max(height));
    floor.filter(|floor| in_sight(step.arena, eye, *floor, height)).unwrap_or_else(|| {
        let free = step
            .arena
            .cast(eye, eye + along(distance))
            .map_or(distance, |share| (share * distance - WALL_GAP).max(0.0));
        settle(eye + along(free), feet.y, step.arena)
    })
}

/// The ground under a point. Over the abyss an area hangs at the height `hanging`.
pub(super) fn settle(point: Vec3, hanging: f32, arena: ArenaAt) -> Vec3 {
    arena.ground_under(point).unwrap_or(point.with_y(hanging))
}
