//! Two tunings over the same seeds: what changed, by how much, and how surely.

mod comparison;
mod limits;
mod page;

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use swoop_bots::Routes;
use swoop_server::Config;

pub use self::comparison::{Comparison, Metric};
pub use self::limits::Limits;
use crate::by_player::Groups;
use crate::metrics::{Measure, Sample};
use crate::stage::Network;
use crate::stats::Estimate;

pub struct ComparePlan {
    pub names: [String; 2],
    pub configs: [Config; 2],
    pub players: usize,
    pub network: Network,
    pub seeds: u64,
}

impl ComparePlan {
    /// How many matches `run` plays.
    pub fn matches(&self) -> u64 {
        4 * self.seeds
    }

    pub fn metric_names(&self) -> Vec<String> {
        Measure::all(&self.configs).into_iter().map(|measure| measure.name).collect()
    }

    pub fn run(&self, progress: &ProgressBar) -> Result<Comparison> {
        let routes = self.configs.each_ref().map(|config| Arc::new(Routes::survey(&config.rules)));
        let play = |side: usize| {
            let config = Config { routes: Some(Arc::clone(&routes[side])), ..self.configs[side].clone() };
            Sample::play(config, self.players, &self.network, false, self.seeds, progress)
        };
        let samples = [play(0)?, play(1)?];
        let metric = |measure: Measure| {
            let [a, b] = samples.each_ref().map(|samples| measure.values(samples));
            let (difference, Measure { name, unit, .. }) = (Estimate::of_differences(&a, &b), measure);
            Metric {
                name,
                unit,
                a: Estimate::of(&a),
                b: Estimate::of(&b),
                difference,
                significant: difference.excludes_zero(),
            }
        };
        let [groups_a, groups_b] = samples
            .each_ref()
            .map(|samples| Groups::of(samples.iter().flat_map(|sample| &sample.networked().by_player)));
        Ok(Comparison {
            a: self.names[0].clone(),
            b: self.names[1].clone(),
            seeds: self.seeds,
            metrics: Measure::all(&self.configs).into_iter().map(metric).collect(),
            groups_a,
            groups_b,
            lost_routes: routes[0].lost_in(&routes[1], &self.configs[0].rules.tuning, &self.configs[1].rules.tuning),
            failures: self
                .names
                .iter()
                .zip(&samples)
                .flat_map(|(name, samples)| Sample::violations(samples, name))
                .collect(),
        })
    }
}
