//! The TCP side of the port: checks passwords, limits guesses, and passes on what players and admins ask.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bevy::log::warn;
use rand::seq::IndexedRandom;
use swoop_shared::net::join::{Channel, LONG, Refusal, Role, SHORT};

use super::{Errand, Monitor};
use crate::Server;

/// The most exchanges under way at once: in all, and from one address.
const MAX_CALLS: usize = 256;
const MAX_CALLS_EACH: usize = 32;
/// The most wrong guesses from one address in a window, and the most that are remembered in all.
const MAX_GUESSES_EACH: usize = 5;
const MAX_GUESSES: usize = 4096;
const GUESS_WINDOW: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub struct Secrets {
    /// Without one, anyone may join.
    pub password: Option<String>,
    /// Without one, nobody may give orders.
    pub admin: Option<String>,
}

/// 59 bits, in letters and digits that are hard to mistake for each other.
pub fn generate_secret() -> String {
    let mut rng = rand::rng();
    let letters = b"abcdefghjkmnpqrstuvwxyz23456789".choose_iter(&mut rng).into_iter().flatten().take(12);
    letters.map(|letter| char::from(*letter)).collect()
}

struct Door {
    secrets: Secrets,
    monitor: Arc<Monitor>,
    errands: Sender<Errand>,
    closed: AtomicBool,
    /// How many exchanges each address has under way.
    calls: Mutex<HashMap<IpAddr, usize>>,
    wrong_guesses: Mutex<Vec<(IpAddr, Instant)>>,
}

/// Dropping it closes the door, and frees the port.
pub struct OpenDoor {
    door: Arc<Door>,
    address: SocketAddr,
}

/// `address` is where this machine reaches the listener.
pub fn open(
    listener: TcpListener,
    address: SocketAddr,
    secrets: Secrets,
    monitor: Arc<Monitor>,
    errands: Sender<Errand>,
) -> OpenDoor {
    let door = Arc::new(Door {
        secrets,
        monitor,
        errands,
        closed: false.into(),
        calls: Mutex::default(),
        wrong_guesses: Mutex::default(),
    });
    let open = OpenDoor { door: Arc::clone(&door), address };
    thread::spawn(move || {
        while !door.closed.load(Ordering::Relaxed) {
            match listener.accept() {
                Ok((stream, from)) => door.receive(stream, origin(from)),
                // Out of file handles, most likely. They come back as exchanges end.
                Err(_) => thread::sleep(Duration::from_millis(50)),
            }
        }
    });
    open
}

impl Drop for OpenDoor {
    fn drop(&mut self) {
        self.door.closed.store(true, Ordering::Relaxed);
        // Its thread waits in `accept`, which only a connection ends.
        drop(TcpStream::connect_timeout(&self.address, Duration::from_millis(100)));
    }
}

/// Whom limits count against. One IPv6 subscriber has a whole /64.
fn origin(from: SocketAddr) -> IpAddr {
    match from.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Door {
    /// Each exchange gets a thread, so that a slow one holds up neither the tick nor the next.
    fn receive(self: &Arc<Self>, stream: TcpStream, from: IpAddr) {
        let mut calls = lock(&self.calls);
        if calls.values().sum::<usize>() >= MAX_CALLS || calls.get(&from).is_some_and(|count| *count >= MAX_CALLS_EACH)
        {
            return;
        }
        let door = Arc::clone(self);
        let call = thread::Builder::new().spawn(move || {
            // Whoever breaks off the exchange has only itself to tell.
            drop(door.exchange(stream, from));
            lock(&door.calls).retain(|address, count| {
                *count -= usize::from(*address == from);
                *count > 0
            });
        });
        if call.is_ok() {
            *calls.entry(from).or_default() += 1;
        }
    }

    fn exchange(&self, stream: TcpStream, from: IpAddr) -> io::Result<()> {
        let secret = |role: Role| match role {
            Role::Player => Ok(self.secrets.password.as_deref()),
            Role::Admin => self.secrets.admin.as_deref().map(Some).ok_or(Refusal::NoAdmin),
        };
        match Channel::answer(stream, secret, |role, right| self.judge(from, role, right))? {
            Some((mut channel, Role::Player)) => {
                let hello = channel.receive_sealed(SHORT)?;
                channel.send_sealed(&self.ask(|server| server.admit(hello))?)
            }
            Some((mut channel, Role::Admin)) => {
                let order = channel.receive_sealed(LONG)?;
                channel.send_sealed(&self.ask(|server| server.obey(order))?)
            }
            None => Ok(()),
        }
    }

    /// Past the limit even the right guess is refused, or the limit would slow nobody down.
    fn judge(&self, from: IpAddr, role: Role, right: bool) -> Result<(), Refusal> {
        let mut wrong = lock(&self.wrong_guesses);
        wrong.retain(|(_, when)| when.elapsed() < GUESS_WINDOW);
        let guessable = role == Role::Admin || self.secrets.password.is_some();
        if guessable && wrong.iter().filter(|(address, _)| *address == from).count() >= MAX_GUESSES_EACH {
            return Err(Refusal::TooManyGuesses);
        }
        if right {
            return Ok(());
        }
        if guessable {
            wrong.insert(0, (from, Instant::now()));
            wrong.truncate(MAX_GUESSES);
            self.monitor.count_wrong_guess();
            warn!(%from, ?role, "wrong password");
        }
        Err(if role == Role::Admin { Refusal::WrongSecret } else { Refusal::WrongPassword })
    }

    fn ask<T: Send + 'static>(&self, question: impl FnOnce(&mut Server) -> T + Send + 'static) -> io::Result<T> {
        let (reply, answer) = channel();
        drop(self.errands.send(Box::new(move |server| drop(reply.send(question(server))))));
        answer.recv().map_err(io::Error::other)
    }
}
