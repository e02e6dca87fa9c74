//! What crosses the wire once a client has joined.

use std::io::Read;

use bevy::prelude::*;
use lightyear::input::client::ClientInputPlugin;
use lightyear::input::server::ServerInputPlugin;
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::inputs::InputRun;
use super::join::LONG;
use super::{TIMEOUT, Toward, clock, screen};
use crate::event::PlayerId;
use crate::file::FileError;
use crate::game::{Bulletin, Tally};
use crate::hunter::Hunter;
use crate::rules::{Rules, RulesText};
use crate::time::Tick;
use crate::tuning::PartId;

/// Raise it with any change to this protocol or to the simulation. Both ends must have the same.
pub const VERSION: u64 = 1;

/// A player's exact state. Only its owner is sent it, and predicts it.
#[derive(Component, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct OwnHunter(pub Hunter);

/// What the server has done to that hunter. It travels with the state, and explains its corrections.
#[derive(Component, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnTally(pub Tally);

/// Slow match state, sent reliably when it changes. Unlike a replicated entity, a lost one stalls nothing else.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Notice {
    /// The client's player, or `None` for a spectator.
    You(Option<PlayerId>),
    Bulletin(Bulletin),
    /// New rules, and the first tick that they apply to.
    Rules(Tick, PackedRules),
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
    /// Its last few inputs, and the tick of the last.
    pub inputs: Option<(Tick, InputRun)>,
}

/// What a client has of the frames: the low bits of the newest one's tick, and of the next event's number.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrameAck {
    pub tick: u8,
    #[serde(with = "postcard::fixint::le")]
    pub next_event: u16,
}

/// The rules, compressed: a few packets for a usual arena.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PackedRules(Vec<u8>);

impl PackedRules {
    /// Larger rules would take too long to reach a client in the middle of a match.
    pub const MAX_BYTES: usize = 128 << 10;

    pub fn new(text: &RulesText) -> Result<Self, FileError> {
        let packed = postcard::to_stdvec(text).ok().and_then(|bytes| zstd::bulk::compress(&bytes, 0).ok());
        let packed = packed.filter(|packed| packed.len() <= Self::MAX_BYTES).map(Self);
        packed.ok_or_else(|| {
            FileError("this arena is too large for its rules to change during a match; restart the server".to_owned())
        })
    }

    pub fn read(&self) -> Option<Rules> {
        let mut bytes = Vec::new();
        zstd::Decoder::with_buffer(&self.0[..]).ok()?.take(LONG.into()).read_to_end(&mut bytes).ok()?;
        postcard::from_bytes::<RulesText>(&bytes).ok()?.read().ok()
    }
}

/// Half of a hunter's bytes are idle timers. Each eight go as a mask, and then only those that are not zero.
impl From<OwnHunter> for Vec<u8> {
    fn from(own: OwnHunter) -> Self {
        let (mut packed, mut buffer) = (Vec::with_capacity(size_of::<Hunter>()), [0; 2 * size_of::<Hunter>()]);
        for chunk in
            postcard::to_slice(&own.0, &mut buffer).expect("a varint is less than twice its number's size").chunks(8)
        {
            packed.push(chunk.iter().rev().fold(0, |mask, byte| mask << 1 | u8::from(*byte != 0)));
            packed.extend(chunk.iter().filter(|byte| **byte != 0));
        }
        packed
    }
}

impl TryFrom<Vec<u8>> for OwnHunter {
    type Error = postcard::Error;

    fn try_from(packed: Vec<u8>) -> Result<Self, postcard::Error> {
        let (mut packed, mut bytes) = (packed.into_iter(), Vec::new());
        while let Some(mask) = packed.next() {
            bytes.extend((0..8).map(|bit| if mask >> bit & 1 == 1 { packed.next().unwrap_or(0) } else { 0 }));
        }
        postcard::from_bytes(&bytes).map(Self)
    }
}

pub struct Reliable;
pub struct Unreliable;

/// Add it after lightyear's client or server plugins. `end` is the end that the app is.
pub fn plugin(end: Toward) -> impl Plugin {
    use NetworkDirection::{Bidirectional, ClientToServer, ServerToClient};

    move |app: &mut App| {
        match end {
            Toward::Client => app.add_plugins(ClientInputPlugin::<InputRun>::new(default())),
            Toward::Server => app.add_plugins(ServerInputPlugin::<InputRun>::default()),
        };
        app.component::<OwnHunter>().replicate().predict();
        app.component::<OwnTally>().replicate();

        let reliable = ChannelSettings { mode: ChannelMode::OrderedReliable(default()), ..default() };
        let unreliable = ChannelSettings { mode: ChannelMode::UnorderedUnreliable, ..default() };
        app.add_channel::<Reliable>(reliable).add_direction(Bidirectional);
        app.add_channel::<Unreliable>(unreliable).add_direction(Bidirectional);
        app.register_message::<Frame>().add_direction(ServerToClient);
        app.register_message::<Notice>().add_direction(ServerToClient);
        app.register_message::<Request>().add_direction(ClientToServer);
        app.register_message::<Report>().add_direction(ClientToServer);
        app.add_plugins((clock::plugin, screen::plugin(end)));

        // After a stall each end plays the ticks that it missed, so their clocks still agree.
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(TIMEOUT);
    }
}
