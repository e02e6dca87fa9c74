//! Where a server is.

use std::io;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

pub const DEFAULT_PORT: u16 = 5888;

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
