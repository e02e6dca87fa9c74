//! How many ticks each frame plays. After a stall the server catches up, but a little at a time if ticks are dear, so
//! that it keeps reading packets and hears a call to stop.

use std::time::{Duration, Instant};

use swoop_net::TIMEOUT;
use swoop_shared::time::TICK;

/// How long a frame that catches up should take.
const FRAME_BUDGET: Duration = Duration::from_millis(100);

pub struct Pace {
    played_until: Instant,
    /// What a tick took in the last frame.
    tick_cost: Duration,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { played_until: now, tick_cost: Duration::ZERO }
    }

    pub fn next_tick(&self) -> Instant {
        self.played_until + TICK
    }

    /// The ticks to play now. Time further back than a client would wait is given up.
    pub fn take(&mut self, now: Instant) -> u32 {
        self.played_until += (now - self.played_until).saturating_sub(TIMEOUT - TICK);
        let due = (now - self.played_until).div_duration_f64(TICK) as u32;
        let ticks = due.min((FRAME_BUDGET.div_duration_f64(self.tick_cost) as u32).max(1));
        self.played_until += TICK * ticks;
        ticks
    }

    pub fn note_cost(&mut self, ticks: u32, took: Duration) {
        self.tick_cost = took / ticks.max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ticks of each frame, when the clock starts `stall` ahead and each tick takes `cost`.
    fn frames(stall: Duration, cost: Duration) -> Vec<u32> {
        let mut now = Instant::now();
        let mut pace = Pace::new(now);
        pace.note_cost(1, cost);
        now += stall;
        let frame = |_| {
            now = now.max(pace.next_tick());
            let ticks = pace.take(now);
            pace.note_cost(ticks, cost * ticks);
            now += cost * ticks;
            ticks
        };
        (0..200).map(frame).collect()
    }

    #[test]
    fn cheap_ticks_catch_up_in_one_frame_and_dear_ones_never_make_a_long_one() {
        assert_eq!(frames(TICK * 120, Duration::from_micros(100))[..3], [120, 1, 1]);
        assert_eq!(frames(TICK, Duration::from_millis(40)).into_iter().max(), Some(2));
        assert_eq!(frames(Duration::from_secs(3600), Duration::from_micros(1))[0], 598);
    }
}
