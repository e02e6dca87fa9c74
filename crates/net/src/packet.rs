//! The sizes and the first byte of a packet, and how long an end waits for one.

use std::time::Duration;

/// The largest packet that either end reads.
pub const MAX_PACKET_BYTES: usize = 1500;
/// Room for a usual one, so that writing it allocates once.
pub(crate) const USUAL_PACKET_BYTES: usize = 256;
/// The most packets that are taken from a link in a frame. More are a stall's backlog, of which the newest count: the
/// old ones would only drag a client's clock back.
pub(crate) const MAX_BACKLOG: usize = 32;

/// Silence for this long ends a connection. After any shorter stall, the missed ticks are played.
pub const TIMEOUT: Duration = Duration::from_secs(10);

/// Which end a packet is going to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Toward {
    Server,
    Client,
}

/// Whether a packet's first byte is one that the other end could have sent. Lightyear panics on some that are not.
pub fn is_plausible(packet: &[u8], toward: Toward) -> bool {
    let Some(prefix) = packet.first() else { return false };
    let (sequence_bytes, kind) = (prefix >> 4, prefix & 0xf);
    // The kinds of netcode.io: request, denied, challenge, response, keep-alive, payload, disconnect.
    let expected = match toward {
        Toward::Server => matches!(kind, 3..=6),
        Toward::Client => matches!(kind, 1 | 2 | 4..=6),
    };
    (expected && (1..=8).contains(&sequence_bytes)) || (toward == Toward::Server && is_request(packet))
}

/// Whether a packet asks to connect.
pub fn is_request(packet: &[u8]) -> bool {
    packet.first() == Some(&0)
}
