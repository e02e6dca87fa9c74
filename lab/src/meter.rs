//! Measures one client, frame by frame.

use std::collections::{BTreeMap, VecDeque};

use swoop_net::client::{Correction, Delays, FrameLog, PacketQueue, Prediction, Session, View};
use swoop_net::headless::Headless;
use swoop_shared::game::Player;
use swoop_shared::hunter::Mode;
use swoop_shared::math::Vec3;
use swoop_shared::time::Tick;

use crate::by_player::Figures;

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
    /// The frames on which the server was waiting for this client.
    pub waiting_frames: u32,
    /// The sums over the frames.
    pub delays: Delays,
    /// What it could hear of its own fights.
    pub figures: Figures,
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
        self.waiting_frames += u32::from(client.get::<View>().behind() > 0);
        self.delays = self.delays.combine(Delays::of(client.get(), client.get(), client.get()), |sum, more| sum + more);
        if let Some(me) = client.get::<Session>().me {
            log.received.iter().for_each(|timed| self.figures.count(me, timed.player, timed.event));
        }
        client.get::<Prediction>().hunter().into_iter().for_each(|hunter| self.figures.count_tick(hunter));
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
    /// The inputs that the server's last tick played.
    pub compared: Vec<Comparison>,
    /// How far off the worst of those was.
    pub error: f32,
    /// For how many ticks in a row the prediction has been wrong or missing.
    pub wrong_ticks: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Comparison {
    pub tick: Tick,
    pub predicted: Option<Vec3>,
    pub actual: Vec3,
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

    pub fn compare(&mut self, player: &Player, now: Tick) {
        self.compared.clear();
        self.error = 0.0;
        for (tick, hunter) in player.states(now) {
            while self.ahead.pop_front_if(|(other, _)| *other < tick).is_some() {}
            let predicted = self.ahead.front().filter(|(other, _)| *other == tick).map(|(_, pos)| *pos);
            let carried = hunter.mode == Mode::Downed { carried: true };
            let error = predicted.filter(|_| !carried).map_or(0.0, |pos| pos.distance(hunter.pos));
            self.error = self.error.max(error);
            self.wrong_ticks = if error > WRONG || predicted.is_none() { self.wrong_ticks + 1 } else { 0 };
            self.compared.push(Comparison { tick, predicted, actual: hunter.pos });
        }
    }

    /// The first prediction of a tick that has just been compared.
    pub fn predicted(&self, tick: Tick) -> Option<Vec3> {
        self.compared.iter().find(|compared| compared.tick == tick)?.predicted
    }
}
