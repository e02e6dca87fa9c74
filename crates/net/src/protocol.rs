//! What crosses the wire once a client has joined.

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::game::ScoreboardUpdate;
use swoop_shared::time::Tick;
use swoop_shared::tuning::PartId;

use crate::authoritative::Checksum;
use crate::inputs::InputRun;
use crate::workarounds::round_trip::Ping;

/// Raise it with any change to this protocol or to the simulation. Both ends must have the same.
pub const VERSION: u64 = 3;
/// Slow match state, sent reliably when it changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The client's player, or `None` for a spectator.
    You(Option<PlayerId>),
    ScoreboardUpdate(ScoreboardUpdate),
    /// New rules follow, in pieces of this many bytes in all.
    RulesSize(u32),
    RulesPiece(Vec<u8>),
    /// The oldest rules that have come, and have yet to be given a tick, apply from this one.
    RulesFrom(Tick),
    Kicked,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Be this hunter from the next life on.
    Hunter(PartId),
    /// A spectator is shown what is near this player.
    Watch(PlayerId),
    /// How many pieces of rules it has been sent and has taken, and how many whole rules it has read, since it joined.
    Progress { pieces: u32, rules: u32 },
}

/// What a client says on each of its ticks.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct InputPacket {
    /// With it, the low bits of the count of the client's corrections.
    pub ping: Option<(Ping, u8)>,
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

/// The channels.
pub struct Reliable;
pub struct Unreliable;
