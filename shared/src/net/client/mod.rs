//! The predicting client, without a window. `swoop` draws it; the lab drives it with bots and scripts.
//!
//! Its owner moves packets in and out of the [`Mailbox`], supplies a [`Driver`], and reads the [`Session`], the
//! [`View`], the [`Prediction`] and each frame's [`Journal`].

mod headless;
mod lead;
mod mailbox;
mod predict;
mod reconcile;
mod remote;
mod report;
mod session;
mod tape;
mod udp;
mod view;

use std::sync::Arc;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use lightyear::netcode::{CONNECT_TOKEN_BYTES, ConnectToken};
use lightyear::prelude::Authentication;
use lightyear::prelude::client::NetcodeClient;

pub use self::headless::Headless;
pub use self::mailbox::Mailbox;
pub use self::predict::Prediction;
pub use self::reconcile::Correction;
pub use self::remote::Remote;
pub use self::session::{Session, Status};
pub use self::tape::{TAPE_TICKS, Tape};
pub use self::view::View;
use super::join::{JoinError, Welcome};
use crate::bots::Senses;
use crate::event::{Event, PlayerId};
use crate::input::Input;
use crate::pose::Pose;
use crate::rules::Rules;
use crate::time::Tick;

/// Decides the input of each tick: a person's controls, a bot or a script. A rollback never asks it again.
pub trait Driver: Resource<Mutability = Mutable> {
    fn decide(&mut self, senses: &Senses) -> Input;

    /// The decision, with the way that a swing turns filled in.
    fn input(&mut self, senses: &Senses) -> Input {
        senses.with_soft_target(self.decide(senses))
    }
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
    /// The poses and events that came from the server, as they came. One's own events are among them.
    pub frames: Vec<(Tick, Vec<Pose>)>,
    pub heard: Vec<Happening>,
    /// Where the hunter was first predicted to be on each new tick.
    pub path: Vec<(Tick, Vec3)>,
    pub correction: Option<Correction>,
}

/// A welcome that has been read and checked.
pub struct Ticket {
    pub rules: Arc<Rules>,
    netcode: NetcodeClient,
    snapshot_hz: u8,
    tick: Tick,
}

impl TryFrom<Welcome> for Ticket {
    type Error = JoinError;

    fn try_from(welcome: Welcome) -> Result<Self, JoinError> {
        let bad = |error: &dyn std::error::Error| JoinError::Unreadable(error.to_string());
        if welcome.token.len() != CONNECT_TOKEN_BYTES {
            return Err(JoinError::Unreadable("its token has the wrong length".to_owned()));
        }
        let token = ConnectToken::try_from_bytes(&welcome.token).map_err(|error| bad(&error))?;
        Ok(Self {
            rules: Arc::new(Arc::unwrap_or_clone(welcome.rules).read().map_err(|error| bad(&error))?),
            netcode: NetcodeClient::new(Authentication::Token(token), default()).map_err(|error| bad(&error))?,
            snapshot_hz: welcome.snapshot_hz.max(1),
            tick: welcome.tick,
        })
    }
}
