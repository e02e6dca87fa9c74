//! The window. It reads state and events, and writes only input and requests.

mod args;
mod bindings;
mod camera;
mod controls;
mod draw;
mod embedded;
mod graphics;
mod hud;
mod live;
mod orders;
mod panels;
mod scene;
pub mod settings;
mod sound;
mod viewer;
mod window;

use bevy::app::TaskPoolOptions;
use bevy::prelude::*;
use swoop_shared::net::use_one_thread;
use swoop_shared::replay::Replay;

pub use crate::args::Args;
use crate::live::Live;
use crate::settings::Settings;
use crate::viewer::Viewer;

/// The order of a frame.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
enum Stage {
    Input,
    /// The match or the replay moves on, and leaves a new [`scene::Scene`].
    Advance,
    Camera,
    Draw,
}

/// Plays or watches until the window closes.
pub fn run(args: Args) -> anyhow::Result<()> {
    let settings = Settings::load()?;
    let plan = args.plan(&settings)?;
    let viewer = args
        .replay
        .as_ref()
        .map(|path| Viewer::new(Replay::open(path)?, args.tick, args.follow.as_deref()))
        .transpose()?;
    window::require_display()?;
    // The thread pools are the process's, and the first app to ask decides their size.
    TaskPoolOptions::default().create_default_pools();

    let mut app = App::new();
    match viewer {
        Some(viewer) => app.insert_resource(viewer),
        None => app.insert_non_send(Live::start(plan)?),
    };
    app.insert_resource(settings)
        .add_plugins(window::plugin(args.size))
        .configure_sets(Update, (Stage::Input, Stage::Advance, Stage::Camera, Stage::Draw).chain())
        .add_plugins((controls::plugin, live::plugin, viewer::plugin, camera::plugin, graphics::plugin))
        .add_plugins((draw::plugin, sound::plugin, hud::plugin, panels::plugin))
        .add_plugins(use_one_thread)
        .insert_resource(args);
    anyhow::ensure!(app.run().is_success(), "the window closed on an error");
    Ok(())
}
