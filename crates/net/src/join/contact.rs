//! The asking end of an exchange.

use std::io;
use std::net::TcpStream;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::address::Address;
use super::channel::{self, Channel, Role, Watch};
use super::messages::{AdminCommand, Hello, Refusal, Welcome};
use crate::packed_rules::MAX_RULES_BYTES;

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
pub struct Endpoint {
    pub address: Address,
    pub secret: Option<String>,
}

impl Endpoint {
    /// Asks for a place. Also returns the connection: the game's packets go to its address, and the server keeps
    /// the place only while it is open.
    pub fn join(&self, hello: &Hello) -> Result<(Welcome, TcpStream), JoinError> {
        self.join_watched(hello, &|_| true)
    }

    pub fn join_watched(&self, hello: &Hello, watch: Watch) -> Result<(Welcome, TcpStream), JoinError> {
        self.exchange(Role::Player, hello, watch)
    }

    /// Gives an admin command, and returns what the server says to it.
    pub fn command(&self, command: &AdminCommand) -> Result<String, JoinError> {
        self.exchange(Role::Admin, command, &|_| true).map(|(reply, _)| reply)
    }

    fn exchange<A: DeserializeOwned>(
        &self,
        role: Role,
        question: &impl Serialize,
        watch: Watch,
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
            let answer: Result<A, Refusal> = channel.receive_watched(MAX_RULES_BYTES, watch)?;
            Ok(answer.map(|answer| (answer, channel.into_stream())))
        };
        let answer = exchange().map_err(|error| JoinError::Absent(self.address.to_string(), error))?;
        answer.map_err(|refusal| JoinError::Refused(self.address.to_string(), refusal))
    }
}
