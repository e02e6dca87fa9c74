//! The server as a value: packets in, ticks on demand, packets out.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};

use bevy::prelude::*;
use lightyear::link::recv_payload_from_bytes;
use lightyear::netcode::generate_key;
use lightyear::prelude::server::{NetcodeConfig, NetcodeServer, NetcodeServerError, Start, Stop};
use lightyear::prelude::{Connected, Connecting, Link, LinkOf, Linked, LocalTimeline, PeerAddr};
use swoop_net::join::{AdminCommand, Answer, Hello, Refusal};
use swoop_net::{Bytes, Toward, is_plausible, is_request, protocol};
use swoop_shared::game::{MAX_PLAYERS, Match};
use swoop_shared::time::TICK;

use crate::admission::{self, Admission, Deadline, GRACE_TICKS, Presence};
use crate::authority::{self, Authority};
use crate::client::ClientSlot;
use crate::{Config, admin, inputs, snapshots, updates};

/// The most addresses that the server keeps a link for, connected or not.
const MAX_LINKS: usize = 4 * MAX_PLAYERS;

/// The two ends of a client's packets. A machine may have several addresses, and must answer from the one asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Route {
    pub client: SocketAddr,
    pub server: Option<IpAddr>,
}

impl From<SocketAddr> for Route {
    fn from(client: SocketAddr) -> Self {
        Self { client, server: None }
    }
}

/// Work that another thread has for the server, which does it between frames.
pub type Task = Box<dyn FnOnce(&mut Server) + Send>;

pub struct Server {
    app: App,
    listener: Entity,
    links: HashMap<Route, Entity>,
}

impl Server {
    pub fn new(config: Config) -> Self {
        let private_key = generate_key();
        let mut app = swoop_net::headless_app();
        app.add_plugins(swoop_net::plugin(Toward::Server))
            .insert_resource(Admission::new(private_key))
            .insert_resource(Authority::new(config))
            .add_plugins((admission::plugin, inputs::plugin, authority::plugin, snapshots::plugin, updates::plugin));
        swoop_net::finish(&mut app);

        // Only this server has the key, so a token is for this server at whatever address a client knows it by.
        let netcode =
            NetcodeConfig { private_key, protocol_id: protocol::VERSION, server_addr_check: false, ..default() };
        let listener = app.world_mut().spawn(NetcodeServer::new(netcode)).id();
        app.world_mut().trigger(Start { entity: listener });
        app.world_mut().flush();
        Self { app, listener, links: HashMap::new() }
    }

    pub fn game(&self) -> &Match {
        &self.app.world().resource::<Authority>().game
    }

    pub fn authority_mut(&mut self) -> &mut Authority {
        self.app.world_mut().resource_mut::<Authority>().into_inner()
    }

    /// Answers someone who asks to join. The place is kept for half a minute.
    pub fn admit(&mut self, hello: Hello) -> Answer {
        self.admit_while(hello, Box::new(|| true))
    }

    /// The same, but the place is given up as soon as they are no longer waiting.
    pub fn admit_while(&mut self, hello: Hello, is_waiting: Presence) -> Answer {
        let world = self.app.world_mut();
        let admitted = world.query::<&ClientSlot>().iter(world).count();
        world.resource_scope(|world, mut admission: Mut<Admission>| {
            admission.admit(hello, is_waiting, world.resource::<Authority>(), admitted)
        })
    }

    /// Carries out an admin command, and returns what to tell the admin.
    pub fn administer(&mut self, command: AdminCommand) -> Result<String, Refusal> {
        admin::logged(admin::administer(command, self.app.world_mut()))
    }

    /// Takes a packet, for the next frame.
    pub fn receive(&mut self, from: Route, packet: Bytes) {
        if !is_plausible(&packet, Toward::Server) {
            return;
        }
        let (deadline, world) = (Deadline(self.game().now() + GRACE_TICKS), self.app.world_mut());
        if is_request(&packet) && self.links.len() < MAX_LINKS && world.resource::<Admission>().expects_anyone() {
            let link = (LinkOf { server: self.listener }, Link::default(), Linked, PeerAddr(from.client), deadline);
            self.links.entry(from).or_insert_with(|| world.spawn(link).id());
        }
        if let Some(mut link) = self.links.get(&from).and_then(|entity| world.get_mut::<Link>(*entity)) {
            link.recv.push_raw(recv_payload_from_bytes(packet));
        }
    }

    /// Runs one frame that plays `ticks` ticks: one, unless the server is catching up.
    pub fn advance(&mut self, ticks: u32) {
        // The caller keeps the time, so of Bevy's schedules only those that hold work are run.
        let world = self.app.world_mut();
        world.resource_mut::<Time<Real>>().advance_by(TICK * ticks);
        world.run_schedule(PreUpdate);
        for _ in 0..ticks {
            let next = lightyear::prelude::Tick(world.resource::<Authority>().game.now() + 1);
            let mut timeline = world.resource_mut::<LocalTimeline>();
            let behind = next - timeline.tick();
            timeline.apply_delta(behind);
            world.run_schedule(FixedUpdate);
        }
        world.run_schedule(PostUpdate);
        world.resource_mut::<Messages<NetcodeServerError>>().clear();
        world.clear_trackers();

        // A link whose request held no valid token goes at once, so that strangers cannot use the links up.
        let (now, world) = (self.game().now(), self.app.world_mut());
        self.links.retain(|_, entity| {
            let Ok(link) = world.get_entity_mut(*entity) else { return false };
            let had_token = link.contains::<Connecting>() || link.contains::<Connected>();
            let stays = link.contains::<ClientSlot>()
                || (had_token && link.get::<Deadline>().is_some_and(|deadline| now < deadline.0));
            if !stays {
                link.despawn();
            }
            stays
        });
    }

    /// Hands over the packets to send.
    pub fn collect(&mut self, mut send: impl FnMut(Route, Bytes)) {
        for (address, entity) in &self.links {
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
