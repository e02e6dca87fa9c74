//! Runs a [`Server`] on real sockets and the wall clock.

mod agones;
mod listener;
mod monitor;
mod pace;
mod tcp;
mod udp;
mod watcher;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};
use std::{io, thread};

use swoop_net::Bytes;
use swoop_net::join::Address;

pub use self::agones::Agones;
pub use self::listener::{Secrets, generate_secret};
pub use self::monitor::Monitor;
use self::pace::Pace;
pub use self::tcp::BindError;
use self::udp::Socket;
use crate::config::Config;
use crate::recording::{RecordError, Recording};
use crate::server::{Route, Server, Task};

/// With port 0, how many free UDP ports to try for one that is free for TCP too.
const PORT_TRIES: usize = 16;
/// How long a server that is stopping waits for its recording to be written.
const DISK_PATIENCE: Duration = Duration::from_secs(1);

/// The two sockets of one port: TCP for joining and UDP for playing.
pub struct Host {
    pub secrets: Secrets,
    pub monitor: Arc<Monitor>,
    listener: TcpListener,
    socket: Socket,
    address: SocketAddr,
}

impl Host {
    /// At any address but loopback, it starts with a generated password.
    pub fn bind(address: &Address) -> Result<Self, BindError> {
        let bind = |candidates: &[SocketAddr]| {
            let socket = Socket::bind(candidates)?;
            let address = socket.address()?;
            let secrets = Secrets { password: (!address.ip().is_loopback()).then(generate_secret), admin: None };
            Ok(Self { secrets, monitor: Arc::default(), listener: TcpListener::bind(address)?, socket, address })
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
        tcp::from_here(self.address)
    }

    /// Serves until `stop` is set, then tells the clients. Calls `ready` once it answers.
    pub fn serve(self, config: Config, stop: &AtomicBool, ready: impl FnOnce()) -> Result<(), RecordError> {
        let (folder, watched) = (config.record.clone(), config.watched.clone());
        // On the wall clock nothing waits for a survey: neither listening, nor the tick in which the first bot joins.
        let mut server = Server::new(Config { surveys_in_background: true, ..config });
        let authority = server.authority_mut();
        authority.add_npcs();
        authority.game.forget_events();
        authority.recording = folder.map(|folder| Recording::new(folder, &authority.game));

        let (tasks, waiting): (Sender<Task>, _) = channel();
        let _listener =
            listener::open(self.listener, self.address, self.secrets, Arc::clone(&self.monitor), tasks.clone());
        let _watcher = watcher::watch(watched, tasks);
        ready();

        let send = |to: Route, packet: Bytes| {
            self.monitor.count_sent(packet.len());
            self.socket.send(to, &packet);
        };
        let (mut pace, mut buffer) = (Pace::new(Instant::now()), self.socket.buffer());
        while !stop.load(Ordering::Relaxed) {
            thread::sleep(pace.next_tick().saturating_duration_since(Instant::now()));
            let began = Instant::now();
            waiting.try_iter().for_each(|task| task(&mut server));
            self.socket.receive(&mut buffer, |from, packet| {
                self.monitor.count_received(packet.len());
                server.receive(from, Bytes::copy_from_slice(packet));
            });
            let ticks = pace.take(Instant::now());
            server.advance(ticks);
            server.collect(send);
            pace.note_cost(ticks, began.elapsed());
            self.monitor.count_waiting(std::mem::take(&mut server.authority_mut().waited_ticks));
            self.monitor.count_frame(ticks, began.elapsed(), server.authority_mut().head_count());
        }
        server.stop();
        server.collect(send);
        server.authority_mut().recording.take().map_or(Ok(()), |recording| recording.finish(DISK_PATIENCE))
    }
}
