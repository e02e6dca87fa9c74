//! A log of `ping` from Linux, macOS or Windows, as a link: one ping for each tick, in a loop.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::packet::Toward;

const MAX_BYTES: u64 = 32 << 20;
const MAX_PINGS: usize = 1_000_000;
/// A reply that takes longer is as good as lost.
const MAX_REPLY_MS: f32 = 10_000.0;
/// How a line says that a ping got no reply, in lower case.
const LOSSES: [&str; 7] =
    ["timed out", "timeout for", "no answer yet", "unreachable", "general failure", "transmit failed", "ttl expired"];

#[derive(Debug, PartialEq)]
pub struct PingLog {
    pub name: String,
    pings: Vec<Ping>,
}

#[derive(Debug, PartialEq)]
struct Ping {
    /// For one that was lost, that of the last reply.
    rtt_ms: f32,
    /// A log does not say which way a ping was lost, so its runs of losses take the two in turn.
    lost: Option<Toward>,
}

impl PingLog {
    pub(super) fn read(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| error.to_string())?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(format!("a log of ping is at most {} MiB; use a part of it", MAX_BYTES >> 20));
        }
        Self::parse(path.display().to_string(), &encoding_rs::UTF_8.decode(&bytes).0)
    }

    pub fn parse(name: String, text: &str) -> Result<Self, String> {
        let replies = replies(text)?;
        let first = replies.iter().flatten().next();
        let mut rtt_ms = *first.ok_or("it has no reply of ping in it, such as `icmp_seq=1 ttl=63 time=14.2 ms`")?;
        let (mut pings, mut ways) = (Vec::<Ping>::new(), [Toward::Server, Toward::Client].into_iter().cycle());
        for reply in replies {
            rtt_ms = reply.unwrap_or(rtt_ms);
            let run = pings.last().and_then(|last| last.lost);
            pings.push(Ping { rtt_ms, lost: if reply.is_some() { None } else { run.or_else(|| ways.next()) } });
        }
        Ok(Self { name, pings })
    }

    pub fn median_ms(&self) -> f64 {
        let mut times: Vec<f32> =
            self.pings.iter().filter(|ping| ping.lost.is_none()).map(|ping| ping.rtt_ms).collect();
        let middle = times.len() / 2;
        hundredths(f64::from(*times.select_nth_unstable_by(middle, f32::total_cmp).1))
    }

    pub fn loss_percent(&self) -> f64 {
        hundredths(
            100.0 * self.pings.iter().filter(|ping| ping.lost.is_some()).count() as f64 / self.pings.len() as f64,
        )
    }

    /// One way's delay on a tick, in milliseconds, or `None` for a packet that is lost.
    pub(super) fn delay(&self, tick: usize, toward: Toward) -> Option<f64> {
        let ping = &self.pings[tick % self.pings.len()];
        (ping.lost != Some(toward)).then(|| f64::from(ping.rtt_ms) / 2.0)
    }
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

/// Each ping's round trip, in the order in which they were sent.
fn replies(text: &str) -> Result<Vec<Option<f32>>, String> {
    let mut replies: Vec<Option<f32>> = Vec::new();
    // The sequence number of the last of `replies`.
    let mut newest: Option<u16> = None;
    for line in text.split(['\r', '\n']).map(str::to_ascii_lowercase).filter(|line| !line.contains("(dup!)")) {
        let time = reply_time(&line);
        if time.is_none() && !LOSSES.iter().any(|words| line.contains(words)) {
            continue;
        }
        let reply = time.filter(|time| *time <= MAX_REPLY_MS);
        let number = sequence_number(&line);
        // Numbers wrap, replies come out of order, and Windows gives none.
        let ahead = number.zip(newest).map_or(1, |(number, newest)| number.wrapping_sub(newest).cast_signed());
        let earlier = replies.len().checked_add_signed(isize::from(ahead) - 1).and_then(|place| replies.get_mut(place));
        match earlier {
            Some(unanswered @ None) => *unanswered = reply,
            Some(Some(_)) if reply.is_none() => {}
            // A number that has had its reply begins another run of `ping`.
            _ => {
                replies.extend((1..ahead).map(|_| None).chain([reply]));
                newest = number.or(newest.map(|newest| newest.wrapping_add(1)));
            }
        }
        if replies.len() > MAX_PINGS {
            return Err(format!("a log of ping has at most {MAX_PINGS} pings; use a part of it"));
        }
    }
    Ok(replies)
}

/// From `time=14.2 ms`, `time=14ms` or `time<1ms`. A logger's own `time=` has no such unit.
fn reply_time(line: &str) -> Option<f32> {
    line.rsplit("time").find_map(|rest| {
        let (number, _) = rest.strip_prefix(['=', '<'])?.split_once("ms")?;
        number.trim_end().replace(',', ".").parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0)
    })
}

/// From `icmp_seq=7`, `seq=7` or `icmp_seq 7`.
fn sequence_number(line: &str) -> Option<u16> {
    let digits =
        line.rsplit_once("seq")?.1.strip_prefix(['=', ' '])?.split(|letter: char| !letter.is_ascii_digit()).next()?;
    digits.parse::<u64>().ok().map(|number| number as u16)
}
