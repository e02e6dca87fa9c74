//! Runs a [`Server`] on real sockets and the wall clock.

use std::io;
use std::net::{SocketAddr, TcpListener, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::Instant;

use swoop_shared::net::join::{self, Address, Answer, Hello};
use swoop_shared::net::{Bytes, MAX_PACKET_BYTES, TIMEOUT};
use swoop_shared::time::{TICK, TICK_HZ};

use crate::{Config, RecordError, Recording, Server};

/// The most people who may be in the middle of asking to join.
const MAX_ASKING: usize = 64;
/// The most packets read for one frame, so that a flood cannot hold up the tick.
const MAX_PACKETS_A_FRAME: usize = 4096;
/// With port 0, how many free UDP ports to try for one that is free for TCP too.
const PORT_TRIES: usize = 16;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}; choose another address with --bind")]
pub struct BindError {
    address: Address,
    cause: io::Error,
}

/// The two sockets of one port: TCP for joining and UDP for playing.
pub struct Host {
    door: TcpListener,
    socket: UdpSocket,
    address: SocketAddr,
}

impl Host {
    pub fn bind(address: &Address) -> Result<Self, BindError> {
        let bind = |candidates: &[SocketAddr]| {
            let socket = UdpSocket::bind(candidates)?;
            socket.set_nonblocking(true)?;
            let address = socket.local_addr()?;
            Ok(Self { door: TcpListener::bind(address)?, socket, address })
        };
        let host = address.resolve().and_then(|candidates| {
            // Only the first, or a taken `localhost` port would quietly be served on its other address.
            let first = &candidates[..candidates.len().min(1)];
            (1..PORT_TRIES).fold(bind(first), |host: io::Result<Self>, _| host.or_else(|_| bind(first)))
        });
        host.map_err(|cause| BindError { address: address.clone(), cause })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` is set, then tells the clients. Calls `ready` once it answers.
    pub fn serve(self, config: Config, stop: &AtomicBool, ready: impl FnOnce()) -> Result<(), RecordError> {
        let folder = config.record.clone();
        let mut server = Server::new(config);
        let game = server.game_mut();
        game.add_npcs();
        game.game.forget_events();
        game.recording = folder.map(|folder| Recording::to_folder(&folder, &game.game)).transpose()?;
        let (ask, asked) = channel();
        thread::spawn(move || keep_door(&self.door, &ask));
        ready();

        // A packet that cannot be sent is a lost packet.
        let send = |to: SocketAddr, packet: Bytes| drop(self.socket.send_to(&packet, to));
        let (mut played_until, mut buffer) = (Instant::now(), [0; MAX_PACKET_BYTES]);
        while !stop.load(Ordering::Relaxed) {
            thread::sleep((played_until + TICK).saturating_duration_since(Instant::now()));
            for (hello, reply) in asked.try_iter() {
                drop(reply.send(server.admit(hello)));
            }
            for _ in 0..MAX_PACKETS_A_FRAME {
                match self.socket.recv_from(&mut buffer) {
                    Ok((length, from)) => server.receive(from, Bytes::copy_from_slice(&buffer[..length])),
                    Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                    // Some systems report here that an earlier packet met a closed port.
                    Err(_) => {}
                }
            }
            let due = played_until.elapsed().div_duration_f64(TICK) as u32;
            played_until += TICK * due;
            server.advance(due.min(TIMEOUT.as_secs() as u32 * TICK_HZ - 1));
            server.collect(send);
        }
        server.stop();
        server.collect(send);
        server.game_mut().recording.take().map_or(Ok(()), Recording::finish)
    }
}

/// Each exchange gets a thread, so that a slow one holds up neither the tick nor the next.
fn keep_door(door: &TcpListener, ask: &Sender<(Hello, Sender<Answer>)>) {
    let asking = Arc::new(());
    for stream in door.incoming().flatten().filter(|_| Arc::strong_count(&asking) <= MAX_ASKING) {
        let (ask, counted) = (ask.clone(), Arc::clone(&asking));
        thread::spawn(move || {
            // Whoever breaks off the exchange has only itself to tell.
            drop(join::answer(&stream, |hello| {
                let (reply, answer) = channel();
                ask.send((hello, reply)).ok()?;
                answer.recv().ok()
            }));
            drop(counted);
        });
    }
}
