//! Runs a [`Server`] on real sockets and the wall clock.

mod agones;
mod door;
mod monitor;
mod watcher;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Instant;

use swoop_shared::bots::Routes;
use swoop_shared::net::join::Address;
use swoop_shared::net::{Bytes, MAX_PACKET_BYTES, TIMEOUT};
use swoop_shared::time::{TICK, TICK_HZ};

pub use self::agones::Agones;
pub use self::door::{Secrets, generate_secret};
pub use self::monitor::Monitor;
use crate::{Config, RecordError, Recording, Server};

/// The most packets read for one frame, so that a flood cannot hold up the tick.
const MAX_PACKETS_A_FRAME: usize = 2048;
/// With port 0, how many free UDP ports to try for one that is free for TCP too.
const PORT_TRIES: usize = 16;

/// Work that another thread has for the server, which does it between frames.
type Errand = Box<dyn FnOnce(&mut Server) + Send>;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}; choose another address with {flag}")]
pub struct BindError {
    address: Address,
    cause: io::Error,
    flag: &'static str,
}

/// The two sockets of one port: TCP for joining and UDP for playing.
pub struct Host {
    pub secrets: Secrets,
    pub monitor: Arc<Monitor>,
    door: TcpListener,
    socket: UdpSocket,
    address: SocketAddr,
}

impl Host {
    /// At any address but loopback, it starts with a generated password.
    pub fn bind(address: &Address) -> Result<Self, BindError> {
        let bind = |candidates: &[SocketAddr]| {
            let socket = UdpSocket::bind(candidates)?;
            socket.set_nonblocking(true)?;
            let address = socket.local_addr()?;
            let secrets = Secrets { password: (!address.ip().is_loopback()).then(generate_secret), admin: None };
            Ok(Self { secrets, monitor: Arc::default(), door: TcpListener::bind(address)?, socket, address })
        };
        let host = address.resolve().and_then(|candidates| {
            // Only the first, or a taken `localhost` port would quietly be served on its other address.
            let first = &candidates[..candidates.len().min(1)];
            (1..PORT_TRIES).fold(bind(first), |host: io::Result<Self>, _| host.or_else(|_| bind(first)))
        });
        host.map_err(|cause| BindError { address: address.clone(), cause, flag: "--bind" })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where this machine reaches it, even if it listens on every address.
    pub fn local_address(&self) -> SocketAddr {
        match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, self.address.port()).into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, self.address.port()).into(),
            _ => self.address,
        }
    }

    /// Serves until `stop` is set, then tells the clients. Calls `ready` once it answers.
    pub fn serve(self, config: Config, stop: &AtomicBool, ready: impl FnOnce()) -> Result<(), RecordError> {
        let (folder, watched) = (config.record.clone(), config.watched.clone());
        // On the wall clock nothing waits for a survey: neither listening, nor the tick in which the first bot joins.
        let mut server = Server::new(Config { routes: Some(Arc::new(Routes::empty())), ..config });
        let game = server.game_mut();
        game.add_npcs();
        game.game.forget_events();
        game.recording =
            folder.and_then(|folder| Recording::to_folder(&folder, &game.game).inspect_err(RecordError::log).ok());

        let (errands, waiting): (Sender<Errand>, _) = channel();
        let address = self.local_address();
        let _door = door::open(self.door, address, self.secrets, Arc::clone(&self.monitor), errands.clone());
        let _watcher = watcher::watch(watched, errands);
        ready();

        let send = |to: SocketAddr, packet: Bytes| {
            self.monitor.count_sent(packet.len());
            // A packet that cannot be sent is a lost packet.
            drop(self.socket.send_to(&packet, to));
        };
        let (mut played_until, mut buffer) = (Instant::now(), [0; MAX_PACKET_BYTES]);
        while !stop.load(Ordering::Relaxed) {
            thread::sleep((played_until + TICK).saturating_duration_since(Instant::now()));
            let began = Instant::now();
            waiting.try_iter().for_each(|errand| errand(&mut server));
            for _ in 0..MAX_PACKETS_A_FRAME {
                match self.socket.recv_from(&mut buffer) {
                    Ok((length, from)) => {
                        self.monitor.count_received(length);
                        server.receive(from, Bytes::copy_from_slice(&buffer[..length]));
                    }
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                    // Some systems report here that an earlier packet met a closed port.
                    Err(_) => {}
                }
            }
            let due = played_until.elapsed().div_duration_f64(TICK) as u32;
            played_until += TICK * due;
            server.advance(due.min(TIMEOUT.as_secs() as u32 * TICK_HZ - 1));
            server.collect(send);
            self.monitor.count_frame(due, began.elapsed(), server.game_mut().head_count());
        }
        server.stop();
        server.collect(send);
        server.game_mut().recording.take().map_or(Ok(()), Recording::finish)
    }
}
