//! What one player did in the replays, and how its link behaved.

use std::collections::BTreeMap;

use serde::Serialize;
use swoop_replay::LinkSample;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK;

use crate::by_player::{Figures, NO_LINK, PlayerFigures};
use crate::stats::mean;

/// The link of one who played over a real network.
const REAL_LINK: &str = "network";

#[derive(Serialize)]
pub struct Player {
    pub name: String,
    /// Its `hunter` is the one that it played longest.
    #[serde(flatten)]
    pub figures: PlayerFigures,
    pub events: BTreeMap<&'static str, u64>,
    /// How often it struck with each.
    pub attacks: BTreeMap<String, u64>,
    pub seconds_waited_for: f64,
    /// By the second, counted through all the replays.
    #[serde(skip)]
    pub(super) link: BTreeMap<u64, LinkSecond>,
    /// The ticks as each hunter.
    #[serde(skip)]
    hunters: BTreeMap<String, u64>,
}

#[derive(Default)]
pub(super) struct LinkSecond {
    pub rtt_ms: u16,
    pub corrections: u32,
}

impl Player {
    pub const FIRST_HEADING: &str = "player";

    pub(super) fn new(player: usize, name: &str) -> Self {
        let figures =
            PlayerFigures { player, hunter: String::new(), link: NO_LINK.to_owned(), figures: Figures::default() };
        let (events, attacks, link, hunters) = Default::default();
        Self { name: name.to_owned(), figures, events, attacks, seconds_waited_for: 0.0, link, hunters }
    }

    pub(super) fn count_tick(&mut self, pose: &Pose, rules: &Rules) {
        let hunter = rules.tuning.hunter.get(pose.kit).map_or("", |_| rules.tuning.hunter.name(pose.kit));
        match self.hunters.get_mut(hunter) {
            Some(ticks) => *ticks += 1,
            None => drop(self.hunters.insert(hunter.to_owned(), 1)),
        }
        if pose.marks.intersects(Marks::ANY_SLOW) {
            self.figures.figures.seconds_slowed += TICK.as_secs_f64();
        }
    }

    pub(super) fn count(&mut self, me: PlayerId, subject: PlayerId, event: Event, rules: &Rules) {
        self.figures.figures.count(me, subject, event);
        if me != subject {
            return;
        }
        *self.events.entry(event.name()).or_default() += 1;
        if let Event::Strike(strike) = event
            && rules.tuning.attack.get(strike.attack).is_some()
        {
            *self.attacks.entry(rules.tuning.attack.name(strike.attack).to_owned()).or_default() += 1;
        }
    }

    pub(super) fn note_link(&mut self, sample: &LinkSample, second: u64) {
        self.figures.link = if sample.name.is_empty() { REAL_LINK } else { &sample.name }.to_owned();
        self.figures.figures.corrections += u64::from(sample.corrections);
        self.seconds_waited_for += f64::from(sample.is_waited_for) * TICK.as_secs_f64();
        let second = self.link.entry(second).or_default();
        *second = LinkSecond { rtt_ms: sample.rtt_ms, corrections: second.corrections + u32::from(sample.corrections) };
    }

    pub(super) fn finish(&mut self) {
        self.figures.figures.rtt_ms = mean(self.link.values().map(|second| second.rtt_ms.into()));
        self.figures.hunter =
            self.hunters.iter().max_by_key(|(_, ticks)| **ticks).map_or(String::new(), |(name, _)| name.clone());
    }

    /// The headings, and a row for each player.
    pub fn rows(players: &[Self]) -> Vec<Vec<String>> {
        let heads = [
            Self::FIRST_HEADING,
            "name",
            "hunter",
            "link",
            "rtt_ms",
            "kills",
            "deaths",
            "damage",
            "strikes",
            "hits",
            "seconds_slowed",
            "corrections",
        ];
        let row = |player: &Self| {
            let json = serde_json::to_value(player).unwrap_or_default();
            heads.map(|head| json[head].as_str().map_or_else(|| json[head].to_string(), str::to_owned)).into()
        };
        [heads.map(str::to_owned).into()].into_iter().chain(players.iter().map(row)).collect()
    }
}
