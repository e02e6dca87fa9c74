//! Measures one client, frame by frame.

use std::collections::{BTreeMap, VecDeque};

use swoop_net::client::{Correction, FrameLog, PacketQueue, Session, View};
use swoop_net::headless::Headless;
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::math::Vec3;
use swoop_shared::time::Tick;

/// A prediction further than this from the server's position, in metres, is wrong.
pub const WRONG: f32 = 0.01;

/// What a client can tell by itself.
#[derive(Debug, Clone, Default)]
pub struct Meter {
    pub frames: u32,
    pub starved_frames: u32,
    pub corrections: Vec<Correction>,
    /// The client's own events, as the server had them.
    pub events: BTreeMap<&'static str, u64>,
    /// The sum over the frames, in milliseconds.
    pub rtt_ms: f64,
    pub bytes_down: usize,
    pub bytes_up: usize,
    /// The packet queue's totals on the last frame.
    totals: Option<(usize, usize)>,
}

impl Meter {
    pub fn read(&mut self, client: &Headless) {
        let (log, packet_queue) = (client.get::<FrameLog>(), client.get::<PacketQueue>());
        self.frames += 1;
        self.starved_frames += u32::from(client.get::<View>().is_starved());
        self.corrections.extend(log.correction);
        let own = log.received.iter().filter(|received| Some(received.player) == client.get::<Session>().me);
        own.for_each(|received| *self.events.entry(received.event.name()).or_default() += 1);
        self.rtt_ms += client.get::<Session>().round_trip.unwrap_or_default().as_secs_f64() * 1000.0;
        if let Some((down, up)) = self.totals.replace((packet_queue.bytes_down, packet_queue.bytes_up)) {
            self.bytes_down += packet_queue.bytes_down - down;
            self.bytes_up += packet_queue.bytes_up - up;
        }
    }
}

/// Compares where a client first had its hunter on each tick with where the server put it.
///
/// Corrections alone would not do: a client that stays wrong has none.
#[derive(Debug, Default)]
pub struct Drift {
    /// The predictions that the server has yet to reach.
    ahead: VecDeque<(Tick, Vec3)>,
    /// The first prediction of the server's last tick.
    pub predicted: Option<Vec3>,
    /// How far off that was.
    pub error: f32,
    /// For how many ticks in a row the prediction has been wrong or missing.
    pub wrong_ticks: u32,
}

impl Drift {
    pub fn note_predictions(&mut self, client: &Headless) {
        for &(tick, pos) in &client.get::<FrameLog>().path {
            // After its clock jumps back, a client predicts some ticks a second time.
            if self.ahead.back().is_none_or(|(last, _)| *last < tick) {
                self.ahead.push_back((tick, pos));
            }
        }
    }

    pub fn compare(&mut self, now: Tick, hunter: &Hunter) {
        while self.ahead.pop_front_if(|(tick, _)| *tick < now).is_some() {}
        self.predicted = self.ahead.front().filter(|(tick, _)| *tick == now).map(|(_, pos)| *pos);
        let carried = hunter.mode == Mode::Downed { carried: true };
        self.error = self.predicted.filter(|_| !carried).map_or(0.0, |pos| pos.distance(hunter.pos));
        self.wrong_ticks = if self.error > WRONG || self.predicted.is_none() { self.wrong_ticks + 1 } else { 0 };
    }
}
