//! One question and its answer over TCP, under a key that both ends derive from a password.
//!
//! SPAKE2 makes the key, so a listener learns nothing that would let it try passwords, and each connection is one
//! guess. Without a password the exchange is still private from a listener, but not from an impostor.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use chacha20poly1305::aead::Aead;
use chacha20poly1305::{ChaCha20Poly1305, KeyInit, Nonce};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use spake2::{Ed25519Group, Identity, Password, Spake2};

use super::messages::Refusal;
use crate::protocol::VERSION;

const MAGIC: [u8; 5] = *b"swoop";
/// The longest message from someone who has yet to prove anything.
pub const MAX_HELLO_BYTES: u32 = 1024;
/// How long the handshake may take, and then the question and its answer.
pub const PATIENCE: Duration = Duration::from_secs(5);
const LONG_PATIENCE: Duration = Duration::from_secs(60);
/// A long message is read in stretches of this many bytes.
const STRETCH: u64 = 32 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Player,
    Admin,
}

/// It is told the share of an answer that has come, and says whether to go on.
pub type Watch<'a> = &'a dyn Fn(f32) -> bool;

pub struct Channel {
    stream: TcpStream,
    deadline: Instant,
    cipher: Option<ChaCha20Poly1305>,
    /// The two ends take turns, so one count gives every sealed message its own nonce.
    sealed: u8,
}

impl Channel {
    /// The client's half of the handshake.
    pub fn call(stream: TcpStream, role: Role, secret: Option<&str>) -> io::Result<Result<Self, Refusal>> {
        let mut channel = Self::new(stream)?;
        channel.send(&(MAGIC, VERSION, role))?;
        let (locked, theirs): (bool, Vec<u8>) = match channel.receive(MAX_HELLO_BYTES)? {
            Ok(offer) => offer,
            Err(refusal) => return Ok(Err(refusal)),
        };
        // Nobody falls back to no secret, or an impostor could ask them to.
        match (secret, locked) {
            (None, true) => return Ok(Err(Refusal::NeedsPassword)),
            (Some(_), false) => return Ok(Err(Refusal::NoPassword)),
            _ => {}
        }
        let (spake, own) = start(secret, role);
        channel.send(&own)?;
        channel.use_key(spake, &theirs)?;
        channel.send_sealed(&())?;
        let verdict: Result<(), Refusal> = channel.receive(MAX_HELLO_BYTES)?;
        channel.deadline += LONG_PATIENCE;
        Ok(verdict.map(|()| channel))
    }

    /// The server's half. `secret` gives a role's secret, and `judge` has the last word on whether it was known.
    pub fn answer<'a>(
        stream: TcpStream,
        secret: impl FnOnce(Role) -> Result<Option<&'a str>, Refusal>,
        judge: impl FnOnce(Role, bool) -> Result<(), Refusal>,
    ) -> io::Result<Option<(Self, Role)>> {
        let mut channel = Self::new(stream)?;
        let greeting = channel.read_message(MAX_HELLO_BYTES)?;
        let offer = match decode::<([u8; 5], u64)>(&greeting)? {
            (MAGIC, VERSION) => {
                let (.., role) = decode::<([u8; 5], u64, Role)>(&greeting)?;
                secret(role).map(|secret| (role, secret.is_some(), start(secret, role)))
            }
            (MAGIC, _) => Err(Refusal::Version(VERSION)),
            _ => return Ok(None),
        };
        channel.send(&offer.as_ref().map(|(_, locked, (_, own))| (locked, own)))?;
        let Ok((role, _, (spake, _))) = offer else { return Ok(None) };

        let theirs: Vec<u8> = channel.receive(MAX_HELLO_BYTES)?;
        channel.use_key(spake, &theirs)?;
        let proof = channel.read_message(MAX_HELLO_BYTES)?;
        let verdict = judge(role, channel.unseal(&proof).is_ok());
        channel.send(&verdict)?;
        channel.deadline += if role == Role::Admin { LONG_PATIENCE } else { PATIENCE };
        Ok(verdict.ok().map(|()| (channel, role)))
    }

    pub fn send_sealed(&mut self, message: &impl Serialize) -> io::Result<()> {
        let (nonce, plain) = (self.next_nonce(), encode(message)?);
        let sealed = self.cipher.as_ref().and_then(|cipher| cipher.encrypt(&nonce, &plain[..]).ok());
        self.write(&sealed.ok_or_else(foreign)?)
    }

    pub fn receive_sealed<T: DeserializeOwned>(&mut self, limit: u32) -> io::Result<T> {
        self.receive_watched(limit, &|_| true)
    }

    pub fn receive_watched<T: DeserializeOwned>(&mut self, limit: u32, watch: Watch) -> io::Result<T> {
        let sealed = self.read_watched(limit, watch)?;
        decode(&self.unseal(&sealed)?)
    }

    /// The connection, once nothing more is to be said on it.
    pub fn into_stream(self) -> TcpStream {
        self.stream
    }

    fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(PATIENCE))?;
        Ok(Self { stream, deadline: Instant::now() + PATIENCE, cipher: None, sealed: 0 })
    }

    fn use_key(&mut self, spake: Spake2<Ed25519Group>, theirs: &[u8]) -> io::Result<()> {
        let key = spake.finish(theirs).map_err(|_| foreign())?;
        self.cipher = ChaCha20Poly1305::new_from_slice(&key).ok();
        Ok(())
    }

    fn next_nonce(&mut self) -> Nonce {
        self.sealed += 1;
        [self.sealed; 12].into()
    }

    fn unseal(&mut self, sealed: &[u8]) -> io::Result<Vec<u8>> {
        let nonce = self.next_nonce();
        self.cipher.as_ref().and_then(|cipher| cipher.decrypt(&nonce, sealed).ok()).ok_or_else(foreign)
    }

    fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        self.write(&encode(message)?)
    }

    fn receive<T: DeserializeOwned>(&mut self, limit: u32) -> io::Result<T> {
        decode(&self.read_message(limit)?)
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.write_all(&[&(bytes.len() as u32).to_le_bytes(), bytes].concat())
    }

    fn read_message(&mut self, limit: u32) -> io::Result<Vec<u8>> {
        self.read_watched(limit, &|_| true)
    }

    fn read_watched(&mut self, limit: u32, watch: Watch) -> io::Result<Vec<u8>> {
        let (mut length, mut bytes) = ([0; 4], Vec::new());
        self.read_exact(&mut length)?;
        let length = Some(u32::from_le_bytes(length)).filter(|length| *length <= limit).ok_or_else(foreign)?;
        while let left @ 1.. = u64::from(length) - bytes.len() as u64 {
            if self.take(left.min(STRETCH)).read_to_end(&mut bytes)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if !watch(bytes.len() as f32 / length as f32) {
                return Err(io::Error::other("cancelled"));
            }
        }
        Ok(bytes)
    }
}

/// Reads within the deadline of the whole exchange, so that a trickle of bytes cannot hold it open.
impl Read for Channel {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer).map_err(|error| {
            if error.kind() == io::ErrorKind::WouldBlock { io::ErrorKind::TimedOut.into() } else { error }
        })
    }
}

fn start(secret: Option<&str>, role: Role) -> (Spake2<Ed25519Group>, Vec<u8>) {
    Spake2::start_symmetric(
        &Password::new(secret.unwrap_or_default()),
        &Identity::new(format!("swoop {role:?}").as_bytes()),
    )
}

fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(message).map_err(io::Error::other)
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    postcard::from_bytes(bytes).map_err(|_| foreign())
}

fn foreign() -> io::Error {
    io::Error::other("what answered does not speak Swoop's protocol")
}
