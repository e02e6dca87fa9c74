//! One line of a trace: the server's state of one player after one tick.

use serde::Serialize;
use swoop_shared::game::{Match, Player};
use swoop_shared::hunter::Stance;
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};
use swoop_shared::time::{DT, Tick};

#[derive(Debug, Clone, PartialEq, Serialize)]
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
    pub(super) fn new(tick: Tick, number: usize, player: &Player, game: &Match, predicted: Option<Vec3>) -> Self {
        let (hunter, tuning) = (&player.hunter, &game.rules().tuning);
        // Adding zero turns -0 into 0.
        Self {
            tick,
            player: number,
            pos: hunter.pos + 0.0,
            vel: hunter.vel + 0.0,
            facing: hunter.facing.to_degrees() + 0.0,
            mode: hunter.stance(),
            health: player.vitals.health,
            slow: hunter.slow(tuning),
            fuel: f32::from(tuning.glider.fuel.ticks().saturating_sub(hunter.flight.fuel_used)) * DT,
            cursor: hunter.cursor.map(|cursor| cursor.offset),
            events: game.events().iter().filter(|(id, _)| *id == player.id()).map(|(_, event)| event.name()).collect(),
            predicted: predicted.map(|pos| pos + 0.0),
        }
    }

    /// The speed over the ground.
    pub fn speed(&self) -> f32 {
        self.vel.xz().length()
    }

    pub fn has(&self, event: &str) -> bool {
        self.events.contains(&event)
    }
}
