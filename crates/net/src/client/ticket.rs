//! A server's welcome, ready to connect with.

use std::sync::Arc;

use bevy::utils::default;
use lightyear::netcode::{CONNECT_TOKEN_BYTES, ConnectToken};
use lightyear::prelude::Authentication;
use lightyear::prelude::client::NetcodeClient;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use crate::join::{JoinError, Welcome};

/// A welcome that has been read and checked.
pub struct Ticket {
    pub rules: Arc<Rules>,
    pub(super) netcode: NetcodeClient,
    pub(super) snapshot_hz: u8,
    pub(super) tick: Tick,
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
            rules: Arc::new(welcome.rules.read(&default()).map_err(|error| bad(&error))?),
            netcode: NetcodeClient::new(Authentication::Token(token), default()).map_err(|error| bad(&error))?,
            snapshot_hz: welcome.snapshot_hz.max(1),
            tick: welcome.tick,
        })
    }
}
