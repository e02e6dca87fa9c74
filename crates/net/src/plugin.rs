//! Lightyear's plugins, and the channels and messages of the protocol.

use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use lightyear::prelude::client::ClientPlugins;
use lightyear::prelude::server::ServerPlugins;
use lightyear::prelude::*;
use lightyear::transport::plugin::TransportSystems;
use lightyear_replication::LightyearRepliconServerBackend;
use lightyear_sync::ping::plugin::PingSystems;
use swoop_shared::time::TICK;

use crate::packet::Toward;
use crate::protocol::{ClientMessage, InputPacket, Reliable, ServerMessage, Unreliable};
use crate::snapshot::Snapshot;
use crate::workarounds::{filter, round_trip};

/// Whether this frame has a snapshot or an input packet to send. Everything else waits to ride on one, or each frame
/// that received a packet would answer with a bare acknowledgement.
#[derive(Resource, Default, PartialEq)]
pub struct HasNews(pub bool);

/// `end` is the end that the app is.
pub fn plugin(end: Toward) -> impl Plugin {
    use NetworkDirection::{Bidirectional, ClientToServer, ServerToClient};

    move |app: &mut App| {
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        match end {
            Toward::Client => app.add_plugins(ClientPlugins { tick_duration: TICK }),
            // Nothing is replicated, and the backend would still add 16 bytes to every packet.
            Toward::Server => app
                .add_plugins(ServerPlugins { tick_duration: TICK }.build().disable::<LightyearRepliconServerBackend>()),
        };

        let channel = |mode: ChannelMode| ChannelSettings { mode, ..default() };
        app.add_channel::<Unreliable>(channel(ChannelMode::UnorderedUnreliable)).add_direction(Bidirectional);
        app.register_message::<Snapshot>().add_direction(ServerToClient);
        app.register_message::<InputPacket>().add_direction(ClientToServer);
        app.add_channel::<Reliable>(channel(ChannelMode::OrderedReliable(default()))).add_direction(Bidirectional);
        app.register_message::<ServerMessage>().add_direction(ServerToClient);
        app.register_message::<ClientMessage>().add_direction(ClientToServer);

        let sending = (PingSystems::Send, TransportSystems::Send).run_if(resource_equals(HasNews(true)));
        app.init_resource::<HasNews>().configure_sets(PostUpdate, sending);
        app.add_plugins((filter::plugin(end), round_trip::plugin));
    }
}
