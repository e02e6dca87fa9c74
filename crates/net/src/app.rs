//! Bevy apps that are updated by hand, or whose systems are too small for threads.

use bevy::app::{TaskPoolOptions, TaskPoolPlugin};
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimePlugin;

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
