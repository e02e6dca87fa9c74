//! The protocol, the link model, joining, and the predicting client without a window.
//!
//! Lightyear carries the connection and the reliable messages, keeps the client's clock, and runs its rollbacks. Neither end
//! gives it a socket: packets enter and leave at its `Link` component, so the same netcode runs over UDP and in
//! virtual time.

pub mod bits;
pub mod client;
pub mod datagram;
pub mod frame;
pub mod inputs;
pub mod join;
pub mod link;
pub mod protocol;
pub mod round_trip;
pub mod screen;
pub mod truth;

use std::time::Duration;

use bevy::app::{TaskPoolOptions, TaskPoolPlugin};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimePlugin;
pub use bytes::Bytes;

/// The largest datagram that either end reads.
pub const MAX_PACKET_BYTES: usize = 1500;
/// Room for a usual one, so that writing it allocates once.
const USUAL_PACKET_BYTES: usize = 256;
/// The most packets that are taken from a link in a frame. More are a stall's backlog, of which the newest count: the
/// old ones would only drag a client's clock back.
const MAX_BACKLOG: usize = 32;

/// Silence for this long ends a connection. After any shorter stall, the missed ticks are played.
pub const TIMEOUT: Duration = Duration::from_secs(10);

/// An app with a clock and nothing to show.
pub fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin { task_pool_options: TaskPoolOptions::with_num_threads(1) }, TimePlugin));
    app
}

/// Readies a headless app to be updated by hand.
pub fn finish(app: &mut App) {
    app.finish();
    app.cleanup();
    use_one_thread(app);
}

/// For an app whose systems are so small that threads only slow them. Add it last.
pub fn use_one_thread(app: &mut App) {
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
}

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
