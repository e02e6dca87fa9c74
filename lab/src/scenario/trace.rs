//! A trace: each player's true state after each input, whenever the server played it.

use std::collections::VecDeque;

use serde::Serialize;
use swoop_shared::event::Event;
use swoop_shared::game::{Match, Player};
use swoop_shared::hunter::{Hunter, Stance};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};
use swoop_shared::time::{DT, Tick};
use swoop_shared::tuning::Tuning;

use crate::meter::Drift;

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Line {
    pub tick: Tick,
    pub player: usize,
    pub pos: Vec3,
    pub vel: Vec3,
    /// Degrees from +x toward +z.
    pub facing: f32,
    pub mode: Stance,
    pub health: f32,
    /// The share of run speed lost.
    pub slow: f32,
    /// The seconds of gliding left.
    pub fuel: f32,
    /// The teledash cursor's offset, while it shows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<Vec2>,
    pub events: Vec<&'static str>,
    /// Where the player's client first had itself at this tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub predicted: Option<Vec3>,
}

/// The numbers of a line that an expectation can name.
pub(super) const FIELDS: [(&str, fn(&Line) -> f32); 13] = [
    ("pos.x", |line| line.pos.x),
    ("pos.y", |line| line.pos.y),
    ("pos.z", |line| line.pos.z),
    ("vel.x", |line| line.vel.x),
    ("vel.y", |line| line.vel.y),
    ("vel.z", |line| line.vel.z),
    ("speed", Line::speed),
    ("facing", |line| line.facing),
    ("health", |line| line.health),
    ("slow", |line| line.slow),
    ("fuel", |line| line.fuel),
    ("cursor.x", |line| line.cursor.unwrap_or_default().x),
    ("cursor.z", |line| line.cursor.unwrap_or_default().y),
];

impl Line {
    fn show(&mut self, hunter: &Hunter, tuning: &Tuning, predicted: Option<Vec3>) {
        // Adding zero turns -0 into 0.
        self.pos = hunter.pos + 0.0;
        self.vel = hunter.vel + 0.0;
        self.facing = hunter.facing.to_degrees() + 0.0;
        self.mode = hunter.stance();
        self.slow = hunter.slow(tuning);
        self.fuel = f32::from(hunter.moves(tuning).glider.fuel.ticks().saturating_sub(hunter.flight.fuel_used)) * DT;
        self.cursor = hunter.cursor.map(|cursor| cursor.offset);
        self.predicted = predicted.map(|pos| pos + 0.0);
    }

    /// The speed over the ground.
    pub fn speed(&self) -> f32 {
        self.vel.xz().length()
    }

    pub fn has(&self, event: &str) -> bool {
        self.events.contains(&event)
    }
}

/// Holds each line back until its input has been played.
#[derive(Default)]
pub(super) struct Tracer {
    /// In order of tick and player, each with the server's tick that it still waits for.
    lines: VecDeque<(Line, Option<Tick>)>,
}

impl Tracer {
    /// Takes in one player's part of the match's last tick. `tick` is the scenario's, if it has such a tick.
    pub fn read(&mut self, tick: Option<Tick>, number: usize, player: &Player, game: &Match, drift: Option<&Drift>) {
        let mut events: Vec<&str> =
            game.events().iter().filter(|(id, _)| *id == player.id()).map(|(_, event)| event.name()).collect();
        for step in player.late_steps() {
            let own: Vec<&str> = step.events.iter().map(Event::name).collect();
            for name in &own {
                events.extract_if(.., |other| other == name).next();
            }
            if let Some((line, _)) = self.waiting(number, step.tick) {
                line.events.splice(..0, own);
            }
        }
        if let Some(tick) = tick {
            let line = Line { tick, player: number, health: player.vitals.health, events, ..Line::default() };
            self.lines.push_back((line, Some(game.now())));
        }
        for (played, hunter) in player.states(game.now()) {
            if let Some((line, awaited)) = self.waiting(number, played) {
                line.show(hunter, &game.rules().tuning, drift.and_then(|drift| drift.predicted(played)));
                *awaited = None;
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn take_finished(&mut self) -> Vec<Line> {
        std::iter::from_fn(|| self.lines.pop_front_if(|(_, awaited)| awaited.is_none())).map(|(line, _)| line).collect()
    }

    fn waiting(&mut self, number: usize, tick: Tick) -> Option<&mut (Line, Option<Tick>)> {
        self.lines.iter_mut().rfind(|(line, awaited)| line.player == number && *awaited == Some(tick))
    }
}
