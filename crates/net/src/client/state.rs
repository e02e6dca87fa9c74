//! All that an app reads of the client.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::frame_log::Journal;
use super::mailbox::Mailbox;
use super::predict::Prediction;
use super::session::Session;
use super::view::View;

#[derive(SystemParam)]
pub struct ClientState<'w> {
    pub session: Res<'w, Session>,
    pub view: Res<'w, View>,
    pub prediction: Res<'w, Prediction>,
    pub log: Res<'w, Journal>,
    pub packets: Res<'w, Mailbox>,
}
