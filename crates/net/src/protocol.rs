//! What crosses the wire once a client has joined.

use std::io::Read;

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::Bulletin;
use swoop_shared::rules::{Rules, RulesText};
use swoop_shared::time::Tick;
use swoop_shared::tuning::PartId;

use crate::inputs::InputRun;
use crate::truth::Guess;

/// Raise it with any change to this protocol or to the simulation. Both ends must have the same.
pub const VERSION: u64 = 3;
/// The longest message that holds the rules.
pub const MAX_RULES_BYTES: u32 = 64 << 20;

/// Slow match state, sent reliably when it changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Notice {
    /// The client's player, or `None` for a spectator.
    You(Option<PlayerId>),
    Bulletin(Bulletin),
    /// The next piece of new rules.
    RulesPiece(Vec<u8>),
    /// The pieces are complete, and apply from this tick.
    RulesFrom(Tick),
    Kicked,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Request {
    /// Be this hunter from the next life on.
    Hunter(PartId),
    /// A spectator is shown what is near this player.
    Watch(PlayerId),
}

/// What a client says on each of its ticks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub ack: FrameAck,
    /// Its last few inputs, up to that of the datagram's tick, and its guess at the state after them.
    pub inputs: Option<(InputRun, Guess)>,
}

/// What a client has of the frames: the low bits of the newest one's tick, and of the next event's number.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrameAck {
    /// It wraps after 18 minutes, long after a client that hears nothing has given up.
    #[serde(with = "postcard::fixint::le")]
    pub tick: u16,
    #[serde(with = "postcard::fixint::le")]
    pub next_event: u16,
}

/// The rules, compressed: a few packets for a usual arena.
#[derive(Debug, Default)]
pub struct PackedRules(Vec<u8>);

impl PackedRules {
    /// Larger rules would take too long to reach a client in the middle of a match.
    const MAX_BYTES: usize = 128 << 10;
    /// Each piece fits a packet, so a client never has to hold the fragments of a reliable message.
    const PIECE_BYTES: usize = 1000;

    pub fn new(text: &RulesText) -> Result<Self, FileError> {
        let packed = postcard::to_stdvec(text).ok().and_then(|bytes| zstd::bulk::compress(&bytes, 0).ok());
        let packed = packed.filter(|packed| packed.len() <= Self::MAX_BYTES).map(Self);
        packed.ok_or_else(|| {
            FileError("this arena is too large for its rules to change during a match; restart the server".to_owned())
        })
    }

    /// The notices that announce these rules for a tick.
    pub fn notices(&self, from: Tick) -> impl Iterator<Item = Notice> {
        self.0
            .chunks(Self::PIECE_BYTES)
            .map(|piece| Notice::RulesPiece(piece.to_vec()))
            .chain([Notice::RulesFrom(from)])
    }

    /// What goes past the limit is left out, so that the rules fail to read.
    pub fn add_piece(&mut self, piece: &[u8]) {
        self.0.extend(piece.iter().take(Self::MAX_BYTES - self.0.len()));
    }

    pub fn read(&self) -> Option<Rules> {
        let mut bytes = Vec::new();
        zstd::Decoder::with_buffer(&self.0[..]).ok()?.take(MAX_RULES_BYTES.into()).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes::<RulesText>(&bytes).ok()?.read().ok()
    }
}

pub struct Reliable;
