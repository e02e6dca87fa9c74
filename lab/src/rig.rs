//! A server and its clients in one process and in virtual time, joined by the link model.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use swoop_net::client::{PacketQueue, Session, Status, Ticket};
use swoop_net::headless::Headless;
use swoop_net::join::Hello;
use swoop_net::link::{LinkSpec, Wire};
use swoop_server::{Config, Server};
use swoop_shared::event::PlayerId;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK, TICK_HZ};

use crate::driver::Driver;
use crate::meter::{Drift, Meter};

/// How long clients get to connect and match their clocks.
const SYNC_TICKS: u32 = 30 * TICK_HZ;

pub struct Rig {
    pub server: Server,
    pub peers: Vec<Peer>,
    /// The rules that joining clients use in place of the server's: a planted fault, to prove a test can fail.
    pub client_rules: Option<Arc<Rules>>,
    /// The ticks for which the server sleeps.
    pub server_stall: u32,
    /// How long the server's last frame took.
    pub frame_time: Duration,
    server_backlog: u32,
    now: Duration,
    seed: u64,
    joined: u16,
}

/// One client and its link.
pub struct Peer {
    pub client: Headless,
    pub up: Wire,
    pub down: Wire,
    pub meter: Meter,
    pub drift: Drift,
    /// The ticks for which the client sleeps.
    pub stall: u32,
    /// How fast its clock runs, against the server's.
    pub clock_rate: f64,
    backlog: Duration,
    pub address: SocketAddr,
}

impl Peer {
    pub fn session(&self) -> &Session {
        self.client.get()
    }

    pub fn id(&self) -> Option<PlayerId> {
        self.session().me
    }

    fn post(&mut self, now: Duration) {
        self.client.get_mut::<PacketQueue>().collect().for_each(|packet| self.up.send(packet, now));
    }
}

impl Rig {
    pub fn new(config: Config) -> Self {
        Self {
            seed: config.seed,
            server: Server::new(config),
            peers: Vec::new(),
            client_rules: None,
            server_stall: 0,
            frame_time: Duration::ZERO,
            server_backlog: 0,
            now: Duration::ZERO,
            joined: 0,
        }
    }

    /// Adds a client, which connects over the next ticks.
    pub fn join(&mut self, hello: Hello, driver: impl Driver, link: LinkSpec) -> Result<()> {
        let ticket = Ticket::try_from(self.server.admit(hello)?)?;
        self.connect(ticket, driver, link);
        Ok(())
    }

    /// The same, with a ticket that the server has already given.
    pub fn connect(&mut self, mut ticket: Ticket, driver: impl Driver, link: LinkSpec) {
        ticket.rules = self.client_rules.clone().unwrap_or(ticket.rules);
        self.joined = self.joined.wrapping_add(1);
        let [up, down] = Wire::pair(&link, self.seed.rotate_left(16) ^ u64::from(self.joined));
        let mut client = Headless::new(ticket);
        driver.attach(&mut client);
        self.peers.push(Peer {
            client,
            up,
            down,
            meter: Meter::default(),
            drift: Drift::default(),
            stall: 0,
            clock_rate: 1.0,
            backlog: Duration::ZERO,
            address: (Ipv4Addr::LOCALHOST, self.joined).into(),
        });
    }

    /// Makes a client say goodbye, and runs until that has had time to arrive.
    pub fn leave(&mut self, index: usize) {
        self.peers[index].client.disconnect();
        self.peers[index].post(self.now);
        while self.peers[index].up.next_arrival().is_some() {
            self.tick();
        }
        self.peers.remove(index);
    }

    /// Runs until every client plays.
    pub fn sync(&mut self) -> Result<()> {
        for _ in 0..SYNC_TICKS {
            if self.peers.iter().all(|peer| peer.session().status == Status::Playing) {
                break;
            }
            self.tick();
        }
        let late = self.peers.iter().filter(|peer| peer.session().status != Status::Playing).count();
        ensure!(
            late == 0,
            "{late} of the clients could not connect in {} s; try a link that loses less",
            SYNC_TICKS / TICK_HZ
        );
        Ok(())
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    /// A tick of time, a frame of each client that is awake, then one of the server.
    pub fn tick(&mut self) {
        self.wait(TICK);
        for index in 0..self.peers.len() {
            let peer = &mut self.peers[index];
            peer.backlog += TICK.mul_f64(peer.clock_rate);
            if peer.stall == 0 {
                let elapsed = std::mem::take(&mut peer.backlog);
                self.client_frame(index, elapsed);
            } else {
                peer.stall -= 1;
            }
        }
        if self.server_stall == 0 {
            self.server_frame();
        } else {
            self.server_stall -= 1;
            self.server_backlog += 1;
        }
    }

    pub fn wait(&mut self, time: Duration) {
        self.now += time;
    }

    /// A frame of one client, which it takes to come `elapsed` after its last.
    pub fn client_frame(&mut self, index: usize, elapsed: Duration) {
        let peer = &mut self.peers[index];
        while let Some(packet) = peer.down.receive(self.now) {
            peer.client.get_mut::<PacketQueue>().deliver(packet);
        }
        peer.client.update(elapsed);
        peer.meter.read(&peer.client);
        peer.drift.note_predictions(&peer.client);
        peer.post(self.now);
    }

    /// A frame of the server, which plays a tick and any that it slept through.
    pub fn server_frame(&mut self) {
        let began = Instant::now();
        for peer in &mut self.peers {
            while let Some(packet) = peer.up.receive(self.now) {
                self.server.receive(peer.address.into(), packet);
            }
        }
        self.server.advance(1 + std::mem::take(&mut self.server_backlog));
        self.server.collect(|route, packet| {
            if let Ok(index) = self.peers.binary_search_by_key(&route.client, |peer| peer.address) {
                self.peers[index].down.send(packet, self.now);
            }
        });
        self.frame_time = began.elapsed();

        let game = self.server.game();
        for peer in &mut self.peers {
            if let Some(player) = peer.id().and_then(|id| game.player(id)) {
                peer.drift.compare(player, game.now());
            }
        }
    }
}
