//! A sweep as a page.

use anyhow::Result;
use itertools::Itertools;
use maud::{Markup, html};

use super::{Sweep, label};
use crate::page::{figure, findings, page, problems, table};
use crate::plot::{Chart, Series};
use crate::stats::Estimate;

impl Sweep {
    pub fn html(&self) -> Result<String> {
        let rows = self.cells.iter().map(|cell| {
            [label(&self.axes, &cell.places)]
                .into_iter()
                .chain(self.metrics.iter().map(|(name, _)| cell.metrics[name].to_string()))
        });
        Ok(page(
            "A sweep",
            &html! {
                (findings(&self.findings))
                p.note { "Every cell plays the same " (self.seeds) " seeds. Each bar is a 95% interval. A finding needs more than bars that lie apart: "
                    "it must hold seed by seed, and allow for how many values and metrics were compared." }
                @for (number, axis) in self.axes.iter().enumerate().filter(|(_, axis)| axis.values.len() > 1) {
                    h2 { "By " (axis.key) }
                    @if self.cells.len() > axis.values.len() { p.note { "Each point is the mean over the other axes." } }
                    div.figures { @for metric in 0..self.metrics.len() { (self.plot(metric, number)?) } }
                }
                h2 { "Every cell" }
                (table([""].into_iter().chain(self.metrics.iter().map(|(name, _)| name.as_str())), rows))
                (problems("Violations", &self.violations))
            },
        ))
    }

    /// Values that are not numbers are counted along the axis, and named under it.
    fn plot(&self, metric: usize, number: usize) -> Result<Markup> {
        let (axis, (name, unit)) = (&self.axes[number], &self.metrics[metric]);
        let numbers: Option<Vec<f32>> = axis.values.iter().map(|value| value.clone().try_into().ok()).collect();
        let names = (0..axis.values.len()).map(|place| format!("{}: {}", place + 1, axis.text(place))).join(", ");
        let caption = if numbers.is_some() { name.clone() } else { format!("{name}. {names}") };
        let along = numbers.unwrap_or_else(|| (1..=axis.values.len()).map(|place| place as f32).collect());
        let estimates =
            along.into_iter().enumerate().map(|(place, x)| (x, Estimate::of(&self.by_seed(metric, number, place))));
        let estimates = estimates.sorted_by(|a, b| a.0.total_cmp(&b.0)).collect_vec();
        let line = Series {
            intervals: estimates
                .iter()
                .map(|(x, estimate)| (*x, [estimate.low as f32, estimate.high as f32]))
                .collect(),
            ..Series::new("", estimates.iter().map(|(x, estimate)| (*x, estimate.mean as f32)))
        };
        figure(&Chart { axes: [&axis.key, unit], lines: vec![line] }, &caption)
    }
}
