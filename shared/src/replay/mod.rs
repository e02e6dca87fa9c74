//! Replays. One track holds frames, which any later release can show; the other holds the applied inputs and
//! checksums, from which [`Rerun`] re-simulates. `docs/replays.md` gives the format.

mod columns;
mod moment;
mod reader;
mod rerun;
mod writer;

use serde::{Deserialize, Serialize};

pub use self::moment::{Applied, Moment};
pub use self::reader::{Replay, Stretch};
pub use self::rerun::{Difference, Rerun};
pub use self::writer::{Recorder, Writer, create};
use crate::event::PlayerId;
use crate::rules::RulesText;
use crate::time::{TICK_HZ, Tick};

pub const EXTENSION: &str = "swoop";

/// The format that is written. Every earlier one is read too.
pub const FORMAT: u16 = 2;
/// A replay is written in stretches this long, so a server that is killed loses no more.
const STRETCH_TICKS: usize = 3 * TICK_HZ as usize;
/// The most that one part of a file unpacks to.
const MAX_PART_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Header {
    /// The release of Swoop that wrote it.
    pub release: String,
    /// The server's tick that is the replay's tick 0.
    pub first_tick: Tick,
    pub rules: RulesText,
    /// The player whose client saved it. Such a replay has that client's predicted path, and no inputs.
    pub witness: Option<PlayerId>,
    /// The match before tick 0, in a replay with inputs.
    pub snapshot: Option<String>,
    /// What each checksum of a tick covers.
    pub fields: Vec<String>,
}

/// A file is its magic and format, then these one after another. Each track is compressed by itself.
#[derive(Serialize, Deserialize)]
enum Part<'a> {
    Header(&'a [u8]),
    /// The rules from the next stretch on.
    Rules(&'a [u8]),
    Stretch {
        ticks: u16,
        frames: &'a [u8],
        inputs: Option<[&'a [u8]; 2]>,
    },
    /// The recording was finished, not cut short.
    End,
}
