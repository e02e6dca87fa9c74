//! What waiting for inputs and rewinding cost the other players, as the server sees it.

use std::collections::BTreeMap;

use serde::Serialize;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::Match;
use swoop_shared::math::Vec3;
use swoop_shared::time::Tick;

use crate::stats::{quantile, ratio};

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct LagCosts {
    /// From a tick's published position to the true one of that tick.
    pub published_error_p99_m: f64,
    /// The share of hits whose victim was behind cover by the server's present.
    pub hits_behind_cover: f64,
    /// How far such a victim was from where the attacker saw it, which bounds how far it was behind cover.
    pub behind_cover_p50_m: f64,
    pub behind_cover_max_m: f64,
}

#[derive(Default)]
pub struct LagMeter {
    hunter_ticks: usize,
    waiting_ticks: usize,
    /// The positions that were published for ticks whose input has yet to be played.
    guesses: BTreeMap<(PlayerId, Tick), Vec3>,
    /// Those that are not zero.
    errors: Vec<f64>,
    hits: usize,
    past_cover: Vec<f64>,
}

impl LagMeter {
    /// Takes in the match's last tick.
    pub fn read(&mut self, game: &Match, ids: &[PlayerId]) {
        for player in ids.iter().filter_map(|id| game.player(*id)) {
            self.hunter_ticks += 1;
            self.waiting_ticks += usize::from(player.behind() > 0);
            self.guesses.insert((player.id(), game.now()), player.published().pos);
            for (tick, hunter) in player.states(game.now()) {
                let error = self.guesses.remove(&(player.id(), tick)).map(|guess| guess.distance(hunter.pos));
                self.errors.extend(error.filter(|error| *error > 0.0).map(f64::from));
            }
        }
        self.hits += game.events().iter().filter(|(_, event)| matches!(event, Event::Hit { .. })).count();
        self.past_cover.extend(game.hits_past_cover().iter().copied().map(f64::from));
    }

    pub fn waiting_share(&self) -> f64 {
        ratio(self.waiting_ticks as f64, self.hunter_ticks as f64)
    }

    pub fn costs(mut self) -> LagCosts {
        self.errors.sort_by(|a, b| b.total_cmp(a));
        LagCosts {
            published_error_p99_m: self.errors.get(self.hunter_ticks / 100).copied().unwrap_or(0.0),
            hits_behind_cover: ratio(self.past_cover.len() as f64, self.hits as f64),
            behind_cover_p50_m: quantile(&mut self.past_cover, 0.5),
            behind_cover_max_m: quantile(&mut self.past_cover, 1.0),
        }
    }
}
