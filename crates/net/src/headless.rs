//! A client in an app of its own, with no window: for bots, tests and measurements.

use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use crate::app::{finish, headless_app};
use crate::client::{self, Ticket};
use crate::udp::{self, Connection};

/// Its owner moves its packets, and says how much time each frame takes.
pub struct Headless {
    app: App,
}

/// One that plays across a real network, on the wall clock.
pub struct Remote {
    pub client: Headless,
    last_frame: Option<Instant>,
}

impl Headless {
    /// It connects over its first frames.
    pub fn new(ticket: Ticket) -> Self {
        let mut headless = Self::with(client::plugin);
        client::connect(headless.app.world_mut(), ticket);
        headless
    }

    /// Runs one frame, `elapsed` after the last.
    pub fn update(&mut self, elapsed: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn get_mut<R: Resource<Mutability = Mutable>>(&mut self) -> &mut R {
        self.app.world_mut().resource_mut::<R>().into_inner()
    }

    /// To add the systems that give it input.
    pub fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    /// Leaves the match. The packets that say so have been queued on return.
    pub fn disconnect(&mut self) {
        client::disconnect(self.app.world_mut());
        self.update(Duration::ZERO);
    }

    fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut app = headless_app();
        app.add_plugins(plugins);
        finish(&mut app);
        Self { app }
    }
}

impl Remote {
    pub fn new(connection: Connection) -> Self {
        let mut client = Headless::with((client::plugin, udp::plugin));
        connection.start(client.app.world_mut());
        Self { client, last_frame: None }
    }

    /// Runs one frame, for the time since the last.
    pub fn update(&mut self) {
        let now = Instant::now();
        self.client.update(now - self.last_frame.replace(now).unwrap_or(now));
    }

    /// Says goodbye. The thread that it returns ends once that has crossed the link model.
    pub fn leave(mut self) -> Option<JoinHandle<()>> {
        self.client.disconnect();
        udp::close(self.client.app.world_mut())
    }
}
