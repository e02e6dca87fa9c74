//! What crosses the wire once a client has joined.

use std::io::Read;

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::ScoreboardUpdate;
use swoop_shared::rules::{Rules, RulesText};
use swoop_shared::time::Tick;
use swoop_shared::tuning::PartId;

use crate::authoritative::Checksum;
use crate::inputs::InputRun;
use crate::workarounds::round_trip::Ping;

/// Raise it with any change to this protocol or to the simulation. Both ends must have the same.
pub const VERSION: u64 = 3;
/// The longest message that holds the rules.
pub const MAX_RULES_BYTES: u32 = 64 << 20;

/// Slow match state, sent reliably when it changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The client's player, or `None` for a spectator.
    You(Option<PlayerId>),
    ScoreboardUpdate(ScoreboardUpdate),
    /// The next piece of new rules.
    RulesPiece(Vec<u8>),
    /// The pieces are complete, and apply from this tick.
    RulesFrom(Tick),
    Kicked,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Be this hunter from the next life on.
    Hunter(PartId),
    /// A spectator is shown what is near this player.
    Watch(PlayerId),
}

/// What a client says on each of its ticks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InputPacket {
    pub ping: Option<Ping>,
    pub ack: SnapshotAck,
    /// The inputs that the server has yet to acknowledge, up to that of the packet's tick, and the checksum of its state after them.
    pub inputs: Option<(InputRun, Checksum)>,
}

/// What a client has of the snapshots: the low bits of the newest one's tick, and of the next event's number.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SnapshotAck {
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

    /// The messages that announce these rules for a tick.
    pub fn messages(&self, from: Tick) -> impl Iterator<Item = ServerMessage> {
        self.0
            .chunks(Self::PIECE_BYTES)
            .map(|piece| ServerMessage::RulesPiece(piece.to_vec()))
            .chain([ServerMessage::RulesFrom(from)])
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

/// The channels.
pub struct Reliable;
pub struct Unreliable;
