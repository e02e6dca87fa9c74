//! What a comparison has found.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::by_player::Groups;
use crate::stats::Estimate;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub seeds: u64,
    pub metrics: Vec<Metric>,
    /// Of the matches through the netcode.
    pub groups_a: Groups,
    pub groups_b: Groups,
    /// The crossings that a hunter can make under A and not under B.
    pub lost_routes: Vec<String>,
    /// What breaks the limits, and the invariants that a match broke.
    pub failures: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Metric {
    pub name: String,
    pub unit: &'static str,
    pub a: Estimate,
    pub b: Estimate,
    /// B less A, seed by seed.
    pub difference: Estimate,
    /// Whether the difference's interval leaves out zero.
    pub significant: bool,
}

impl Comparison {
    pub fn verdict(&self) -> String {
        let changed: Vec<&str> =
            self.metrics.iter().filter(|metric| metric.significant).map(|metric| metric.name.as_str()).collect();
        let seeds = self.seeds;
        if changed.is_empty() {
            format!("No difference found over {seeds} seeds.")
        } else {
            format!("Over {seeds} seeds, these differ: {}.", changed.join(", "))
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "A: {}\nB: {}\n\n{:<20} {:>18} {:>18} {:>18}  (± 95%)", self.a, self.b, "", "A", "B", "B - A")?;
        for Metric { name, a, b, difference, significant, .. } in &self.metrics {
            let [a, b, difference] = [a, b, difference].map(ToString::to_string);
            writeln!(out, "{name:<20} {a:>18} {b:>18} {difference:>18}{}", if *significant { "  *" } else { "" })?;
        }
        write!(out, "\nUnder A\n{}\nUnder B\n{}\n{}", self.groups_a, self.groups_b, self.verdict())?;
        self.lost_routes.iter().try_for_each(|route| write!(out, "\nUnder B, {route}."))
    }
}
