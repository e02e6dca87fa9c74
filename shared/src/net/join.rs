//! Joining: one TCP exchange on the server's port, in which a client says who it is and gets a connect token and the
//! rules, or the reason why not. The game itself then runs over UDP, and the server's key never leaves it.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Shutdown, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::protocol::VERSION;
use crate::file::MAX_FILE_BYTES;
use crate::rules::RulesText;

pub const DEFAULT_PORT: u16 = 5888;
pub const MAX_NAME_CHARS: usize = 24;

const MAGIC: [u8; 5] = *b"swoop";
const MAX_HELLO_BYTES: u64 = 1024;
/// The arena is written out afresh, which can be several times longer than its file.
const MAX_ANSWER_BYTES: u64 = 8 * MAX_FILE_BYTES;
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    /// Without one, the server picks.
    pub hunter: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Welcome {
    pub token: Vec<u8>,
    pub rules: RulesText,
    pub snapshot_hz: u8,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// It stays first and as it is, so that every version can read it.
    #[error("it speaks protocol {0} and this program speaks {VERSION}; run the same release of Swoop on both")]
    Version(u64),
    #[error("it is full, at {0} players; start it with a higher --max-players")]
    Full(usize),
    #[error("{0}")]
    Invalid(String),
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

/// A host, with the default port if it names none.
#[derive(Debug, Clone)]
pub struct Address(String);

impl std::str::FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Ok(ip) = text.trim_matches(['[', ']']).parse::<IpAddr>() {
            return Ok(SocketAddr::new(ip, DEFAULT_PORT).into());
        }
        match text.rsplit_once(':') {
            Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(Self(text.to_owned())),
            None if !text.is_empty() => Ok(Self(format!("{text}:{DEFAULT_PORT}"))),
            _ => Err("expected HOST or HOST:PORT, with a port from 0 to 65535".to_owned()),
        }
    }
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self(address.to_string())
    }
}

impl std::fmt::Display for Address {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Address {
    pub fn resolve(&self) -> io::Result<Vec<SocketAddr>> {
        Ok(self.0.to_socket_addrs()?.collect())
    }
}

/// The name, if it is fit to show to other players.
pub fn check_name(name: &str) -> Result<String, String> {
    let fit = !name.trim().is_empty() && name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control);
    fit.then(|| name.to_owned())
        .ok_or_else(|| format!("a name has 1 to {MAX_NAME_CHARS} characters, and no control characters"))
}

/// Asks a server for a place. Also returns the address that answered, which is where the game's packets go.
pub fn ask(server: &Address, hello: &Hello) -> Result<(Welcome, SocketAddr), JoinError> {
    let exchange = || {
        let mut stream = Err(io::Error::from(io::ErrorKind::AddrNotAvailable));
        for address in server.resolve()? {
            stream = stream.or_else(|_| TcpStream::connect_timeout(&address, PATIENCE));
        }
        let stream = stream?;
        let peer = stream.peer_addr()?;
        write(&stream, &(MAGIC, VERSION, hello))?;
        Ok((decode::<Answer>(&read(&stream, MAX_ANSWER_BYTES)?)?, peer))
    };
    let (answer, peer) = exchange().map_err(|error| JoinError::Absent(server.to_string(), error))?;
    Ok((answer.map_err(|refusal| JoinError::Refused(server.to_string(), refusal))?, peer))
}

/// The server's side of one exchange.
pub fn answer(stream: &TcpStream, decide: impl FnOnce(Hello) -> Option<Answer>) -> io::Result<()> {
    let bytes = read(stream, MAX_HELLO_BYTES)?;
    let answer = match decode::<([u8; 5], u64)>(&bytes)? {
        (MAGIC, VERSION) => decide(decode::<([u8; 5], u64, Hello)>(&bytes)?.2),
        (MAGIC, _) => Some(Err(Refusal::Version(VERSION))),
        _ => None,
    };
    answer.map_or(Ok(()), |answer| write(stream, &answer))
}

/// Each side sends one message, and closing its half of the stream marks the end.
fn write(mut stream: &TcpStream, message: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(&postcard::to_stdvec(message).map_err(io::Error::other)?)?;
    stream.shutdown(Shutdown::Write)
}

fn read(stream: &TcpStream, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.set_read_timeout(Some(PATIENCE))?;
    match stream.take(limit).read_to_end(&mut bytes) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(io::ErrorKind::TimedOut.into()),
        result => result.map(|_| bytes),
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(|_| io::Error::other("what answered does not speak Swoop's protocol"))
}
