//! The TCP side of the port: checks passwords, limits guesses, and passes on what players and admins ask.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use bevy::log::warn;
use rand::seq::IndexedRandom;
use swoop_net::join::{AdminCommand, Channel, MAX_HELLO_BYTES, Refusal, Role};
use swoop_net::packed_rules::MAX_RULES_BYTES;

use super::monitor::Monitor;
use super::tcp::{self, Acceptor, lock};
use crate::admin;
use crate::server::{Server, Task};

/// The most wrong guesses from one address in a window, and the most that are remembered in all.
const MAX_GUESSES_EACH: usize = 5;
const MAX_GUESSES: usize = 4096;
const GUESS_WINDOW: Duration = Duration::from_secs(60);

#[derive(Clone, Default)]
pub struct Secrets {
    /// Without one, anyone may join.
    pub password: Option<String>,
    /// Without one, nobody may give admin commands.
    pub admin: Option<String>,
}

/// 59 bits, in letters and digits that are hard to mistake for each other.
pub fn generate_secret() -> String {
    let mut rng = rand::rng();
    let letters = b"abcdefghjkmnpqrstuvwxyz23456789".choose_iter(&mut rng).into_iter().flatten().take(12);
    letters.map(|letter| char::from(*letter)).collect()
}

struct Listener {
    secrets: Secrets,
    monitor: Arc<Monitor>,
    tasks: Sender<Task>,
    wrong_guesses: Mutex<Vec<(IpAddr, Instant)>>,
}

/// `address` is the socket's.
pub fn open(
    socket: TcpListener,
    address: SocketAddr,
    secrets: Secrets,
    monitor: Arc<Monitor>,
    tasks: Sender<Task>,
) -> Acceptor {
    let listener = Listener { secrets, monitor, tasks, wrong_guesses: Mutex::default() };
    tcp::accept(socket, address, move |stream, from| listener.exchange(stream, from))
}

impl Listener {
    fn exchange(&self, stream: TcpStream, from: IpAddr) -> io::Result<()> {
        let secret = |role: Role| match role {
            Role::Player => Ok(self.secrets.password.as_deref()),
            Role::Admin => self.secrets.admin.as_deref().map(Some).ok_or(Refusal::NoAdmin),
        };
        match Channel::answer(stream, secret, |role, right| self.judge(from, role, right))? {
            Some((mut channel, Role::Player)) => {
                let hello = channel.receive_sealed(MAX_HELLO_BYTES)?;
                let reservation = Arc::new(OnceLock::new());
                let held = Arc::clone(&reservation);
                let is_waiting = Box::new(move || held.get().is_none_or(is_open));
                let sent = channel.send_sealed(&self.ask(|server| server.admit_while(hello, is_waiting))?);
                let stream = channel.into_stream();
                stream.set_nonblocking(true)?;
                drop(reservation.set(stream));
                sent
            }
            Some((mut channel, Role::Admin)) => {
                let command = channel.receive_sealed(MAX_RULES_BYTES)?;
                let reply = match command {
                    AdminCommand::Arena(text) => {
                        let arena = admin::read_arena(text);
                        self.ask(|server| {
                            admin::logged(arena.and_then(|arena| admin::change_arena(arena, server.authority_mut())))
                        })?
                    }
                    command => self.ask(|server| server.administer(command))?,
                };
                channel.send_sealed(&reply)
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
        drop(self.tasks.send(Box::new(move |server| drop(reply.send(question(server))))));
        answer.recv().map_err(io::Error::other)
    }
}

/// A player says nothing after its hello, so anything to read is the end of the connection.
fn is_open(stream: &TcpStream) -> bool {
    stream.peek(&mut [0]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
}
