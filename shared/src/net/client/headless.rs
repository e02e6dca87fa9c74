//! A client in an app of its own, whose owner says how much time each frame takes.

use std::time::Duration;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use lightyear::prelude::client::NetcodeClientPlugin;
use lightyear::prelude::{Client, Connect, Disconnect, Link, Linked};
use lightyear_sync::client::ClientPlugin;

use super::{Driver, Journal, Session, Ticket, View, lead, mailbox, predict, reconcile, report, session, view};
use crate::net::{TIMEOUT, Toward, finish, headless_app, protocol};

pub struct Headless {
    app: App,
    link: Entity,
}

impl Headless {
    /// It connects over its first frames.
    pub fn new<D: Driver>(ticket: Ticket, driver: D) -> Self {
        let mut app = headless_app();
        app.add_plugins((protocol::plugin(Toward::Client), ClientPlugin, NetcodeClientPlugin))
            .add_plugins((
                mailbox::plugin,
                session::plugin,
                view::plugin,
                lead::plugin,
                predict::plugin::<D>,
                reconcile::plugin,
                report::plugin,
            ))
            .insert_resource(Session::new(ticket.rules))
            .insert_resource(View::new(ticket.snapshot_hz))
            .insert_resource(driver)
            .init_resource::<Journal>();
        finish(&mut app);
        // After a stall each end plays the ticks that it missed, so their clocks still agree.
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(TIMEOUT);

        let world = app.world_mut();
        let link = world.spawn((Client, Link::default(), Linked, ticket.netcode)).id();
        world.trigger(Connect { entity: link });
        world.flush();
        lead::start_near(ticket.tick, link, world);
        Self { app, link }
    }

    /// Runs one frame, `elapsed` after the last.
    pub fn update(&mut self, elapsed: Duration) {
        *self.get_mut() = Journal::default();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    pub fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub fn get_mut<R: Resource<Mutability = Mutable>>(&mut self) -> &mut R {
        self.app.world_mut().resource_mut::<R>().into_inner()
    }

    /// For tests that make the client misbehave.
    pub fn app_mut(&mut self) -> &mut App {
        &mut self.app
    }

    /// Leaves the match. The packets that say so are in the mailbox on return.
    pub fn disconnect(&mut self) {
        self.app.world_mut().trigger(Disconnect { entity: self.link });
        self.update(Duration::ZERO);
    }
}
