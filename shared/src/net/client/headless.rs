//! A client in an app of its own, whose owner says how much time each frame takes.

use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;

use super::{Driver, Ticket, install};
use crate::net::{finish, headless_app};

pub struct Headless(App);

impl Headless {
    pub fn new(ticket: Ticket, driver: impl Driver) -> Self {
        let mut app = headless_app();
        install(&mut app, ticket, driver);
        finish(&mut app);
        Self(app)
    }

    /// Runs one frame, `elapsed` after the last.
    pub fn update(&mut self, elapsed: Duration) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.0.world().resource()
    }

    pub fn get_mut<R: Resource<Mutability = Mutable>>(&mut self) -> &mut R {
        self.0.world_mut().resource_mut::<R>().into_inner()
    }

    /// Leaves the match. The packets that say so are in the mailbox on return.
    pub fn disconnect(&mut self) {
        super::disconnect(self.0.world_mut());
        self.update(Duration::ZERO);
    }
}
