//! How each player fared, and the same summed by hunter or by link.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Hunter;
use swoop_shared::time::TICK;

#[derive(Debug, Clone, Serialize)]
pub struct PlayerFigures {
    pub player: usize,
    pub hunter: String,
    /// `none` for one who plays straight on the simulation.
    pub link: String,
    #[serde(flatten)]
    pub figures: Figures,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub rtt_ms: f64,
    pub kills: u64,
    pub deaths: u64,
    /// Dealt.
    pub damage: f64,
    /// Shots and blows, and how many hunters they hit.
    pub strikes: u64,
    pub hits: u64,
    /// By others' hits.
    pub seconds_slowed: f64,
    pub corrections: u64,
}

/// The round trip is their mean, and the rest are sums.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Group {
    /// Counted once for each match.
    pub players: u64,
    #[serde(flatten)]
    pub figures: Figures,
}

impl Figures {
    /// Takes in what happened to `subject`, as far as it concerns `me`.
    pub fn count(&mut self, me: PlayerId, subject: PlayerId, event: Event) {
        match event {
            Event::Death { .. } if subject == me => self.deaths += 1,
            Event::Death { by } if by == Some(me) => self.kills += 1,
            Event::Strike(_) if subject == me => self.strikes += 1,
            Event::Hit { by, amount } if by == Some(me) => {
                self.hits += 1;
                self.damage += f64::from(amount);
            }
            _ => {}
        }
    }

    pub fn count_tick(&mut self, hunter: &Hunter) {
        if hunter.slows.is_from_a_hit() {
            self.seconds_slowed += TICK.as_secs_f64();
        }
    }
}

pub fn grouped<'a>(
    players: impl Iterator<Item = &'a PlayerFigures>,
    key: impl Fn(&PlayerFigures) -> &String,
) -> BTreeMap<String, Group> {
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for player in players {
        let Group { players, figures: sum } = groups.entry(key(player).clone()).or_default();
        let Figures { rtt_ms, kills, deaths, damage, strikes, hits, seconds_slowed, corrections } = player.figures;
        *players += 1;
        sum.rtt_ms += (rtt_ms - sum.rtt_ms) / *players as f64;
        sum.kills += kills;
        sum.deaths += deaths;
        sum.damage += damage;
        sum.strikes += strikes;
        sum.hits += hits;
        sum.seconds_slowed += seconds_slowed;
        sum.corrections += corrections;
    }
    groups
}

impl Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rtt_ms, kills, deaths, damage, strikes, hits, seconds_slowed, corrections } = self;
        write!(
            out,
            "{rtt_ms:.0} ms, {kills} kills, {deaths} deaths, {damage:.0} damage, {hits} hits of {strikes} strikes, "
        )?;
        write!(out, "slowed {seconds_slowed:.1} s, {corrections} corrections")
    }
}
