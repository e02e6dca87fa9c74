//! The widest gap and the highest ledge that a technique gets a hunter over, found by playing its timings.

use crate::arena::Arena;
use crate::arena::layout::{Block, Coords, Layout, MAX_EXTENT};
use crate::event::{Event, Events};
use crate::hunter::{Hunter, Mode};
use crate::input::{Buttons, Input};
use crate::math::{Vec2, Vec3};
use crate::step::step;
use crate::time::{DT, TICK_HZ};
use crate::tuning::Tuning;

/// The first press is placed to this fraction of a tick's run, as the start of a run-up places it.
const PHASES: i32 = 4;
/// It comes up to this many ticks before the edge, or after it.
const EARLIEST: i32 = 60;
const LATEST: i32 = 40;
/// The most ticks from one press to the next, and in an attempt.
const LONGEST_PAUSE: i32 = 2 * TICK_HZ as i32;
const PATIENCE: i32 = 120 * TICK_HZ as i32;
/// Sizes are found to this many metres.
const GRAIN: f32 = 0.004;
/// A window is that for an obstacle of this share of the greatest.
const EASIER: f32 = 0.95;
/// In seconds. Timing matters no more beyond it.
const LONGEST_WINDOW: f32 = 1.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Obstacle {
    /// From x = 0 to a floor of the same height.
    Gap,
    /// A wall at x = 0.
    Ledge,
}

pub(super) struct Feat {
    pub metres: f32,
    /// How long the hardest of its presses may be timed in, in seconds.
    pub window: f32,
}

/// Where the first press comes, in phases past the edge, and then the ticks from each press to the next.
type Timing = Vec<i32>;

pub(super) struct Trial<'a> {
    pub tuning: &'a Tuning,
    /// At full speed along +x.
    pub runner: Hunter,
    pub obstacle: Obstacle,
    /// Each lasts until the next. No buttons is a release.
    pub presses: &'a [Buttons],
    /// The moves that the presses must make. Mistimed, they make others.
    pub moves: &'a [Event],
}

