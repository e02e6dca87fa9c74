//! A client of a server across a real network, on the wall clock.

use std::net::TcpStream;
use std::thread::JoinHandle;
use std::time::Instant;

use super::udp::UdpLink;
use super::{Driver, Headless, Ticket};
use crate::net::join::{Contact, Hello, JoinError};
use crate::net::link::LinkSpec;

pub struct Remote {
    pub client: Headless,
    link: UdpLink,
    last_frame: Option<Instant>,
    /// Holds the place until the client has connected.
    _reservation: TcpStream,
}

impl Remote {
    /// Asks for a place. `driver` is made once the server's rules are known. `seed` seeds the link model.
    pub fn join<D: Driver, E: From<JoinError>>(
        server: &Contact,
        hello: &Hello,
        link: LinkSpec,
        seed: u64,
        driver: impl FnOnce(&Ticket) -> Result<D, E>,
    ) -> Result<Self, E> {
        let (welcome, reservation) = server.join(hello)?;
        let ticket = Ticket::try_from(welcome)?;
        let link = reservation.peer_addr().and_then(|peer| UdpLink::open(peer, link, seed));
        let link = link.map_err(|error| JoinError::Absent(server.address.to_string(), error))?;
        let driver = driver(&ticket)?;
        Ok(Self { client: Headless::new(ticket, driver), link, last_frame: None, _reservation: reservation })
    }

    /// Runs one frame, for the time since the last.
    pub fn update(&mut self) {
        let now = Instant::now();
        self.link.deliver(self.client.get_mut());
        self.client.update(now - self.last_frame.replace(now).unwrap_or(now));
        self.link.collect(self.client.get_mut());
    }

    /// Changes the link model from the next packet on.
    pub fn set_link(&mut self, spec: LinkSpec) {
        self.link.set_spec(spec);
    }

    /// Says goodbye. The thread that it returns ends once that has crossed the link model.
    pub fn leave(mut self) -> JoinHandle<()> {
        self.client.disconnect();
        self.link.collect(self.client.get_mut());
        self.link.close()
    }
}
