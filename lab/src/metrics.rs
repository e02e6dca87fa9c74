//! The metrics by which tunings are compared, and the matches that they are read from.

use anyhow::Result;
use indicatif::ProgressBar;
use itertools::Itertools;
use swoop_server::Config;
use swoop_shared::game::MatchMode;
use swoop_shared::time::TICK_HZ;

use crate::bot_match::BotMatch;
use crate::league;
use crate::stage::Network;
use crate::stats::ratio;
use crate::summary::Summary;

/// Beside a match without a network, corrections are counted over one this long.
const NETWORKED_SECONDS: u32 = 30;

/// One seed's matches under one tuning.
pub struct Sample {
    /// Played to its end.
    pub whole: Summary,
    /// A short one through the netcode, unless the whole one was.
    short: Option<Summary>,
}

pub struct Measure {
    pub name: String,
    pub unit: &'static str,
    read: Box<dyn Fn(&Sample) -> f64 + Sync>,
}

impl Sample {
    /// One for each seed. Unless `is_whole_networked`, the whole matches are played on the bare simulation, which is quicker.
    pub fn play(
        config: Config,
        players: usize,
        network: &Network,
        is_whole_networked: bool,
        seeds: u64,
        progress: &ProgressBar,
    ) -> Result<Vec<Self>> {
        let whole = BotMatch::to_the_end(config, players, is_whole_networked.then(|| network.clone()));
        let short = BotMatch::new(whole.config.clone(), players, Some(network.clone()), NETWORKED_SECONDS * TICK_HZ);
        let (wholes, shorts) = rayon::join(
            || league::play(&whole, seeds, progress),
            || league::play(&short, if is_whole_networked { 0 } else { seeds }, progress),
        );
        let mut shorts = shorts?.into_iter();
        Ok(wholes?.into_iter().map(|whole| Self { whole, short: shorts.next() }).collect())
    }

    pub fn networked(&self) -> &Summary {
        self.short.as_ref().unwrap_or(&self.whole)
    }

    /// Each begins with `name` and its seed.
    pub fn violations(samples: &[Self], name: &str) -> Vec<String> {
        let of_seed = |(seed, sample): (usize, &Self)| {
            let all = [&sample.whole].into_iter().chain(&sample.short).flat_map(|summary| &summary.violations);
            all.map(|violation| format!("{name}, seed {seed}: {violation}")).collect_vec()
        };
        samples.iter().enumerate().flat_map(of_seed).collect()
    }
}

impl Measure {
    /// With a win rate for whoever can win under any of the configs.
    pub fn all(configs: &[Config]) -> Vec<Self> {
        let plain = |name: &str, unit: &'static str, read: fn(&Sample) -> f64| Self {
            name: name.to_owned(),
            unit,
            read: Box::new(read),
        };
        let winners = |config: &Config| match config.mode {
            MatchMode::Rounds => vec!["team 0".to_owned(), "team 1".to_owned()],
            _ => config.rules.tuning.playable().map(|kit| config.rules.tuning.hunter.name(kit).to_owned()).collect(),
        };
        let win_rate = |winner: String| Self {
            name: format!("win_rate_{}", winner.replace(' ', "_")),
            unit: "share",
            read: Box::new(move |sample| f64::from(sample.whole.outcomes().winners.contains(&winner))),
        };
        let of_every_match = [
            plain("time_to_kill", "s", |sample| sample.whole.outcomes().time_to_kill()),
            plain("fights_concluded", "share", |sample| sample.whole.outcomes().fights_concluded()),
            plain("speed_lost", "share", |sample| sample.whole.outcomes().speed_lost),
            plain("corrections", "a player a minute", |sample| {
                let Summary { corrections, players, ticks, .. } = sample.networked();
                ratio(corrections.count as f64, *players as f64 * f64::from(*ticks) / f64::from(60 * TICK_HZ))
            }),
        ];
        of_every_match.into_iter().chain(configs.iter().flat_map(winners).sorted().dedup().map(win_rate)).collect()
    }

    /// Its value on each seed.
    pub fn values(&self, samples: &[Sample]) -> Vec<f64> {
        samples.iter().map(&self.read).collect()
    }
}
