//! What the server keeps for each client, as components of its link.

mod input_buffer;
mod stream;
mod upload;

use bevy::prelude::*;
use swoop_shared::event::PlayerId;

pub use self::input_buffer::InputBuffer;
pub use self::stream::{Shown, SnapshotStream};
pub use self::upload::Upload;

/// A client that has been let in.
#[derive(Component)]
#[require(InputBuffer, SnapshotStream, Corrections)]
pub struct ClientSlot {
    pub name: String,
    /// A spectator has none.
    pub player: Option<PlayerId>,
    /// The player whose surroundings it is shown.
    pub focus: Option<PlayerId>,
}

/// The low bits of the count that a client reports, and of the part of it that has been recorded.
#[derive(Component, Default)]
pub struct Corrections {
    pub reported: u8,
    pub recorded: u8,
}
