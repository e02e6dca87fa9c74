//! Two tunings over the same seeds: what changed, by how much, and how surely.

mod comparison;
mod limits;
mod page;

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use swoop_bots::Routes;
use swoop_net::link::LinkSpec;
use swoop_server::Config;
use swoop_shared::game::MatchMode;
use swoop_shared::time::TICK_HZ;

pub use self::comparison::{Comparison, Metric};
pub use self::limits::Limits;
use crate::bot_match::BotMatch;
use crate::league;
use crate::stats::{Estimate, ratio};
use crate::summary::Summary;

/// Corrections are counted over a match this long.
const NETWORKED_SECONDS: u32 = 30;

pub struct ComparePlan {
    pub names: [String; 2],
    pub configs: [Config; 2],
    pub players: usize,
    pub link: LinkSpec,
    pub seeds: u64,
}

/// One seed's matches under one tuning: one to its end on the bare simulation, and a short one through the netcode.
struct Sample {
    whole: Summary,
    networked: Summary,
}

type Measure = (String, &'static str, Box<dyn Fn(&Sample) -> f64>);

impl ComparePlan {
    /// How many matches `run` plays.
    pub fn matches(&self) -> u64 {
        4 * self.seeds
    }

    pub fn metric_names(&self) -> Vec<String> {
        self.measures().into_iter().map(|(name, ..)| name).collect()
    }

    pub fn run(&self, progress: &ProgressBar) -> Result<Comparison> {
        let [a, b] = self.configs.each_ref().map(|config| Arc::new(Routes::survey(&config.rules)));
        let samples = [self.sample(0, &a, progress)?, self.sample(1, &b, progress)?];
        let metric = |(name, unit, measure): Measure| {
            let [a, b] = samples.each_ref().map(|samples| samples.iter().map(&measure).collect::<Vec<f64>>());
            let difference = Estimate::of_differences(&a, &b);
            Metric {
                name,
                unit,
                a: Estimate::of(&a),
                b: Estimate::of(&b),
                difference,
                significant: difference.excludes_zero(),
            }
        };
        let violations = self.names.iter().zip(&samples).flat_map(|(name, samples)| {
            let each = samples.iter().enumerate().flat_map(|(seed, sample)| {
                sample
                    .whole
                    .violations
                    .iter()
                    .chain(&sample.networked.violations)
                    .map(move |violation| (seed, violation))
            });
            each.map(move |(seed, violation)| format!("{name}, seed {seed}: {violation}"))
        });
        Ok(Comparison {
            a: self.names[0].clone(),
            b: self.names[1].clone(),
            seeds: self.seeds,
            metrics: self.measures().into_iter().map(metric).collect(),
            lost_routes: a.lost_in(&b, &self.configs[0].rules.tuning, &self.configs[1].rules.tuning),
            failures: violations.collect(),
        })
    }

    fn sample(&self, side: usize, routes: &Arc<Routes>, progress: &ProgressBar) -> Result<Vec<Sample>> {
        let config = Config { routes: Some(Arc::clone(routes)), ..self.configs[side].clone() };
        let whole = league::play(&BotMatch::to_the_end(config.clone(), self.players, None), self.seeds, progress)?;
        let networked = league::play(
            &BotMatch::new(config, self.players, Some(self.link.clone().into()), NETWORKED_SECONDS * TICK_HZ),
            self.seeds,
            progress,
        )?;
        Ok(whole.into_iter().zip(networked).map(|(whole, networked)| Sample { whole, networked }).collect())
    }

    fn measures(&self) -> Vec<Measure> {
        let player_minutes = self.players as f64 * f64::from(NETWORKED_SECONDS) / 60.0;
        let measure = |name: &str, unit: &'static str, read: Box<dyn Fn(&Sample) -> f64>| (name.to_owned(), unit, read);
        let mut measures = vec![
            measure("time_to_kill", "s", Box::new(|sample| sample.whole.outcomes().time_to_kill())),
            measure("fights_concluded", "share", Box::new(|sample| sample.whole.outcomes().fights_concluded())),
            measure("speed_lost", "share", Box::new(|sample| sample.whole.outcomes().speed_lost)),
            measure(
                "corrections",
                "a player a minute",
                Box::new(move |sample| ratio(sample.networked.corrections.count as f64, player_minutes)),
            ),
        ];
        let mut winners: Vec<String> = match self.configs[0].mode {
            MatchMode::Rounds => vec!["team 0".to_owned(), "team 1".to_owned()],
            _ => self
                .configs
                .iter()
                .flat_map(|config| {
                    config.rules.tuning.playable().map(|kit| config.rules.tuning.hunter.name(kit).to_owned())
                })
                .collect(),
        };
        winners.sort();
        winners.dedup();
        for winner in winners {
            let name = format!("win_rate_{}", winner.replace(' ', "_"));
            measures.push(measure(
                &name,
                "share",
                Box::new(move |sample| f64::from(sample.whole.outcomes().winners.contains(&winner))),
            ));
        }
        measures
    }
}
