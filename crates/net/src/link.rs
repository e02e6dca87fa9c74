//! The seeded link model: delay, jitter and bursts of loss. One model serves virtual time and real sockets.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use bytes::Bytes;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

/// Delay, jitter and loss follow Unity's published network presets. The bursts are ours.
pub const PRESETS: [(&str, LinkSpec); 7] = [
    ("perfect", LinkSpec::PERFECT),
    ("cable", LinkSpec { rtt: 50.0, jitter: 5.0, loss: 0.0, burst: 1.0 }),
    ("wifi", LinkSpec { rtt: 64.0, jitter: 12.0, loss: 2.0, burst: 3.0 }),
    ("regional", LinkSpec { rtt: 132.0, jitter: 11.0, loss: 3.0, burst: 1.0 }),
    ("mobile", LinkSpec { rtt: 200.0, jitter: 20.0, loss: 4.0, burst: 8.0 }),
    ("overseas", LinkSpec { rtt: 242.0, jitter: 11.0, loss: 3.0, burst: 1.0 }),
    ("awful", LinkSpec { rtt: 402.0, jitter: 16.0, loss: 6.0, burst: 3.0 }),
];

/// A wire holds no more packets than this, however fast they come or however seldom they are collected.
const MAX_IN_FLIGHT: usize = 4096;

pub const LINK_HELP: &str =
    "The link to add: perfect, cable, wifi, regional, mobile, overseas, awful, or rtt=120,jitter=10,loss=2,burst=3";

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LinkSpec {
    /// The round trip, in milliseconds.
    pub rtt: f64,
    /// Each way's delay varies evenly by up to this many milliseconds, up and down.
    pub jitter: f64,
    /// The percentage of packets lost each way.
    pub loss: f64,
    /// The mean number of packets in a burst of loss.
    pub burst: f64,
}

impl LinkSpec {
    pub const PERFECT: Self = Self { rtt: 0.0, jitter: 0.0, loss: 0.0, burst: 1.0 };

    /// Each key with its value, its limits and its unit. Prediction reaches about a second ahead, which has to hold
    /// the round trip and its margins.
    pub fn keys(&mut self) -> [(&'static str, &mut f64, RangeInclusive<f64>, &'static str); 4] {
        [
            ("rtt", &mut self.rtt, 0.0..=700.0, "ms"),
            ("jitter", &mut self.jitter, 0.0..=100.0, "ms"),
            ("loss", &mut self.loss, 0.0..=50.0, "percent"),
            ("burst", &mut self.burst, 1.0..=100.0, "packets"),
        ]
    }
}

impl FromStr for LinkSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((_, preset)) = PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            return Ok(*preset);
        }
        let mut spec = Self::PERFECT;
        for pair in text.split(',') {
            let Some((key, value)) = pair.split_once('=') else {
                let names = PRESETS.map(|(name, _)| name).join(", ");
                return Err(format!("a link is one of {names}, or keys such as rtt=120,jitter=10,loss=2,burst=3"));
            };
            let known = spec.keys().into_iter().find(|(name, ..)| name.eq_ignore_ascii_case(key.trim()));
            let (_, field, range, unit) =
                known.ok_or_else(|| format!("a link has no key `{key}`; its keys are rtt, jitter, loss and burst"))?;
            let number = value.trim().parse().ok().filter(|number| range.contains(number));
            *field = number.ok_or_else(|| {
                format!("`{key}` is `{value}`; it must be a number from {} to {} ({unit})", range.start(), range.end())
            })?;
        }
        Ok(spec)
    }
}

/// One direction of a link. Times count from any fixed moment.
pub struct Wire {
    pub spec: LinkSpec,
    /// While it is cut, it loses everything.
    pub cut: bool,
    rng: Pcg32,
    in_burst: bool,
    /// In the order of arrival.
    in_flight: VecDeque<(Duration, Bytes)>,
}

impl Wire {
    /// The wires toward the server and toward the client.
    pub fn pair(spec: LinkSpec, seed: u64) -> [Self; 2] {
        let mut seeds = Pcg32::seed_from_u64(seed);
        [(); 2].map(|()| Self {
            spec,
            cut: false,
            rng: Pcg32::from_rng(&mut seeds),
            in_burst: false,
            in_flight: VecDeque::new(),
        })
    }

    pub fn send(&mut self, packet: Bytes, now: Duration) {
        let LinkSpec { rtt, jitter, loss, burst } = self.spec;
        // Gilbert's two-state chain, with the odds that give the asked share of loss and length of burst.
        let odds = if self.in_burst { 1.0 - 1.0 / burst } else { loss / (100.0 - loss) / burst };
        self.in_burst = self.rng.random::<f64>() < odds;
        let delay = (rtt / 2.0 + jitter * self.rng.random_range(-1.0..=1.0)).max(0.0);
        if !self.in_burst && !self.cut && self.in_flight.len() < MAX_IN_FLIGHT {
            let due = now + Duration::from_secs_f64(delay / 1000.0);
            self.in_flight.insert(self.in_flight.partition_point(|(other, _)| *other <= due), (due, packet));
        }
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
