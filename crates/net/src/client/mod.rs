//! The predicting client, as a Bevy plugin. It opens no socket and draws nothing.
//!
//! The app moves packets in and out of the [`PacketQueue`], writes [`NextInput`] in [`ReadInput`], and reads a
//! [`ClientState`]. It may [`connect`] to one server after another.

mod attribution;
mod download;
mod frame_log;
mod lead;
mod packet_queue;
mod predict;
mod receive;
mod reconcile;
mod replay_buffer;
mod send;
mod session;
mod state;
mod ticket;
mod view;

use bevy::ecs::error::FallbackErrorHandler;
use bevy::prelude::*;
use lightyear::prelude::{Client, Connect, ConnectionSystems, Disconnect, Link, Linked, MessageSystems, Predicted};

pub use self::frame_log::{Correction, FrameLog, Misprediction, TimedEvent};
pub use self::packet_queue::PacketQueue;
pub use self::predict::{NextInput, Prediction, ReadInput};
pub use self::replay_buffer::ReplayBuffer;
pub use self::session::{Session, Status};
pub use self::state::{ClientState, Delays};
pub use self::ticket::Ticket;
pub use self::view::View;
use crate::packet::{TIMEOUT, Toward};
use crate::workarounds::{start_clock_near, survive_protocol_check};

/// In `PostUpdate`. What is to leave on this frame comes before it.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct SendPackets;

pub fn plugin(app: &mut App) {
    app.configure_sets(PostUpdate, (MessageSystems::Send, ConnectionSystems::Send).in_set(SendPackets));
    app.add_plugins(crate::plugin::plugin(Toward::Client))
        .add_plugins((
            packet_queue::plugin,
            receive::plugin,
            lead::plugin,
            predict::plugin,
            reconcile::plugin,
            send::plugin,
        ))
        .add_systems(First, |mut log: ResMut<FrameLog>| *log = FrameLog::default());
    // After a stall each end plays the ticks that it missed, so their clocks still agree.
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(TIMEOUT);
    app.insert_resource(FallbackErrorHandler(survive_protocol_check));
    reset(app.world_mut());
}

/// Connects over the next frames. Nothing stays of any server before.
pub fn connect(world: &mut World, ticket: Ticket) {
    reset(world);
    world.insert_resource(Session::new(ticket.rules));
    world.insert_resource(View::new(ticket.snapshot_hz));
    let link = world.spawn((Client, Link::default(), Linked, ticket.netcode)).id();
    world.trigger(Connect { entity: link });
    world.flush();
    start_clock_near(ticket.tick, link, world);
}

/// Leaves the match. The packets that say so are in the [`PacketQueue`] after the next `PostUpdate`.
pub fn disconnect(world: &mut World) {
    if let Ok(link) = world.query_filtered::<Entity, With<Client>>().single(world) {
        world.trigger(Disconnect { entity: link });
        world.flush();
    }
}

fn reset(world: &mut World) {
    let old: Vec<Entity> = world.query_filtered::<Entity, Or<(With<Client>, With<Predicted>)>>().iter(world).collect();
    for entity in old {
        world.despawn(entity);
    }
    world.insert_resource(Session::new(default()));
    world.insert_resource(View::new(1));
    world.insert_resource(PacketQueue::default());
    world.insert_resource(FrameLog::default());
    world.insert_resource(Prediction::default());
    world.insert_resource(reconcile::Confirmations::default());
    world.insert_resource(attribution::Attribution::default());
    world.insert_resource(send::LastSent::default());
}