impl Trial<'_> {
    pub fn feat(&self) -> Feat {
        let mut timing = self.promising_timing();
        let mut metres = self.greatest(&timing, 0.0);
        for (press, spread) in (0..timing.len()).flat_map(|press| [(press, LONGEST_PAUSE), (press, 0)]) {
            // Far from the promising timing, a few are tried. Near it, all are.
            let (around, stride) = (spread + 2 * PHASES, if spread == 0 { 1 } else { 3 * PHASES as usize });
            let near = (timing[press] - around..=timing[press] + around).step_by(stride);
            for other in near.filter_map(|value| retimed(&timing, press, value)).collect::<Vec<Timing>>() {
                if self.clears(&other, metres + 2.0 * GRAIN) {
                    (metres, timing) = (self.greatest(&other, metres + 2.0 * GRAIN), other);
                }
            }
        }
        let window = |press: usize| {
            let side = |way: i32| {
                let others = (1..).map_while(|far| retimed(&timing, press, timing[press] + way * far));
                others.take_while(|other| self.clears(other, metres * EASIER)).count()
            };
            (1 + side(-1) + side(1)) as f32 * DT / if press == 0 { PHASES as f32 } else { 1.0 }
        };
        Feat { metres, window: (0..timing.len()).map(window).fold(LONGEST_WINDOW, f32::min) }
    }

    /// The one that gets furthest, or highest, at an obstacle that has no other side. It betters one press at a time.
    fn promising_timing(&self) -> Timing {
        let (arena, moves) = (self.arena(MAX_EXTENT), self.runner.moves(self.tuning));
        let promise = |timing: &Timing| {
            let states = self.attempt(timing, &arena);
            let progress = |hunter: Hunter| match self.obstacle {
                Obstacle::Gap => hunter.pos.x,
                Obstacle::Ledge => hunter.pos.y + (hunter.pos.x + moves.body.radius).min(0.0) * 10.0,
            };
            states.flatten().map(progress).fold(f32::MIN, f32::max)
        };
        let mut timing = vec![TICK_HZ as i32 / 6; self.presses.len()];
        timing[0] = -2 * PHASES;
        let mut best = promise(&timing);
        for (spread, stride) in [(2 * PHASES * EARLIEST, 2 * PHASES as usize), (2 * PHASES, 1), (PHASES, 1)] {
            for press in (0..timing.len()).rev() {
                let near = (timing[press] - spread..=timing[press] + spread).step_by(stride);
                for other in near.filter_map(|value| retimed(&timing, press, value)).collect::<Vec<Timing>>() {
                    let found = promise(&other);
                    if found > best {
                        (best, timing) = (found, other);
                    }
                }
            }
        }
        timing
    }

    /// The greatest obstacle that a timing clears, given one that it does.
    fn greatest(&self, timing: &Timing, mut cleared: f32) -> f32 {
        let mut stride = 4.0 * GRAIN;
        while cleared + stride < MAX_EXTENT && self.clears(timing, cleared + stride) {
            (cleared, stride) = (cleared + stride, stride * 4.0);
        }
        while stride > GRAIN {
            stride /= 2.0;
            cleared +=
                if cleared + stride < MAX_EXTENT && self.clears(timing, cleared + stride) { stride } else { 0.0 };
        }
        cleared
    }

    fn clears(&self, timing: &Timing, size: f32) -> bool {
        let is_over = |hunter: Hunter| match self.obstacle {
            Obstacle::Gap => hunter.pos.x >= size && hunter.pos.y > -0.01,
            Obstacle::Ledge => hunter.pos.x >= 0.0 && hunter.pos.y > size - 0.01,
        };
        self.attempt(timing, &self.arena(size))
            .flatten()
            .any(|hunter| is_over(hunter) && (hunter.mode == Mode::Ground || hunter.pos.x > size + 3.0))
    }

    /// The state after each tick on which every move has been made, until the hunter has dropped out of reach or has come to a stand.
    fn attempt(&self, timing: &Timing, arena: &Arena) -> impl Iterator<Item = Option<Hunter>> {
        let (tuning, mut hunter) = (self.tuning, self.runner);
        let (pace, floor) = (hunter.vel.x * DT, -hunter.moves(tuning).mantle.reach);
        // It sets off on firm ground, and clear of any wall.
        let start = timing[0].min(-PHASES * (2 + (hunter.moves(tuning).body.radius / pace.max(0.001)) as i32));
        let run_up = (timing[0] - start + PHASES - 1) / PHASES;
        hunter.pos = Vec3::X * pace * (timing[0] - run_up * PHASES) as f32 / PHASES as f32;
        let mut ticks = vec![run_up];
        timing[1..].iter().for_each(|pause| ticks.push(ticks[ticks.len() - 1] + pause));
        let mut made = 0;
        (0..PATIENCE).map_while(move |tick| {
            let done = ticks.partition_point(|press| *press <= tick);
            let mut buttons = done.checked_sub(1).map_or(Buttons::empty(), |press| self.presses[press]);
            // A button has to be up before it is pressed again.
            if ticks.get(done) == Some(&(tick + 1)) {
                buttons -= self.presses[done];
            }
            let (before, mut events) = (hunter, Events::new());
            step(&mut hunter, Input::new(buttons, Vec2::X, Vec2::X), arena, tuning, &mut events);
            // A dash + glide opens the glider too.
            let moves = [Event::DashGlide, Event::GlideOpen, Event::Jump, Event::Dash, Event::Teledash];
            if let Some(new) = moves.iter().find(|known| events.contains(known)) {
                self.moves.get(made).filter(|due| *due == new)?;
                made += 1;
            }
            let is_spent = done == ticks.len() && tick > ticks[done - 1] + 1;
            let stands = is_spent && before.mode == Mode::Ground && hunter.pos.x - before.pos.x < 1e-4;
            let has_fallen = hunter.pos.y < floor && (is_spent || hunter.mode == Mode::Dead) && hunter.vel.y < 0.0;
            (!stands && !has_fallen).then_some((made == self.moves.len()).then_some(hunter))
        })
    }

    fn arena(&self, size: f32) -> Arena {
        let block = |from: f32, to: f32, top: f32| Block {
            min: Coords([from, -40.0, -9.0]),
            max: Coords([to, top, 9.0]),
            yaw: 0.0,
        };
        let far = match self.obstacle {
            Obstacle::Gap => block(size.min(MAX_EXTENT - 1.0), MAX_EXTENT, 0.0),
            Obstacle::Ledge => block(0.0, MAX_EXTENT, size),
        };
        Arena::new(Layout { block: vec![block(-MAX_EXTENT, 0.0, 0.0), far], ..Layout::default() })
            .expect("two blocks are a valid arena")
    }
}

/// The timing with one of its numbers changed, if that is in range.
fn retimed(timing: &Timing, press: usize, value: i32) -> Option<Timing> {
    let range = if press == 0 { -EARLIEST * PHASES..=LATEST * PHASES } else { 1..=LONGEST_PAUSE };
    range.contains(&value).then(|| [&timing[..press], &[value], &timing[press + 1..]].concat())
}
