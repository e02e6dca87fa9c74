//! Snapshots and input packets, each a packet of its own inside the encrypted connection.
//!
//! They go past lightyear's channels. Each acknowledges what it needs by itself, so the channels' header and their
//! record of every packet would add a sixth to the upload, and much of a tick's time, for nothing.

use std::time::Duration;

use bevy::prelude::*;
use lightyear::link::RecvPayload;
use lightyear::prelude::{Link, PingManager};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use swoop_shared::time::Tick;

use crate::packet::USUAL_PACKET_BYTES;
use crate::ping::{Ping, RoundTrip};

/// A datagram's first byte. No packet of lightyear's channels begins with it.
const MARK: u8 = 0xff;

#[derive(Serialize, Deserialize)]
struct Datagram<T> {
    mark: u8,
    tick: Tick,
    ping: Option<Ping>,
    body: T,
}

/// Every link has one. Each `now` is the app's real time.
#[derive(Component, Default)]
pub struct Datagrams {
    /// This frame's, as the screen let them in.
    pub(super) inbox: Vec<RecvPayload>,
    pub round_trip: RoundTrip,
}

pub(super) fn is_datagram(packet: &[u8]) -> bool {
    packet.first() == Some(&MARK)
}

impl Datagrams {
    /// `tick` is the sender's.
    pub fn send(&mut self, link: &mut Link, now: Duration, tick: Tick, body: &impl Serialize) {
        let datagram = Datagram { mark: MARK, tick, ping: self.round_trip.ping(now), body };
        let bytes = postcard::to_extend(&datagram, Vec::with_capacity(USUAL_PACKET_BYTES)).expect("it is plain data");
        link.send.push(bytes.into());
    }

    /// Those that can be read, each with its sender's tick.
    pub fn receive<T: DeserializeOwned>(&mut self, now: Duration) -> impl Iterator<Item = (Tick, T)> {
        let Self { inbox, round_trip } = self;
        inbox.drain(..).filter_map(move |packet| {
            let Datagram { tick, ping, body, .. } = postcard::from_bytes(&packet).ok()?;
            ping.into_iter().for_each(|ping| round_trip.hear(ping, now));
            Some((tick, body))
        })
    }
}

/// Replaces lightyear's estimate of the round trip with ours.
pub(crate) fn tell_lightyear(mut links: Query<(&Datagrams, &mut PingManager, &mut Link)>) {
    for (datagrams, mut pings, mut link) in &mut links {
        let stats = datagrams.round_trip.stats();
        (link.stats.rtt, link.stats.jitter) = (stats.rtt, stats.jitter);
        pings.rtt_estimator_ewma.final_stats = stats;
    }
}
