//! Each end measures the round trip for itself, on the app's own clock.
//!
//! Lightyear times its pings by the wall clock, which is wrong in virtual time. This measurement replaces its
//! estimate on both ends, so that one path serves real and virtual time.

use std::collections::VecDeque;
use std::time::Duration;

use bevy::prelude::*;
use lightyear::prelude::*;
use lightyear_sync::ping::estimator::FinalStats;
use lightyear_sync::ping::plugin::PingSystems;
use serde::{Deserialize, Serialize};

use super::protocol::Unreliable;

const INTERVAL: Duration = Duration::from_millis(100);
const SAMPLES: usize = 30;
/// Assumed until there is a sample. With too short a round trip, lightyear resends without end.
const FIRST_GUESS: Duration = Duration::from_millis(250);

/// Times are milliseconds on the sender's clock, wrapping.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Beat {
    sent: u16,
    /// The last beat received, moved on by the time that it waited for this one.
    echo: Option<u16>,
}

/// Put it on a link to measure it.
#[derive(Component, Default)]
pub struct RoundTrip {
    /// Whether this frame sends nothing else, so that a beat would cost a packet of its own.
    pub quiet: bool,
    next_beat: Duration,
    /// The other end's clock less this one's, as the last beat had it.
    heard: Option<u16>,
    samples: VecDeque<u16>,
    stats: Option<FinalStats>,
}

impl RoundTrip {
    pub fn get(&self) -> Option<Duration> {
        self.stats.as_ref().map(|stats| stats.rtt)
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

pub(super) fn plugin(app: &mut App) {
    app.register_message::<Beat>().add_direction(NetworkDirection::Bidirectional);
    app.add_systems(PreUpdate, measure.after(PingSystems::Receive));
    app.add_systems(PostUpdate, beat.before(MessageSystems::Send));
}

fn measure(
    time: Res<Time<Real>>,
    mut links: Query<
        (&mut RoundTrip, Option<&mut MessageReceiver<Beat>>, &mut PingManager, &mut Link),
        With<Connected>,
    >,
) {
    let now = time.elapsed().as_millis() as u16;
    for (mut trip, mut receiver, mut pings, mut link) in &mut links {
        for beat in receiver.iter_mut().flat_map(|receiver| receiver.receive()) {
            trip.heard = Some(beat.sent.wrapping_sub(now));
            if let Some(echo) = beat.echo {
                // Whole milliseconds on two clocks can round a short trip below zero.
                trip.add(now.wrapping_sub(echo).cast_signed().max(0).cast_unsigned());
            }
        }
        let stats = trip.stats.clone().unwrap_or(FinalStats { rtt: FIRST_GUESS, jitter: Duration::ZERO });
        (link.stats.rtt, link.stats.jitter) = (stats.rtt, stats.jitter);
        pings.rtt_estimator_ewma.final_stats = stats;
    }
}

fn beat(time: Res<Time<Real>>, mut links: Query<(&mut RoundTrip, &mut MessageSender<Beat>), With<Connected>>) {
    let now = time.elapsed().as_millis() as u16;
    for (mut trip, mut sender) in links.iter_mut().filter(|(trip, _)| !trip.quiet && time.elapsed() >= trip.next_beat) {
        trip.next_beat = time.elapsed() + INTERVAL;
        sender.send::<Unreliable>(Beat { sent: now, echo: trip.heard.take().map(|offset| now.wrapping_add(offset)) });
    }
}
