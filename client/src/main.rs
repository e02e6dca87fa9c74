//! `swoop`: the window. It reads state and events, and writes only input and requests.

mod args;
mod camera;
mod controls;
mod draw;
mod embedded;
mod hud;
mod live;
mod scene;
mod window;

use std::process::ExitCode;

use bevy::app::TaskPoolOptions;
use bevy::prelude::*;
use clap::Parser;

use crate::args::Args;
use crate::live::Live;

/// The order of a frame.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
enum Stage {
    Input,
    /// The network's frame, which ends with a new [`scene::Scene`].
    Network,
    Camera,
    Draw,
}

fn main() -> ExitCode {
    swoop_server::exit::finish(run(Args::parse()))
}

fn run(args: Args) -> anyhow::Result<()> {
    let plan = args.plan()?;
    window::require_display()?;
    // The thread pools are the process's, and the first app to ask decides their size.
    TaskPoolOptions::default().create_default_pools();
    let live = Live::start(plan)?;

    let mut app = App::new();
    app.add_plugins(window::plugin(args.size))
        .configure_sets(Update, (Stage::Input, Stage::Network, Stage::Camera, Stage::Draw).chain())
        .add_plugins((controls::plugin, live::plugin, camera::plugin, draw::plugin, hud::plugin))
        .insert_non_send(live);
    anyhow::ensure!(app.run().is_success(), "the window closed on an error");
    Ok(())
}
