//! Carries a client's packets over a real socket, through the link model.
//!
//! Threads do the waiting, so that the model's delay is not rounded up to the client's frames.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpStream, UdpSocket};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bytes::Bytes;
use lightyear::prelude::LinkSystems;

use crate::client::{self, PacketQueue, Ticket};
use crate::join::{Endpoint, Hello, JoinError, Watch};
use crate::link::{LinkSpec, Wire};
use crate::packet::MAX_PACKET_BYTES;

/// How soon the receiving thread notices that the link is gone.
const POLL: Duration = Duration::from_millis(200);

/// A place on a server, and the socket to play there through.
pub struct Connection {
    pub ticket: Ticket,
    link: UdpLink,
}

#[derive(Resource)]
pub struct UdpLink {
    start: Instant,
    spec: LinkSpec,
    up: Sender<(LinkSpec, Bytes)>,
    down: Arc<Mutex<Wire>>,
    sending: JoinHandle<()>,
    /// Holds the place until the client has connected.
    _reservation: TcpStream,
}

pub fn plugin(app: &mut App) {
    let deliver = |link: Res<UdpLink>, mut packet_queue: ResMut<PacketQueue>| link.deliver(&mut packet_queue);
    let collect = |link: Res<UdpLink>, mut packet_queue: ResMut<PacketQueue>| link.collect(&mut packet_queue);
    app.add_systems(PreUpdate, deliver.before(LinkSystems::Receive).run_if(resource_exists::<UdpLink>))
        .add_systems(PostUpdate, collect.after(LinkSystems::Send).run_if(resource_exists::<UdpLink>));
}

/// Stops taking packets. The thread that it returns ends once those in flight have left.
pub fn close(world: &mut World) -> Option<JoinHandle<()>> {
    world.remove_resource::<UdpLink>().map(|link| link.sending)
}

impl Connection {
    /// Asks for a place, and waits for the answer. `seed` seeds the link model.
    pub fn open(server: &Endpoint, hello: &Hello, spec: &LinkSpec, seed: u64) -> Result<Self, JoinError> {
        Self::open_watched(server, hello, spec, seed, &|_| true)
    }

    pub fn open_watched(
        server: &Endpoint,
        hello: &Hello,
        spec: &LinkSpec,
        seed: u64,
        watch: Watch,
    ) -> Result<Self, JoinError> {
        let (welcome, reservation) = server.join_watched(hello, watch)?;
        let ticket = Ticket::try_from(welcome)?;
        let link = UdpLink::open(reservation, spec, seed);
        Ok(Self { ticket, link: link.map_err(|error| JoinError::Absent(server.address.to_string(), error))? })
    }

    /// Has an app with the client's plugin and this one play there.
    pub fn start(self, world: &mut World) {
        world.insert_resource(self.link);
        client::connect(world, self.ticket);
        world.resource_mut::<client::Session>().download.in_background = true;
    }
}

impl UdpLink {
    fn open(reservation: TcpStream, spec: &LinkSpec, seed: u64) -> io::Result<Self> {
        let server = reservation.peer_addr()?;
        let local: IpAddr = match server.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        socket.connect(server)?;
        socket.set_read_timeout(Some(POLL))?;

        let (start, [up_wire, down_wire], (up, outgoing)) = (Instant::now(), Wire::pair(spec, seed), channel());
        let down = Arc::new(Mutex::new(down_wire));
        let (reader, incoming) = (socket.try_clone()?, Arc::downgrade(&down));
        thread::spawn(move || receive(&reader, &incoming, start));
        let sending = thread::spawn(move || send(&socket, up_wire, &outgoing, start));
        Ok(Self { start, spec: spec.clone(), up, down, sending, _reservation: reservation })
    }

    /// Changes the link model from the next packet on.
    pub fn set_spec(&mut self, spec: &LinkSpec) {
        self.spec = spec.clone();
        if let Ok(mut wire) = self.down.lock() {
            wire.spec = spec.clone();
        }
    }

    /// Puts the packets that have arrived in the packet queue.
    fn deliver(&self, packet_queue: &mut PacketQueue) {
        let Ok(mut wire) = self.down.lock() else { return };
        while let Some(packet) = wire.receive(self.start.elapsed()) {
            packet_queue.deliver(packet);
        }
    }

    /// Sends the packets that wait in the packet queue.
    fn collect(&self, packet_queue: &mut PacketQueue) {
        packet_queue.collect().for_each(|packet| drop(self.up.send((self.spec.clone(), packet))));
    }
}

fn send(socket: &UdpSocket, mut wire: Wire, outgoing: &Receiver<(LinkSpec, Bytes)>, start: Instant) {
    loop {
        while let Some(packet) = wire.receive(start.elapsed()) {
            // A packet that cannot be sent is a lost packet, and silence ends the connection in its own time.
            drop(socket.send(&packet));
        }
        let wait = wire.next_arrival().map(|due| due.saturating_sub(start.elapsed()));
        match (outgoing.recv_timeout(wait.unwrap_or(POLL)), wait) {
            (Ok((spec, packet)), _) => {
                wire.spec = spec;
                wire.send(packet, start.elapsed());
            }
            (Err(RecvTimeoutError::Timeout), _) => {}
            (Err(RecvTimeoutError::Disconnected), Some(wait)) => thread::sleep(wait),
            (Err(RecvTimeoutError::Disconnected), None) => return,
        }
    }
}

fn receive(socket: &UdpSocket, incoming: &Weak<Mutex<Wire>>, start: Instant) {
    let mut buffer = [0; MAX_PACKET_BYTES];
    loop {
        let received = socket.recv(&mut buffer);
        let Some(wire) = incoming.upgrade() else { return };
        if let (Ok(length), Ok(mut wire)) = (received, wire.lock()) {
            wire.send(Bytes::copy_from_slice(&buffer[..length]), start.elapsed());
        }
    }
}
