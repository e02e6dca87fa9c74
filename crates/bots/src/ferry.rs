//! A crossing on a mover: wait for it, board, ride, and step off.

use swoop_shared::arena::{ArenaAt, MoverId};
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::math::{Vec3, Vec3Swizzles};
use swoop_shared::rules::Moment;
use swoop_shared::time::TICK_HZ;

/// A mover is at its stop when it is this many metres from it.
const DOCKED: f32 = 0.8;
/// The time that boarding and stepping off may take, beyond two rounds of the mover, and the most in all.
const SLACK_TICKS: f64 = 4.0 * TICK_HZ as f64;
const MAX_TICKS: u16 = 90 * TICK_HZ as u16;

#[derive(Debug, Clone, Copy)]
pub struct Ferry {
    mover: MoverId,
    /// Its offsets at the two stops.
    stops: [Vec3; 2],
    phase: Phase,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Waiting,
    Boarding,
    Riding,
    Leaving,
}

/// The middle of a mover's top.
pub fn deck(mover: MoverId, offset: Vec3, arena: ArenaAt) -> Vec3 {
    arena
        .movers
        .get(usize::from(mover))
        .map_or(offset, |mover| mover.bounds[0].midpoint(mover.bounds[1]).with_y(mover.bounds[1].y) + offset)
}

impl Ferry {
    pub fn new(mover: MoverId, stops: [Vec3; 2]) -> Self {
        Self { mover, stops, phase: Phase::Waiting }
    }

    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Waiting
    }

    pub fn is_done(&self, hunter: &Hunter, goal: Vec3, ticks: u16, rules: Moment) -> bool {
        let period = rules.arena.movers.get(usize::from(self.mover)).map_or(0.0, |mover| mover.period());
        let is_ashore = hunter.mode == Mode::Ground && !hunter.ride.is_aboard;
        let is_off = match self.phase {
            Phase::Waiting => false,
            Phase::Boarding => {
                is_ashore && !self.is_at(0, 0.0, 3.0 * DOCKED, rules) && !self.is_at(0, 60.0, DOCKED, rules)
            }
            Phase::Riding => is_ashore,
            Phase::Leaving => is_ashore && hunter.pos.xz().distance(goal.xz()) < 2.0 * DOCKED,
        };
        let has_fallen = self.phase != Phase::Waiting
            && hunter.pos.y < deck(self.mover, rules.arena.offset(self.mover), rules.arena).y.min(goal.y) - 3.0;
        is_off
            || has_fallen
            || !hunter.in_control()
            || f64::from(ticks) > 2.0 * period + SLACK_TICKS
            || ticks > MAX_TICKS
    }

    /// Where to head, if anywhere.
    pub fn target(&mut self, hunter: &Hunter, goal: Vec3, rules: Moment) -> Option<Vec3> {
        let [now, docked] =
            [rules.arena.offset(self.mover), self.stops[0]].map(|offset| deck(self.mover, offset, rules.arena));
        let run = f64::from(hunter.pos.xz().distance(docked.xz()) / hunter.moves(rules.tuning).motor.run_speed)
            * f64::from(TICK_HZ);
        self.phase = match self.phase {
            Phase::Waiting if [0.25, 0.75].into_iter().all(|share| self.is_at(0, run * share, DOCKED, rules)) => {
                Phase::Boarding
            }
            Phase::Waiting | Phase::Boarding if hunter.ride.is_aboard && hunter.ride.mover == self.mover => {
                Phase::Riding
            }
            Phase::Riding if self.is_at(1, 0.0, DOCKED, rules) => Phase::Leaving,
            phase => phase,
        };
        match self.phase {
            Phase::Waiting => None,
            Phase::Boarding | Phase::Riding => Some(now),
            Phase::Leaving => Some(goal),
        }
    }

    fn is_at(&self, stop: usize, in_ticks: f64, within: f32, rules: Moment) -> bool {
        rules.arena.later(in_ticks).offset(self.mover).distance(self.stops[stop]) < within
    }
}
