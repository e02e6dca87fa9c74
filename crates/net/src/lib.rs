//! Swoop's protocol, joining, link model and predicting client.
//!
//! Lightyear carries the connection and every message, keeps the client's clock, and runs its rollbacks. Neither
//! end gives it a socket: packets enter and leave at its `Link` component, so the same netcode runs over UDP and in
//! virtual time.
//!
//! The client is a Bevy plugin. An app writes each tick's input, and reads what there is to show:
//!
//! ```
//! use bevy::prelude::*;
//! use swoop_net::client::{self, NextInput, ReadInput, Session, View};
//! use swoop_shared::input::{Buttons, Input};
//!
//! fn run_right(mut next: ResMut<NextInput>) {
//!     next.input = Input::new(Buttons::empty(), Vec2::X, Vec2::X);
//! }
//!
//! let mut app = swoop_net::headless_app();
//! app.add_plugins((client::plugin, swoop_net::udp::plugin)).add_systems(FixedUpdate, run_right.in_set(ReadInput));
//! swoop_net::finish(&mut app);
//! // `udp::Connection::open` asks a server for a place, and its `start` has this app play there.
//! app.update();
//! assert!(app.world().resource::<Session>().me.is_none() && app.world().resource::<View>().poses().is_empty());
//! ```

mod app;
pub mod authoritative;
pub mod bits;
pub mod client;
pub mod headless;
pub mod inputs;
pub mod join;
pub mod link;
pub mod packed_rules;
mod packet;
mod plugin;
pub mod protocol;
pub mod snapshot;
pub mod udp;
pub mod workarounds;

pub use bytes::Bytes;

pub use self::app::{finish, headless_app, use_one_thread};
pub use self::packet::{MAX_PACKET_BYTES, TIMEOUT, Toward, is_plausible, is_request};
pub use self::plugin::{HasNews, plugin};
