//! The server as a value: packets in, ticks on demand, packets out.

use std::collections::HashMap;
use std::net::SocketAddr;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lightyear::link::recv_payload_from_bytes;
use lightyear::netcode::generate_key;
use lightyear::prelude::server::{NetcodeConfig, NetcodeServer, ServerPlugins, Start, Stop};
use lightyear::prelude::{Connected, Link, LinkOf, Linked, PeerAddr, ReplicationSender};
use swoop_shared::game::{MAX_PLAYERS, Match};
use swoop_shared::net::join::{Answer, Hello};
use swoop_shared::net::{self, Bytes, TIMEOUT, Toward, is_plausible, is_request, protocol};
use swoop_shared::time::{TICK, Tick};

use crate::admission::{self, Door};
use crate::play::{self, Game};
use crate::{Config, bulletins, frames, inputs};

/// The most addresses that the server keeps a link for, connected or not.
const MAX_LINKS: usize = 4 * MAX_PLAYERS;

pub struct Server {
    app: App,
    listener: Entity,
    /// Each address's link, and the tick on which it was made.
    links: HashMap<SocketAddr, (Entity, Tick)>,
}

impl Server {
    pub fn new(config: Config) -> Self {
        let private_key = generate_key();
        let mut app = net::headless_app();
        app.add_plugins((ServerPlugins { tick_duration: TICK }, protocol::plugin))
            .insert_resource(Door::new(private_key, &config))
            .insert_resource(Game::new(config))
            .add_plugins((admission::plugin, inputs::plugin, play::plugin, frames::plugin, bulletins::plugin));
        net::finish(&mut app);

        // Only this server has the key, so a token is for this server at whatever address a client knows it by.
        let netcode =
            NetcodeConfig { private_key, protocol_id: protocol::VERSION, server_addr_check: false, ..default() };
        let listener = app.world_mut().spawn(NetcodeServer::new(netcode)).id();
        app.world_mut().trigger(Start { entity: listener });
        let mut server = Self { app, listener, links: HashMap::new() };
        // Bevy's clock starts on the first frame.
        server.advance(0);
        server
    }

    pub fn game(&self) -> &Match {
        &self.app.world().resource::<Game>().game
    }

    pub fn game_mut(&mut self) -> &mut Game {
        self.app.world_mut().resource_mut::<Game>().into_inner()
    }

    /// Answers someone who asks to join.
    pub fn admit(&mut self, hello: Hello) -> Answer {
        self.app.world_mut().resource_scope(|world, mut door: Mut<Door>| door.admit(hello, world.resource::<Game>()))
    }

    /// Takes a packet, for the next frame.
    pub fn receive(&mut self, from: SocketAddr, packet: Bytes) {
        if !is_plausible(&packet, Toward::Server) {
            return;
        }
        let now = self.game().now();
        if is_request(&packet) && self.links.len() < MAX_LINKS {
            let link = (LinkOf { server: self.listener }, Link::default(), Linked, ReplicationSender, PeerAddr(from));
            self.links.entry(from).or_insert_with(|| (self.app.world_mut().spawn(link).id(), now));
        }
        if let Some(mut link) =
            self.links.get(&from).and_then(|(entity, _)| self.app.world_mut().get_mut::<Link>(*entity))
        {
            link.recv.push_raw(recv_payload_from_bytes(packet));
        }
    }

    /// Runs one frame that plays `ticks` ticks: one, unless the server is catching up.
    pub fn advance(&mut self, ticks: u32) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * ticks)).update();

        let now = self.game().now();
        let world = self.app.world_mut();
        self.links.retain(|_, (entity, made)| match world.get_entity_mut(*entity) {
            Ok(link) if link.contains::<Connected>() || TICK * (now - *made) < TIMEOUT => true,
            Ok(link) => {
                link.despawn();
                false
            }
            Err(_) => false,
        });
    }

    /// Hands over the packets to send.
    pub fn collect(&mut self, mut send: impl FnMut(SocketAddr, Bytes)) {
        for (address, (entity, _)) in &self.links {
            if let Some(mut link) = self.app.world_mut().get_mut::<Link>(*entity) {
                link.send.drain().for_each(|packet| send(*address, packet));
            }
        }
    }

    /// Tells every client that the server is closing. Collect those packets, and advance it no more.
    pub fn stop(&mut self) {
        self.app.world_mut().trigger(Stop { entity: self.listener });
    }

    /// How many entities the server holds. It must not grow as players come and go.
    pub fn entity_count(&self) -> u32 {
        self.app.world().entities().count_spawned()
    }
}
