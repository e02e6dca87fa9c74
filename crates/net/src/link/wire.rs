//! Delays and loses packets as a link says, from a seed. It serves virtual time and real sockets alike.

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_shared::time::TICK;

use super::spec::LinkSpec;
use crate::packet::Toward;

/// A wire holds no more packets than this, however fast they come or however seldom they are collected.
const MAX_IN_FLIGHT: usize = 4096;

/// One direction of a link. Times count from any fixed moment.
pub struct Wire {
    pub spec: LinkSpec,
    /// While it is cut, it loses everything.
    pub cut: bool,
    rng: Pcg32,
    in_burst: bool,
    toward: Toward,
    /// Where a recorded link starts. Both directions have the same.
    start: usize,
    /// In the order of arrival.
    in_flight: VecDeque<(Duration, Bytes)>,
}

impl Wire {
    /// The wires toward the server and toward the client.
    pub fn pair(spec: &LinkSpec, seed: u64) -> [Self; 2] {
        let mut seeds = Pcg32::seed_from_u64(seed);
        let start = seeds.random::<u32>() as usize;
        [Toward::Server, Toward::Client].map(|toward| Self {
            spec: spec.clone(),
            cut: false,
            rng: Pcg32::from_rng(&mut seeds),
            toward,
            start,
            in_burst: false,
            in_flight: VecDeque::new(),
        })
    }

    pub fn send(&mut self, packet: Bytes, now: Duration) {
        let delay = match &self.spec.log {
            Some(log) => log.delay(self.start + now.div_duration_f64(TICK).round() as usize, self.toward),
            None => self.modelled_delay(),
        };
        if let Some(delay) = delay.filter(|_| !self.cut && self.in_flight.len() < MAX_IN_FLIGHT) {
            let due = now + Duration::from_secs_f64(delay / 1000.0);
            self.in_flight.insert(self.in_flight.partition_point(|(other, _)| *other <= due), (due, packet));
        }
    }

    /// In milliseconds, or `None` for a packet that is lost.
    fn modelled_delay(&mut self) -> Option<f64> {
        let LinkSpec { rtt, jitter, loss, burst, .. } = self.spec;
        // Gilbert's two-state chain, with the odds that give the asked share of loss and length of burst.
        let odds = if self.in_burst { 1.0 - 1.0 / burst } else { loss / (100.0 - loss) / burst };
        self.in_burst = self.rng.random::<f64>() < odds;
        let delay = (rtt / 2.0 + jitter * self.rng.random_range(-1.0..=1.0)).max(0.0);
        (!self.in_burst).then_some(delay)
    }

    /// The next packet that has arrived by `now`.
    pub fn receive(&mut self, now: Duration) -> Option<Bytes> {
        self.in_flight.pop_front_if(|(due, _)| *due <= now).map(|(_, packet)| packet)
    }

    pub fn in_flight(&self) -> impl Iterator<Item = &Bytes> {
        self.in_flight.iter().map(|(_, packet)| packet)
    }

    pub fn next_arrival(&self) -> Option<Duration> {
        self.in_flight.front().map(|(due, _)| *due)
    }
}
