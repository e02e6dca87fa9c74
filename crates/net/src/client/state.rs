//! All that an app reads of the client.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::frame_log::FrameLog;
use super::packet_queue::PacketQueue;
use super::predict::Prediction;
use super::session::Session;
use super::view::View;

#[derive(SystemParam)]
pub struct ClientState<'w> {
    pub session: Res<'w, Session>,
    pub view: Res<'w, View>,
    pub prediction: Res<'w, Prediction>,
    pub log: Res<'w, FrameLog>,
    pub packets: Res<'w, PacketQueue>,
}
