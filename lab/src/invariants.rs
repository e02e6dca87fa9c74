//! The invariants of a bot match. Any that breaks is a violation.

use std::collections::BTreeMap;

use swoop_net::client::{Correction, FrameLog, Misprediction, Session, Status};
use swoop_net::headless::Headless;
use swoop_shared::game::Cause;
use swoop_shared::hunter::Hunter;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Moment;
use swoop_shared::time::TICK_HZ;

use crate::meter::Drift;

/// An overlap deeper than this, in metres, is being inside a solid.
const INSIDE: f32 = 0.002;
/// A standing bot that stays this near one place for this long is stuck.
const STUCK_METRES: f32 = 1.5;
const STUCK_TICKS: u32 = 15 * TICK_HZ;
const DIVERGED_TICKS: u32 = 5 * TICK_HZ;

#[derive(Default)]
pub struct Invariants {
    /// Where each player has been lingering, and since which tick.
    anchors: BTreeMap<usize, (Vec3, u32)>,
    /// The first tick on which each player broke each invariant, and where.
    broken: BTreeMap<(usize, &'static str), (u32, String)>,
}

impl Invariants {
    pub fn check_hunter(&mut self, tick: u32, player: usize, hunter: &Hunter, rules: Moment) {
        let anchor = self.anchors.entry(player).or_insert((hunter.pos, tick));
        if !hunter.stance().is_standing() || anchor.0.distance(hunter.pos) > STUCK_METRES {
            *anchor = (hunter.pos, tick);
        }
        let stuck = tick - anchor.1 >= STUCK_TICKS;
        let finite = hunter.pos.is_finite() && hunter.vel.is_finite() && hunter.facing.is_finite();
        let inside = finite && hunter.stance().is_standing() && hunter.body(rules).overlap(hunter.pos) > INSIDE;
        for (broken, what) in
            [(!finite, "has a value that is not finite"), (inside, "is inside a solid"), (stuck, "is stuck")]
        {
            if broken {
                self.note(tick, player, what, format!("at {:.2}", hunter.pos));
            }
        }
    }

    pub fn check_client(&mut self, tick: u32, player: usize, client: &Headless) {
        if let Status::Lost(reason) = client.get::<Session>().status {
            self.note(tick, player, "lost its connection", reason.to_owned());
        }
        let log = client.get::<FrameLog>();
        if let Some(Correction { cause: Cause::Unexplained, shift, field, .. }) = log.correction {
            let detail = format!("{:.3} m, first in `{field}`", shift.length());
            self.note(tick, player, "had an unexplained correction", detail);
        } else if let Some(Misprediction { cause: Cause::Unexplained, field, .. }) = log.misprediction {
            self.note(tick, player, "had an unexplained difference from the server", format!("in `{field}`"));
        }
    }

    pub fn check_drift(&mut self, tick: u32, player: usize, drift: &Drift) {
        if drift.wrong_ticks >= DIVERGED_TICKS {
            self.note(tick, player, "stays diverged from the server", format!("by {:.3} m", drift.error));
        }
    }

    pub fn violations(&self) -> Vec<String> {
        self.broken
            .iter()
            .map(|((player, what), (tick, detail))| format!("tick {tick}: player {player} {what} ({detail})"))
            .collect()
    }

    fn note(&mut self, tick: u32, player: usize, what: &'static str, detail: String) {
        self.broken.entry((player, what)).or_insert((tick, detail));
    }
}
