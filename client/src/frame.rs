//! The order of the window's work in a frame. Input is read before it all, so that this frame's ticks have it.

use bevy::prelude::*;

/// In `Update`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub enum FrameSystems {
    /// The match or the replay leaves a new scene.
    Advance,
    /// The hunters' entities follow the scene.
    Hunters,
    Camera,
    Draw,
}

/// In `PreUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct ReadDevices;

pub fn plugin(app: &mut App) {
    use FrameSystems::{Advance, Camera, Draw, Hunters};
    app.configure_sets(PreUpdate, ReadDevices.after(bevy::input::InputSystems))
        .configure_sets(Update, (Advance, Hunters, Camera, Draw).chain());
}
