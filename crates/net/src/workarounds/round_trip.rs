//! Each end measures the round trip for itself, on the app's own clock.
//!
//! Lightyear times its pings by the wall clock, which is wrong in virtual time. This measurement replaces its
//! estimate on both ends, so that one path serves real and virtual time.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use lightyear::prelude::{Link, PingManager};
use lightyear_sync::ping::estimator::FinalStats;
use lightyear_sync::ping::plugin::PingSystems;
use serde::{Deserialize, Serialize};

const INTERVAL: Duration = Duration::from_millis(100);
const SAMPLES: usize = 30;
/// Assumed until there is a sample. With too short a round trip, lightyear resends without end.
const FIRST_GUESS: Duration = Duration::from_millis(250);

/// Rides on a snapshot or an input packet. Times are milliseconds on the sender's clock, wrapping.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ping {
    sent: u16,
    /// The last ping received, moved on by the time that it waited for this one.
    echo: Option<u16>,
}

/// Every link has one. Each `now` is the app's real time.
#[derive(Component, Default)]
pub struct RoundTrip {
    next_ping: Duration,
    /// The other end's clock less this one's, as the last ping had it.
    received: Option<u16>,
    samples: VecDeque<u16>,
    stats: Option<FinalStats>,
}

impl RoundTrip {
    pub fn get(&self) -> Option<Duration> {
        self.stats.as_ref().map(|stats| stats.rtt)
    }

    fn stats(&self) -> FinalStats {
        self.stats.clone().unwrap_or(FinalStats { rtt: FIRST_GUESS, jitter: Duration::ZERO })
    }

    /// The ping to send, if one is due.
    pub fn ping(&mut self, now: Duration) -> Option<Ping> {
        (now >= self.next_ping).then(|| {
            self.next_ping = now + INTERVAL;
            let sent = now.as_millis() as u16;
            Ping { sent, echo: self.received.take().map(|offset| sent.wrapping_add(offset)) }
        })
    }

    pub fn hear(&mut self, ping: Option<&Ping>, now: Duration) {
        let Some(ping) = ping else { return };
        let now = now.as_millis() as u16;
        self.received = Some(ping.sent.wrapping_sub(now));
        if let Some(echo) = ping.echo {
            // Whole milliseconds on two clocks can round a short trip below zero.
            self.add(now.wrapping_sub(echo).cast_signed().max(0).cast_unsigned());
        }
    }

    /// Leaves out the fastest and slowest tenths, so that a stall's pings count for nothing.
    fn add(&mut self, sample: u16) {
        self.samples.push_front(sample);
        self.samples.truncate(SAMPLES);
        let mut sorted = Vec::from(self.samples.clone());
        sorted.sort_unstable();
        let trim = (sorted.len() + 7) / 10;
        let kept = &sorted[trim..sorted.len() - trim];
        let total = Duration::from_millis(kept.iter().map(|sample| u64::from(*sample)).sum());
        let spread = Duration::from_millis((kept[kept.len() - 1] - kept[0]).into());
        self.stats = Some(FinalStats { rtt: total / kept.len() as u32, jitter: spread / 2 });
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_required_components::<Link, RoundTrip>()
        .add_systems(PreUpdate, tell_lightyear.after(PingSystems::Receive));
}

fn tell_lightyear(mut links: Query<(&RoundTrip, &mut PingManager, &mut Link)>) {
    for (round_trip, mut pings, mut link) in &mut links {
        let stats = round_trip.stats();
        link.stats.rtt = stats.rtt;
        link.stats.jitter = stats.jitter;
        pings.rtt_estimator_ewma.final_stats = stats;
    }
}
