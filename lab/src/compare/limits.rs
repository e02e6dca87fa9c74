//! The limits that make a comparison fail CI.

use std::collections::BTreeMap;

use serde::Deserialize;
use swoop_shared::file::{FileError, Flaw, Source, find_name, require};

use super::comparison::{Comparison, Metric};

#[derive(Debug, Default)]
pub struct Limits {
    /// The most routes that may be lost.
    lost_routes: Option<usize>,
    /// By the metric's place in the comparison.
    metrics: Vec<(usize, Limit)>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Limit {
    /// Bounds on B's mean.
    min: Option<f64>,
    max: Option<f64>,
    /// The largest significant difference from A, up or down.
    change: Option<f64>,
}

impl Limits {
    pub fn read(source: &Source, metrics: &[String]) -> Result<Self, FileError> {
        let mut root = source.table()?;
        let lost_routes = root.get_mut().remove("lost_routes").map(|value| source.decode_value(value)).transpose()?;
        let check = |(name, limit): (String, Limit)| {
            let index =
                find_name(&name, metrics.iter().map(String::as_str)).map_err(|message| Flaw::at([&name], message))?;
            let bounds = [limit.min, limit.max, limit.change];
            let sound = bounds.iter().any(Option::is_some) && bounds.iter().flatten().all(|bound| *bound >= 0.0);
            require(sound, &name, "needs a `min`, a `max` or a `change`, each a number from 0 up")?;
            Ok((index, limit))
        };
        let metrics =
            source.decode::<BTreeMap<String, Limit>>(root)?.into_iter().map(check).collect::<Result<_, Flaw>>();
        Ok(Self { lost_routes, metrics: metrics.map_err(|flaw| source.locate(flaw))? })
    }

    pub fn broken_by(&self, comparison: &Comparison) -> Vec<String> {
        let mut broken = Vec::new();
        for (index, limit) in &self.metrics {
            let Metric { name, b, difference, significant, .. } = &comparison.metrics[*index];
            broken.extend(
                limit.min.filter(|min| b.mean < *min).map(|min| format!("{name} is {b}, under its limit of {min}")),
            );
            broken.extend(
                limit.max.filter(|max| b.mean > *max).map(|max| format!("{name} is {b}, over its limit of {max}")),
            );
            let change = limit.change.filter(|change| *significant && difference.mean.abs() > *change);
            broken.extend(
                change.map(|change| format!("{name} changed by {difference}, more than its limit of {change}")),
            );
        }
        let lost = comparison.lost_routes.len();
        broken.extend(
            self.lost_routes
                .filter(|most| lost > *most)
                .map(|most| format!("{lost} routes are lost, over the limit of {most}")),
        );
        broken
    }
}
