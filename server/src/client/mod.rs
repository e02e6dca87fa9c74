//! What the server keeps for each client, as components of its link.

mod input_buffer;
mod stream;

use bevy::prelude::*;
use swoop_shared::event::PlayerId;
use swoop_shared::time::Tick;

pub use self::input_buffer::InputBuffer;
pub use self::stream::{Shown, SnapshotStream};

/// A client that has been let in.
#[derive(Component)]
#[require(InputBuffer, SnapshotStream, Informed)]
pub struct ClientSlot {
    pub name: String,
    /// A spectator has none.
    pub player: Option<PlayerId>,
    /// The player whose surroundings it is shown.
    pub focus: Option<PlayerId>,
}

/// The first tick of the newest rules that a client has been told of. `None` until it has had the whole picture.
#[derive(Component, Default)]
pub struct Informed(pub Option<Tick>);
