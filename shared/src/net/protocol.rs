//! What crosses the wire once a client has joined.

use bevy::ecs::entity::{EntityMapper, MapEntities};
use bevy::prelude::*;
use lightyear::prelude::input::native::{ActionState, InputPlugin};
use lightyear::prelude::*;
use serde::{Deserialize, Serialize};

use super::frame::Frame;
use super::{TIMEOUT, clock};
use crate::event::PlayerId;
use crate::game::{Bulletin, Tally};
use crate::hunter::Hunter;
use crate::input::Input;
use crate::tuning::PartId;

/// Raise it with any change to this protocol or to the simulation. Both ends must have the same.
pub const VERSION: u64 = 1;

/// The inputs by tick, on both ends.
pub type Inputs = lightyear::input::input_buffer::InputBuffer<ActionState<Input>, Input>;
pub type InputSequence = lightyear::input::native::prelude::NativeStateSequence<Input>;

/// A player's exact state. Only its owner is sent it, and predicts it.
#[derive(Component, Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OwnHunter(pub Hunter);

/// What the server has done to that hunter. It travels with the state, and explains its corrections.
#[derive(Component, Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct OwnTally(pub Tally);

/// Slow match state, sent reliably when it changes. Unlike a replicated entity, a lost one stalls nothing else.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Notice {
    You(PlayerId),
    Bulletin(Bulletin),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Request {
    /// Be this hunter from the next life on.
    Hunter(PartId),
}

/// The client has every event numbered below this.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EventAck(pub u32);

pub struct Reliable;
pub struct Unreliable;

impl MapEntities for Input {
    fn map_entities<M: EntityMapper>(&mut self, _: &mut M) {}
}

/// Add it after lightyear's client or server plugins.
pub fn plugin(app: &mut App) {
    use NetworkDirection::{Bidirectional, ClientToServer, ServerToClient};

    app.add_plugins(InputPlugin::<Input>::default());
    app.component::<OwnHunter>().replicate().predict();
    app.component::<OwnTally>().replicate();

    let reliable = ChannelSettings { mode: ChannelMode::OrderedReliable(default()), ..default() };
    let unreliable = ChannelSettings { mode: ChannelMode::UnorderedUnreliable, ..default() };
    app.add_channel::<Reliable>(reliable).add_direction(Bidirectional);
    app.add_channel::<Unreliable>(unreliable).add_direction(Bidirectional);
    app.register_message::<Frame>().add_direction(ServerToClient);
    app.register_message::<Notice>().add_direction(ServerToClient);
    app.register_message::<Request>().add_direction(ClientToServer);
    app.register_message::<EventAck>().add_direction(ClientToServer);
    app.add_plugins(clock::plugin);

    // After a stall each end plays the ticks that it missed, so their clocks still agree.
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(TIMEOUT);
}
