//! The window and the engine's plugins.

use bevy::log::LogPlugin;
use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy_egui::EguiPlugin;

/// Without a display the windowing library panics, so ask first.
pub fn require_display() -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    if let Err(error) = x11rb::connect(None) {
        anyhow::bail!(
            "there is no display to open a window on ({error}); \
             to play without one, run `swoop-lab match`, or `swoop-server` and `swoop-lab swarm`"
        );
    }
    Ok(())
}

pub fn plugin(size: UVec2) -> impl Plugin {
    move |app: &mut App| {
        let window = Window { title: "Swoop".to_owned(), resolution: size.into(), ..default() };
        // Everything is unlit and in a few meshes, so the renderer's passes for lighting would only cost.
        let pbr = PbrPlugin { prepass_enabled: false, add_default_deferred_lighting_plugin: false, ..default() };
        let plugins = DefaultPlugins
            .set(WindowPlugin { primary_window: Some(window), ..default() })
            .disable::<LogPlugin>()
            .set(pbr);
        app.add_plugins((plugins, EguiPlugin::default()));
    }
}
