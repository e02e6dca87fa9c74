//! Arenas made for measuring, and races of one hunter that show what a tuning's moves achieve.

mod feat;
mod sheet;

pub use self::sheet::{Figure, sheet};
use crate::arena::Arena;
use crate::arena::layout::{Block, Coords, Layout, MAX_EXTENT};
use crate::event::Events;
use crate::hunter::Hunter;
use crate::input::{Buttons, Input};
use crate::math::{Vec2, Vec3};
use crate::step::step;
use crate::time::TICK_HZ;
use crate::tuning::{DashKind, PartId, Tuning};

/// Moves are compared by how far along they are this long after they start.
pub const RACE_TICKS: u16 = 3 * TICK_HZ as u16;

/// A floor at height 0 that is as large as an arena may be, and nothing else.
pub fn level_ground() -> Arena {
    let floor =
        Block { min: Coords([-MAX_EXTENT, -1.0, -MAX_EXTENT]), max: Coords([MAX_EXTENT, 0.0, MAX_EXTENT]), yaw: 0.0 };
    Arena::new(Layout { block: vec![floor], ..Layout::default() }).expect("one block is a valid arena")
}

/// The state after each tick of a race along +x from a run, with the buttons that `buttons` gives for each tick.
pub fn race(
    tuning: &Tuning,
    kit: PartId,
    height: f32,
    mut buttons: impl FnMut(u16, &Hunter) -> Buttons,
) -> Vec<Hunter> {
    let arena = level_ground();
    let mut hunter = Hunter {
        vel: Vec3::X * tuning.hunter[kit].moves.motor.run_speed,
        ..Hunter::spawned(kit, Vec3::Y * height, &arena, tuning)
    };
    let advance = |tick: u16| {
        let input = Input::new(buttons(tick, &hunter), Vec2::X, Vec2::X);
        step(&mut hunter, input, &arena, tuning, &mut Events::new());
        hunter
    };
    (0..RACE_TICKS).map(advance).collect()
}

/// How far a race from the ground gets.
pub fn distance(tuning: &Tuning, kit: PartId, buttons: impl FnMut(u16, &Hunter) -> Buttons) -> f32 {
    race(tuning, kit, 0.0, buttons).last().map_or(0.0, |hunter| hunter.pos.x)
}

/// For each tick of a hunter's dash, how far a dash + glide gets with the glider opened on that tick.
pub struct GlideTicks(pub Vec<f32>);

impl GlideTicks {
    /// `None` for a hunter without a curve dash.
    pub fn of(tuning: &Tuning, kit: PartId) -> Option<Self> {
        let dash = Hunter { kit, ..Hunter::default() }.dash(tuning).filter(|dash| dash.kind == DashKind::Curve)?;
        let glide_on = |open: u16| {
            distance(tuning, kit, |tick, _| if tick < open { Buttons::DASH } else { Buttons::DASH | Buttons::JUMP })
        };
        Some(Self((0..dash.duration.ticks()).map(glide_on).collect()))
    }

    /// The best tick, counted from 0, and its distance.
    pub fn best(&self) -> (usize, f32) {
        self.0.iter().copied().enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b)).unwrap_or_default()
    }
}
