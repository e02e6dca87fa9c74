//! Joining, and admins' orders: each is one private exchange over TCP on the server's port. A player gets a connect
//! token and the rules, or the reason why not. The game then runs over UDP, and the server's key never leaves it.

mod address;
mod channel;

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::address::{Address, DEFAULT_PORT};
pub use self::channel::{Channel, LONG, Role, SHORT};
use super::protocol::VERSION;
use crate::event::PlayerId;
use crate::game::MatchMode;
use crate::math::Vec3;
use crate::rules::RulesText;
use crate::time::Tick;

pub const MAX_NAME_CHARS: usize = 24;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    /// Without one, the server picks.
    pub hunter: Option<String>,
    pub spectate: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Welcome {
    pub token: Vec<u8>,
    pub rules: Arc<RulesText>,
    pub snapshot_hz: u8,
    /// The server's, as it answered.
    pub tick: Tick,
}

/// What only an admin may ask.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Order {
    /// List who is playing.
    Players,
    Kick(String),
    /// The text of an arena file. A new match starts on it.
    Arena(String),
    Mode(MatchMode),
    /// The text of an overlay on the match's tuning.
    Tune(String),
    /// Respawn a player at once, as this hunter and at this place, or where it is.
    Place {
        player: PlayerId,
        hunter: String,
        at: Option<Vec3>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// It stays first and as it is, so that every version can read it.
    #[error("it speaks protocol {0} and this program speaks {VERSION}; run the same release of Swoop on both")]
    Version(u64),
    #[error("it is full, at {0} players; wait for a place, or raise its --max-players")]
    Full(usize),
    #[error("{0}")]
    Invalid(String),
    #[error("it needs a password; give one with --password")]
    NeedsPassword,
    #[error("wrong password")]
    WrongPassword,
    #[error("wrong admin secret")]
    WrongSecret,
    #[error("too many wrong passwords from this address; wait a minute")]
    TooManyGuesses,
    #[error("it takes no admin's orders; start it with --admin-secret")]
    NoAdmin,
    #[error(
        "it has no password, so yours cannot prove that it is the server you mean; \
         to join it anyway, leave out --password and SWOOP_PASSWORD"
    )]
    NoPassword,
}

pub type Answer = Result<Welcome, Refusal>;

#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("no Swoop server answers at {0} ({1}); start one with `swoop-server`, or check the address")]
    Absent(String, io::Error),
    #[error("the server at {0} refused: {1}")]
    Refused(String, Refusal),
    #[error("the server's welcome cannot be read: {0}")]
    Unreadable(String),
}

/// A server, and the password or admin secret to show it.
#[derive(Clone)]
pub struct Contact {
    pub address: Address,
    pub secret: Option<String>,
}

impl Contact {
    /// Asks for a place. Also returns the connection: the game's packets go to its address, and the server keeps
    /// the place only while it is open.
    pub fn join(&self, hello: &Hello) -> Result<(Welcome, TcpStream), JoinError> {
        self.exchange(Role::Player, hello)
    }

    /// Gives an admin's order, and returns what the server says to it.
    pub fn order(&self, order: &Order) -> Result<String, JoinError> {
        self.exchange(Role::Admin, order).map(|(reply, _)| reply)
    }

    fn exchange<A: DeserializeOwned>(
        &self,
        role: Role,
        question: &impl Serialize,
    ) -> Result<(A, TcpStream), JoinError> {
        let exchange = || {
            let mut stream = Err(io::Error::from(io::ErrorKind::AddrNotAvailable));
            for address in self.address.resolve()? {
                stream = stream.or_else(|_| TcpStream::connect_timeout(&address, channel::PATIENCE));
            }
            let mut channel = match Channel::call(stream?, role, self.secret.as_deref())? {
                Ok(channel) => channel,
                Err(refusal) => return Ok(Err(refusal)),
            };
            channel.send_sealed(question)?;
            let answer: Result<A, Refusal> = channel.receive_sealed(LONG)?;
            Ok(answer.map(|answer| (answer, channel.into_stream())))
        };
        let answer = exchange().map_err(|error| JoinError::Absent(self.address.to_string(), error))?;
        answer.map_err(|refusal| JoinError::Refused(self.address.to_string(), refusal))
    }
}

/// The name, if it is fit to show to other players.
pub fn check_name(name: &str) -> Result<String, String> {
    let fit = !name.trim().is_empty() && name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control);
    fit.then(|| name.to_owned())
        .ok_or_else(|| format!("a name has 1 to {MAX_NAME_CHARS} characters, and no control characters"))
}
