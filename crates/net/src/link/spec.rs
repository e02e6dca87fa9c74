//! What a link is, as flags and files name it.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::ping_log::PingLog;

/// Prediction reaches about a second ahead, which has to hold the round trip and its margins.
const MAX_RTT_MS: f64 = 700.0;

/// Delay, jitter and loss follow Unity's published network presets. The bursts are ours.
pub const PRESETS: [(&str, LinkSpec); 7] = [
    ("perfect", LinkSpec::PERFECT),
    ("cable", LinkSpec { rtt: 50.0, jitter: 5.0, loss: 0.0, burst: 1.0, log: None }),
    ("wifi", LinkSpec { rtt: 64.0, jitter: 12.0, loss: 2.0, burst: 3.0, log: None }),
    ("regional", LinkSpec { rtt: 132.0, jitter: 11.0, loss: 3.0, burst: 1.0, log: None }),
    ("mobile", LinkSpec { rtt: 200.0, jitter: 20.0, loss: 4.0, burst: 8.0, log: None }),
    ("overseas", LinkSpec { rtt: 242.0, jitter: 11.0, loss: 3.0, burst: 1.0, log: None }),
    ("awful", LinkSpec { rtt: 402.0, jitter: 16.0, loss: 6.0, burst: 3.0, log: None }),
];

pub const LINK_HELP: &str = "The link to add: perfect, cable, wifi, regional, mobile, overseas, awful, \
     rtt=120,jitter=10,loss=2,burst=3, or a log of ping";

#[derive(Debug, Clone, PartialEq)]
pub struct LinkSpec {
    /// The round trip, in milliseconds.
    pub rtt: f64,
    /// Each way's delay varies evenly by up to this many milliseconds, up and down.
    pub jitter: f64,
    /// The percentage of packets lost each way.
    pub loss: f64,
    /// The mean number of packets in a burst of loss.
    pub burst: f64,
    /// A recording that is played in place of the model. `rtt` and `loss` are then its median and its share.
    pub log: Option<Arc<PingLog>>,
}

impl LinkSpec {
    pub const PERFECT: Self = Self { rtt: 0.0, jitter: 0.0, loss: 0.0, burst: 1.0, log: None };

    /// Each key with its value, its limits and its unit.
    pub fn keys(&mut self) -> [(&'static str, &mut f64, RangeInclusive<f64>, &'static str); 4] {
        [
            ("rtt", &mut self.rtt, 0.0..=MAX_RTT_MS, "ms"),
            ("jitter", &mut self.jitter, 0.0..=100.0, "ms"),
            ("loss", &mut self.loss, 0.0..=50.0, "percent"),
            ("burst", &mut self.burst, 1.0..=100.0, "packets"),
        ]
    }

    /// A profile, the path of a log from `folder`, or keys.
    pub fn read(text: &str, folder: &Path) -> Result<Self, String> {
        if let Some((_, preset)) = PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim())) {
            return Ok(preset.clone());
        }
        let path = folder.join(text);
        if !path.is_file() {
            return Self::of_keys(text);
        }
        let log = PingLog::read(&path).map_err(|why| format!("{}: {why}", path.display()))?;
        let (rtt, loss) = (log.median_ms(), log.loss_percent());
        if rtt > MAX_RTT_MS {
            return Err(format!("{}: its median round trip is {rtt} ms; the limit is {MAX_RTT_MS}", path.display()));
        }
        Ok(Self { rtt, loss, log: Some(Arc::new(log)), ..Self::PERFECT })
    }

    pub fn of_keys(text: &str) -> Result<Self, String> {
        let mut spec = Self::PERFECT;
        for pair in text.split(',') {
            let Some((key, value)) = pair.split_once('=') else {
                let names = PRESETS.map(|(name, _)| name).join(", ");
                return Err(format!(
                    "a link is one of {names}, keys such as rtt=120,jitter=10,loss=2,burst=3, or a file that holds a log of ping"
                ));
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

impl FromStr for LinkSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::read(text, Path::new(""))
    }
}

/// Its name, as it could be given again.
impl Display for LinkSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rtt, jitter, loss, burst, log } = self;
        match (log, PRESETS.iter().find(|(_, preset)| preset == self)) {
            (Some(log), _) => out.write_str(&log.name),
            (None, Some((name, _))) => out.write_str(name),
            (None, None) => write!(out, "rtt={rtt},jitter={jitter},loss={loss},burst={burst}"),
        }
    }
}
