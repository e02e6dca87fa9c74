//! All that an app reads of the client.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use serde::Serialize;
use swoop_shared::time::TICK;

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

/// How much time each part of the netcode adds just now, in milliseconds.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Delays {
    /// One's own hunter is this far ahead of the server.
    pub lead_ms: f64,
    /// The others are drawn this far behind the newest snapshot.
    pub interpolation_ms: f64,
    /// From a hit until the server plays the input that begins its scheduled effect.
    pub onset_ms: f64,
    /// One's attacks ask to be judged this far in the past.
    pub rewind_ms: f64,
}

impl Delays {
    /// Joins two, figure by figure.
    pub fn combine(self, other: Self, join: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            lead_ms: join(self.lead_ms, other.lead_ms),
            interpolation_ms: join(self.interpolation_ms, other.interpolation_ms),
            onset_ms: join(self.onset_ms, other.onset_ms),
            rewind_ms: join(self.rewind_ms, other.rewind_ms),
        }
    }

    pub fn of(session: &Session, view: &View, prediction: &Prediction) -> Self {
        let ms = |ticks: f64| ticks.max(0.0) * TICK.as_secs_f64() * 1e3;
        let (now, newest) = (f64::from(prediction.tick()), f64::from(view.newest()));
        let one_way = session.round_trip.unwrap_or_default().div_duration_f64(TICK) / 2.0;
        Self {
            lead_ms: ms(now - newest - one_way),
            interpolation_ms: ms(newest - view.tick()),
            onset_ms: ms(now - newest + f64::from(view.behind())),
            rewind_ms: ms(now - view.tick()),
        }
    }
}
