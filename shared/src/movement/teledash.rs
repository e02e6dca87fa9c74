//! The teledash: hold to steer a cursor, release to be there.

use super::{motor, rail};
use crate::body::Body;
use crate::context::Step;
use crate::event::Event;
use crate::hunter::Cursor;
use crate::input::Buttons;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use crate::time::{DT, count_down};

impl Cursor {
    /// Where a release would put a hunter: on the floor at the cursor, else level with her, else short of it.
    pub fn destination(&self, from: Vec3, body: Body, height: f32) -> Vec3 {
        const TRIES: u8 = 32;
        let mut places =
            (1..=TRIES).rev().map(|n| from + at_height(self.offset * f32::from(n) / f32::from(TRIES), 0.0));
        let was_inside = body.seems_inside(from);
        let is_open = |place: &Vec3| was_inside || !body.seems_inside(*place);
        let landing = |place: Vec3| {
            body.nearest_floor(place, height).filter(is_open).or(body.fits(place).then_some(place).filter(is_open))
        };
        places.find_map(landing).unwrap_or(from)
    }
}

pub(super) fn show_cursor(step: &mut Step) {
    let tuning = &step.moves.teledash;
    let run = (step.hunter.vel.xz() / motor::top_speed(step)).clamp_length_max(1.0);
    let offset = step.aim() * tuning.start.min(tuning.range);
    step.hunter.cursor = Some(Cursor { offset, run, run_left: tuning.run_ticks.get() });
}

/// While the cursor shows, the move steers it and not the hunter.
pub(super) fn steer(step: &mut Step) {
    let Some(mut cursor) = step.hunter.cursor.take() else { return };
    let tuning = &step.moves.teledash;
    if !step.held(Buttons::DASH) {
        return go(step, cursor);
    }
    let chest = step.hunter.pos + at_height(cursor.offset, step.moves.body.height / 2.0);
    let in_terrain = step.arena.deepest_contact(chest, 0.02, 0.01).is_some() || step.arena.is_in_brush(chest)
        // In a room that was modelled inside out, everything is behind faces.
        || (step.arena.is_behind_faces(chest) && !step.body().seems_inside(step.hunter.pos));
    let speed = tuning.cursor_speed * if in_terrain { tuning.terrain_factor } else { 1.0 };
    cursor.offset = (cursor.offset + step.wish * speed * DT).clamp_length_max(tuning.range);

    step.wish = if cursor.run_left > 0 { cursor.run } else { Vec2::ZERO };
    count_down(&mut cursor.run_left);
    step.hunter.cursor = Some(cursor);
}

fn go(step: &mut Step, cursor: Cursor) {
    let to = cursor.destination(step.hunter.pos, step.body(), step.moves.teledash.height);
    step.hunter.dash_cooldown = step.hunter.dash(step.tuning).map_or(0, |dash| dash.cooldown.ticks());
    rail::let_go(step);
    step.teleport(to, Event::Teledash);
}
