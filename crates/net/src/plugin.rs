//! The parts of lightyear that both ends use.

use bevy::prelude::*;
use lightyear::connection::ConnectionPlugin;
use lightyear::core::plugin::CorePlugins;
use lightyear::prelude::*;
use lightyear_messages::plugin::MessagePlugin;
use lightyear_sync::ping::plugin::PingSystems;
use lightyear_sync::plugin::TimelineSyncPlugin;
use swoop_shared::time::TICK;

use crate::datagram::tell_lightyear;
use crate::filter;
use crate::packet::Toward;
use crate::protocol::{ClientMessage, Reliable, ServerMessage};

/// Adds them, and the messages. `end` is the end that the app is.
///
/// Lightyear's replication is not among them: snapshots carry all that it would, in fewer bytes and less time.
pub fn plugin(end: Toward) -> impl Plugin {
    use NetworkDirection::{Bidirectional, ClientToServer, ServerToClient};

    move |app: &mut App| {
        app.add_plugins((CorePlugins { tick_duration: TICK }, MessagePlugin, ConnectionPlugin, TimelineSyncPlugin));

        let reliable = ChannelSettings { mode: ChannelMode::OrderedReliable(default()), ..default() };
        app.add_channel::<Reliable>(reliable).add_direction(Bidirectional);
        app.register_message::<ServerMessage>().add_direction(ServerToClient);
        app.register_message::<ClientMessage>().add_direction(ClientToServer);
        app.add_plugins(filter::plugin(end)).add_systems(PreUpdate, tell_lightyear.after(PingSystems::Receive));
    }
}
