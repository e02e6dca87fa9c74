//! Many seeded bot matches, each played to its end: who wins, and how.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use crate::bot_match::BotMatch;
use crate::by_player::Groups;
use crate::match_stats::no_events;
use crate::stage::Network;
use crate::stats::ratio;
use crate::summary::{Summary, list_counts};

#[derive(Debug, Serialize)]
pub struct League {
    pub matches: usize,
    /// By hunter in `brawl`, by team in `rounds`.
    pub wins: BTreeMap<String, u64>,
    pub events: BTreeMap<&'static str, u64>,
    /// The share of deaths that were falls which no attacker caused.
    pub unforced_falls: f64,
    /// The share of fights that ended in a kill rather than an escape.
    pub fights_concluded: f64,
    #[serde(flatten)]
    pub groups: Groups,
    pub violations: Vec<String>,
}

/// Plays `bot_match` once with each seed from its own on, using every core. The links move on by one player each time,
/// so that no hunter always has the same.
pub fn play(bot_match: &BotMatch, seeds: u64, progress: &ProgressBar) -> Result<Vec<Summary>> {
    let play_one = |offset: u64| {
        let mut bot_match = bot_match.with_seed(bot_match.config.seed.wrapping_add(offset));
        if let Some(Network { links, .. }) = &mut bot_match.network {
            let turns = offset as usize % links.len();
            links.rotate_left(turns);
        }
        bot_match.run(&ProgressBar::hidden())
    };
    (0..seeds).into_par_iter().map(play_one).inspect(|_| progress.inc(1)).collect()
}

impl League {
    pub fn of(summaries: &[Summary], first_seed: u64) -> Self {
        let (mut wins, mut events, mut violations) = (BTreeMap::new(), no_events(), Vec::new());
        let (mut falls, mut kills, mut escapes) = (0, 0, 0);
        for (offset, summary) in (0..).zip(summaries) {
            let seed = first_seed.wrapping_add(offset);
            summary.events.iter().for_each(|(name, count)| *events.entry(name).or_default() += count);
            violations.extend(summary.violations.iter().map(|violation| format!("seed {seed}: {violation}")));
            let outcomes = summary.outcomes();
            match outcomes.winners.first() {
                Some(winner) => *wins.entry(winner.clone()).or_default() += 1,
                None => violations.push(format!("seed {seed}: no winner after {} ticks", summary.ticks)),
            }
            falls += outcomes.unforced_falls;
            kills += outcomes.fights_ended_in_a_kill;
            escapes += outcomes.fights_ended_in_an_escape;
        }
        Self {
            groups: Groups::of(summaries.iter().flat_map(|summary| &summary.by_player)),
            matches: summaries.len(),
            unforced_falls: ratio(falls as f64, events["death"] as f64),
            fights_concluded: ratio(kills as f64, (kills + escapes) as f64),
            wins,
            events,
            violations,
        }
    }
}

impl Display for League {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "matches         {}", self.matches)?;
        writeln!(out, "wins            {}", list_counts(&self.wins))?;
        writeln!(out, "unforced falls  {:.1}% of deaths", self.unforced_falls * 100.0)?;
        writeln!(out, "fights          {:.1}% ended in a kill", self.fights_concluded * 100.0)?;
        write!(out, "{}", self.groups)?;
        writeln!(out, "events          {}", list_counts(&self.events))?;
        write!(out, "violations      {}", self.violations.len())
    }
}
