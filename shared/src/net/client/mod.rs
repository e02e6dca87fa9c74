//! The predicting client, without a window. `swoop` draws it; the lab drives it with bots and scripts.
//!
//! Its owner moves packets in and out of the [`Mailbox`], supplies a [`Driver`], and reads the [`Session`], the
//! [`View`], the [`Prediction`] and each frame's [`Journal`].

mod headless;
mod lead;
mod mailbox;
mod predict;
mod session;
mod udp;
mod view;

use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use lightyear::netcode::ConnectToken;
use lightyear::prelude::client::{ClientPlugins, NetcodeClient};
use lightyear::prelude::{Authentication, Client, Connect, Disconnect, Link, Linked, ReplicationReceiver};

pub use self::headless::Headless;
pub use self::mailbox::Mailbox;
pub use self::predict::{Correction, Prediction};
pub use self::session::{Session, Status};
pub use self::udp::UdpLink;
pub use self::view::View;
use super::clock::RoundTrip;
use super::join::Welcome;
use super::protocol;
use crate::bots::Senses;
use crate::event::{Event, PlayerId};
use crate::input::Input;
use crate::rules::Rules;
use crate::time::{TICK, Tick};

/// Decides the input of each tick: a person's controls, a bot or a script. A rollback never asks it again.
pub trait Driver: Resource<Mutability = Mutable> {
    fn decide(&mut self, senses: &Senses) -> Input;
}

/// An event to show and sound now.
#[derive(Debug, Clone, Copy)]
pub struct Happening {
    pub player: PlayerId,
    pub tick: Tick,
    pub event: Event,
}

/// What the current frame has brought.
#[derive(Resource, Default)]
pub struct Journal {
    /// One's own events as they are predicted, and others' as the view reaches them. Each comes once.
    pub happenings: Vec<Happening>,
    /// One's own events as the server had them.
    pub confirmed: Vec<Event>,
    /// Where the hunter was first predicted to be on each new tick.
    pub path: Vec<(Tick, Vec3)>,
    pub correction: Option<Correction>,
}

#[derive(Debug, thiserror::Error)]
#[error("the server's welcome cannot be read: {0}")]
pub struct BadWelcome(String);

/// A welcome that has been read and checked.
pub struct Ticket {
    pub rules: Arc<Rules>,
    netcode: NetcodeClient,
    snapshot_hz: u8,
}

impl TryFrom<Welcome> for Ticket {
    type Error = BadWelcome;

    fn try_from(welcome: Welcome) -> Result<Self, BadWelcome> {
        let bad = |error: &dyn std::error::Error| BadWelcome(error.to_string());
        let token = ConnectToken::try_from_bytes(&welcome.token).map_err(|error| bad(&error))?;
        Ok(Self {
            rules: Arc::new(welcome.rules.read().map_err(|error| bad(&error))?),
            netcode: NetcodeClient::new(Authentication::Token(token), default()).map_err(|error| bad(&error))?,
            snapshot_hz: welcome.snapshot_hz.max(1),
        })
    }
}

/// Makes `app` a client that connects on its first frame.
pub fn install<D: Driver>(app: &mut App, ticket: Ticket, driver: D) {
    app.add_plugins(ClientPlugins { tick_duration: TICK })
        .add_plugins((
            protocol::plugin,
            mailbox::plugin,
            session::plugin,
            view::plugin,
            lead::plugin,
            predict::plugin::<D>,
        ))
        .insert_resource(Session::new(ticket.rules))
        .insert_resource(View::new(ticket.snapshot_hz))
        .insert_resource(driver)
        .init_resource::<Journal>()
        .add_systems(First, |mut journal: ResMut<Journal>| *journal = Journal::default());

    let mut netcode = Some(ticket.netcode);
    app.add_systems(Startup, move |mut commands: Commands| {
        let Some(netcode) = netcode.take() else { return };
        let entity =
            commands.spawn((Client, Link::default(), Linked, ReplicationReceiver, RoundTrip::default(), netcode)).id();
        commands.trigger(Connect { entity });
    });
}

/// Tells the server that this client is leaving. The packets are in the mailbox after the next update.
pub fn disconnect(world: &mut World) {
    if let Ok(entity) = world.query_filtered::<Entity, With<Client>>().single(world) {
        world.trigger(Disconnect { entity });
    }
}
