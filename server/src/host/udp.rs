//! The server's UDP socket. It knows which of the machine's addresses each packet came to, and answers from that one.

use std::io::{self, IoSliceMut};
use std::net::{SocketAddr, UdpSocket};

use quinn_udp::{RecvMeta, Transmit, UdpSocketState};
use swoop_net::MAX_PACKET_BYTES;

use crate::server::Route;

/// The most reads for one frame, so that a flood cannot hold up the tick.
const MAX_READS_A_FRAME: usize = 2048;

pub struct Socket {
    socket: UdpSocket,
    state: UdpSocketState,
}

impl Socket {
    /// It never blocks.
    pub fn bind(candidates: &[SocketAddr]) -> io::Result<Self> {
        let socket = UdpSocket::bind(candidates)?;
        Ok(Self { state: UdpSocketState::new((&socket).into())?, socket })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    /// Room for one read, in which the system may hand over several packets of one sender.
    pub fn buffer(&self) -> Vec<u8> {
        vec![0; MAX_PACKET_BYTES * self.state.gro_segments()]
    }

    /// Hands over the packets that wait.
    pub fn receive(&self, buffer: &mut [u8], mut take: impl FnMut(Route, &[u8])) {
        for _ in 0..MAX_READS_A_FRAME {
            let mut meta = [RecvMeta::default()];
            match self.state.recv((&self.socket).into(), &mut [IoSliceMut::new(buffer)], &mut meta) {
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                // Some systems report here that an earlier packet met a closed port.
                Err(_) => continue,
            }
            let [RecvMeta { addr, dst_ip, len, stride, .. }] = meta;
            for packet in buffer[..len].chunks(stride.max(1)).filter(|packet| packet.len() <= MAX_PACKET_BYTES) {
                take(Route { client: addr, server: dst_ip }, packet);
            }
        }
    }

    /// A packet that cannot be sent is a lost packet.
    pub fn send(&self, to: Route, contents: &[u8]) {
        let transmit = Transmit { destination: to.client, src_ip: to.server, contents, ecn: None, segment_size: None };
        drop(self.state.try_send((&self.socket).into(), &transmit));
    }
}
