//! Swoop's window. It reads the client's state and events, and writes only input and requests.
//!
//! Each hunter in view is an entity with a [`DrawnHunter`] and a `Transform`. A plugin that is given to [`run`] can hang
//! anything on it, or replace its [`DefaultModel`]; `examples/own_model.rs` does.
//!
//! ```
//! use bevy::prelude::*;
//! use swoop_client::DrawnHunter;
//!
//! fn lanterns(app: &mut App) {
//!     app.add_observer(|added: On<Add, DrawnHunter>, mut commands: Commands| {
//!         commands.entity(added.entity).with_child((PointLight::default(), Transform::from_xyz(0.0, 2.5, 0.0)));
//!     });
//! }
//!
//! // To play with it: `swoop_client::run(Args::parse(), lanterns)`.
//! let mut app = App::new();
//! let hunter = app.add_plugins(lanterns).world_mut().spawn(DrawnHunter::default()).id();
//! app.update();
//! assert_eq!(app.world().get::<Children>(hunter).map(|children| children.len()), Some(1));
//! ```

mod admin;
mod args;
mod bindings;
mod camera;
mod controls;
mod devices;
mod draw;
mod embedded;
mod feedback;
mod frame;
mod graphics;
mod hud;
mod hunters;
mod joining;
mod live;
mod palette;
mod panels;
mod plan;
mod scene;
pub mod settings;
mod sound;
mod tone;
mod ui;
mod viewer;
mod window;

use bevy::app::{Plugins, TaskPoolOptions};
use bevy::prelude::*;
use swoop_net::use_one_thread;
use swoop_replay::Replay;

pub use crate::args::Args;
pub use crate::frame::FrameSystems;
pub use crate::hunters::{DefaultModel, DrawnHunter};
use crate::joining::Joined;
pub use crate::scene::Side;
use crate::settings::Settings;
use crate::viewer::Viewer;

/// Plays or watches until the window closes, with these plugins besides the game's own.
pub fn run<M>(args: Args, plugins: impl Plugins<M>) -> anyhow::Result<()> {
    swoop_server::console::start_log();
    let settings = Settings::load()?;
    let plan = args.plan(&settings)?;
    let open = |path: &std::path::PathBuf| Viewer::new(Replay::open(path)?, args.tick, args.follow.as_deref());
    let viewer = args.replay.as_ref().map(open).transpose()?;
    window::require_display()?;
    // The thread pools are the process's, and the first app to ask decides their size.
    TaskPoolOptions::default().create_default_pools();
    let watch = |share: f32| {
        if share < 1.0 {
            info!("receiving the level: {:.0}%", share * 100.0);
        }
        true
    };
    let joined = if viewer.is_none() { Some(Joined::open(plan, &watch)?) } else { None };

    let mut app = App::new();
    app.insert_resource(settings)
        .add_plugins((window::plugin(args.size), swoop_net::client::plugin, swoop_net::udp::plugin, frame::plugin))
        .add_plugins((joining::plugin, controls::plugin, live::plugin, viewer::plugin, hunters::plugin))
        .add_plugins((camera::plugin, graphics::plugin, draw::plugin, sound::plugin, hud::plugin, panels::plugin))
        .add_plugins(plugins)
        .add_plugins(use_one_thread)
        .insert_resource(args);
    if let Some(viewer) = viewer {
        app.insert_resource(viewer);
    }
    if let Some(joined) = joined {
        joined.enter(app.world_mut());
    }
    anyhow::ensure!(app.run().is_success(), "the window closed on an error");
    Ok(())
}
