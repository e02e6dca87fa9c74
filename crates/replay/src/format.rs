//! The parts that a replay file is made of. `docs/replays.md` describes them.

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::rules::RulesText;
use swoop_shared::time::{TICK_HZ, Tick};

pub const EXTENSION: &str = "swoop";

/// The format that is written. Every earlier one is read too.
pub const FORMAT: u16 = 2;
/// A replay is written in stretches this long, so a server that is killed loses no more.
pub(crate) const STRETCH_TICKS: usize = 3 * TICK_HZ as usize;
/// The most that one part of a file unpacks to.
pub(crate) const MAX_CHUNK_BYTES: u64 = 64 << 20;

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
    #[serde(rename = "snapshot")]
    pub saved_match: Option<String>,
    /// What each checksum of a tick covers.
    pub fields: Vec<String>,
}

/// A file is its magic and format, then these one after another. Each track is compressed by itself.
#[derive(Serialize, Deserialize)]
pub(crate) enum Chunk<'a> {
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
    /// The links of the next stretch.
    Links(&'a [u8]),
}
