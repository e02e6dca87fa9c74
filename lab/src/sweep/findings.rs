//! Which axes of a sweep move which metrics.

use itertools::Itertools;

use super::Sweep;
use crate::stats::{Estimate, mean};

impl Sweep {
    /// Many values are compared, so the intervals are widened until chance alone finds anything in one sweep of twenty.
    pub(super) fn find(&self) -> Vec<String> {
        let pairs: usize = self.axes.iter().map(|axis| axis.values.len() * (axis.values.len() - 1) / 2).sum();
        let mut findings = Vec::new();
        for (number, axis) in self.axes.iter().enumerate().filter(|(_, axis)| axis.values.len() > 1) {
            let before = findings.len();
            for (metric, (name, unit)) in self.metrics.iter().enumerate() {
                let levels: Vec<Vec<f64>> =
                    (0..axis.values.len()).map(|place| self.by_seed(metric, number, place)).collect();
                let change = |(a, b): (usize, usize)| {
                    let differences: Vec<f64> = levels[a].iter().zip(&levels[b]).map(|(a, b)| b - a).collect();
                    Some((a, b, Estimate::one_of(&differences, pairs * self.metrics.len())))
                        .filter(|(.., change)| change.excludes_zero())
                };
                let changes = (0..levels.len()).tuple_combinations().filter_map(change);
                if let Some((a, b, change)) = changes.max_by(|a, b| a.2.mean.abs().total_cmp(&b.2.mean.abs())) {
                    let ([from, to], verb) = (
                        [a, b].map(|place| mean(levels[place].iter().copied())),
                        if change.mean > 0.0 { "rises" } else { "falls" },
                    );
                    findings.push(format!(
                        "{name} {verb} from {from:.2} to {to:.2} ({unit}) as {} goes from {} to {}.",
                        axis.key,
                        axis.text(a),
                        axis.text(b)
                    ));
                }
            }
            if findings.len() == before {
                findings.push(format!("No effect of {} was found over {} seeds.", axis.key, self.seeds));
            }
        }
        findings
    }

    /// A metric on each seed, as the mean over the cells that have this place on this axis.
    pub(super) fn by_seed(&self, metric: usize, axis: usize, place: usize) -> Vec<f64> {
        let cells = || self.cells.iter().filter(|cell| cell.places[axis] == place);
        (0..self.seeds as usize).map(|seed| mean(cells().map(|cell| cell.values[metric][seed]))).collect()
    }
}
