//! What the report has found, and how its numbers are written.

use std::fmt::{self, Display};

use serde::Serialize;
use swoop_net::client::Delays;
use swoop_shared::tuning::Tuning;

use super::matrix::Cell;
use crate::lag::LagCosts;
use crate::probe::Onsets;
use crate::stats::{Estimate, ratio};
use crate::summary::Percentiles;

/// A cell is bad below this success, over this correction or over this delay, and doubtful over half the delay.
pub(super) const RELIABLE: f64 = 0.95;
pub(super) const LARGE_CORRECTION_M: f64 = 1.0;
pub(super) const LONG_DELAY_MS: f64 = 300.0;

#[derive(Debug, Serialize)]
pub struct Report {
    pub findings: Vec<String>,
    pub mechanics: Vec<Mechanic>,
    pub links: Vec<LinkReport>,
    pub fights: Fights,
    /// With no network.
    pub pursuits: Pursuits,
    pub violations: Vec<String>,
    #[serde(skip)]
    pub(super) tuning: Tuning,
}

#[derive(Debug, Serialize)]
pub struct Mechanic {
    pub name: String,
    /// False if the drill fails under this tuning even with no network.
    pub possible: bool,
    pub kind: MechanicKind,
    /// One for each link.
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MechanicKind {
    /// The player's own move.
    Move,
    /// Something that the server does to the player.
    Imposed,
    /// A trial is an attack that hit on the attacker's screen.
    Attack,
}

#[derive(Debug, Serialize)]
pub struct LinkReport {
    pub name: String,
    pub rtt_ms: f64,
    pub loss_percent: f64,
    /// A major slow on a running victim, under each onset policy.
    pub scheduled: Onsets,
    pub immediate: Onsets,
    /// A spike of a hunter who glides toward land, under each.
    pub scheduled_spike: Onsets,
    pub immediate_spike: Onsets,
    #[serde(flatten)]
    pub pursuits: Pursuits,
    /// The rest is from a bot match.
    pub waiting_share: f64,
    pub delays: Delays,
    #[serde(flatten)]
    pub lag: LagCosts,
    pub down_bytes_per_s: f64,
    pub up_bytes_per_s: f64,
    pub server_tick_us: Percentiles,
    pub starved_frames: f64,
    pub corrections_a_player_a_minute: f64,
}

/// The share of victims who are killed in each drill.
#[derive(Debug, Serialize)]
pub struct Pursuits {
    pub chase: SlowOnAndOff,
    pub ambush: SlowOnAndOff,
}

#[derive(Debug, Serialize)]
pub struct SlowOnAndOff {
    pub with_hit_slow: Estimate,
    pub without_hit_slow: Estimate,
}

/// The share of fights that end in a kill rather than an escape, over whole brawls.
#[derive(Debug, Serialize)]
pub struct Fights {
    pub with_hit_slow: FightCount,
    pub without_hit_slow: FightCount,
    /// With less without, seed by seed.
    pub difference: Estimate,
}

#[derive(Debug, Serialize)]
pub struct FightCount {
    pub kills: u64,
    pub escapes: u64,
    pub concluded: Estimate,
}

impl Cell {
    pub fn success(&self) -> f64 {
        ratio(self.succeeded.into(), self.trials.into())
    }

    /// The worst of its failures, its correction and its delay. Over 1 is bad.
    pub(super) fn severity(&self) -> f64 {
        let failures = (1.0 - self.success()) / (1.0 - RELIABLE);
        failures.max(f64::from(self.worst_error_m) / LARGE_CORRECTION_M).max(self.delay_ms / LONG_DELAY_MS)
    }

    pub(super) fn delay(&self) -> String {
        format!("{:.0} ms", self.delay_ms)
    }

    /// The largest correction, in words. `None` when there was none.
    pub(super) fn correction(&self) -> Option<String> {
        (self.corrected > 0).then(|| length(self.worst_error_m.into()))
    }
}

pub(super) fn length(metres: f64) -> String {
    if metres < 0.995 { format!("{:.0} cm", metres * 100.0) } else { format!("{metres:.1} m") }
}

/// Rounds down, so that only everything is 100%.
pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", (share * 100.0 + 1e-9).floor())
}

/// The findings, and the matrix and the delays as a Markdown table.
impl Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(out, "- {finding}"))?;
        let mut row = |name: &str, cells: Vec<String>| {
            write!(out, "\n| {name:<22} |{}", cells.iter().map(|cell| format!(" {cell:<21} |")).collect::<String>())
        };
        row("", self.links.iter().map(|link| link.name.clone()).collect())?;
        row(&"-".repeat(22), vec!["-".repeat(21); self.links.len()])?;
        for mechanic in &self.mechanics {
            let text = |cell: &Cell| match cell.correction() {
                _ if !mechanic.possible => "n/a".to_owned(),
                Some(correction) => format!("{} · {} · {correction}", percent(cell.success()), cell.delay()),
                None => format!("{} · {}", percent(cell.success()), cell.delay()),
            };
            row(&mechanic.name, mechanic.cells.iter().map(text).collect())?;
        }
        let delays: [(&str, fn(&LinkReport) -> f64); 4] = [
            ("Lead", |link| link.delays.lead_ms),
            ("Interpolation", |link| link.delays.interpolation_ms),
            ("Onset", |link| link.delays.onset_ms),
            ("Rewind", |link| link.delays.rewind_ms),
        ];
        for (name, ms) in delays {
            row(name, self.links.iter().map(|link| format!("{:.0} ms", ms(link))).collect())?;
        }
        Ok(())
    }
}
