//! A hunter is data: a look, a body and moves of its own, and a dash and attacks that it names.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::curve::{Curve, Joins};
use super::declare::{Seconds, Whole, choices, tunables};
use super::look::Look;
use super::moves::Moves;
use super::parts::Part;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Fall {
    #[default]
    Gravity,
    Constant,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum DashKind {
    #[default]
    Curve,
    Teledash,
}

choices!(Fall, DashKind);

tunables! {
    pub struct Kit {
        /// Full health.
        health: f32 ["health", 1, 100000],
        /// `gravity`, or `constant` to descend at one speed.
        #[serde(default)]
        fall: Fall,
        /// Whether steady running becomes a sprint.
        #[serde(default)]
        sprints: bool,
        /// The name of a `[dash]`.
        #[serde(default)]
        dash: Part,
        /// The name of the `[attack]` on the primary button.
        #[serde(default)]
        primary: Part,
        /// The name of the `[attack]` on the secondary button.
        #[serde(default)]
        secondary: Part,
        /// The name of the `[attack]` on the ability button.
        #[serde(default)]
        ability: Part,
        /// The name of the `[attack]` that replaces the next primary once a dash reaches its release.
        #[serde(default)]
        empowered: Part,
        /// The run speed lost after a primary attack or a melee blow.
        #[serde(default)]
        attack_slow: f32 ["share", 0, 1],
        /// Whether the guard button raises a shield.
        #[serde(default)]
        shield: bool,
        /// Whether this hunter picks up downed allies.
        #[serde(default)]
        carries: bool,
        /// Whether this is an enemy for practice, which players and bots do not pick.
        #[serde(default)]
        npc: bool,
        /// How it is drawn.
        #[serde(default)]
        look: Look,
    } with {
        /// The keys of its moves that it sets itself.
        #[serde(flatten, skip_deserializing)]
        pub(super) overrides: toml::Table,
        /// The tuning's, under those overrides.
        #[serde(skip)]
        pub moves: Moves,
    }

    pub struct Dash {
        /// `curve`, or `teledash`, which takes only `cooldown` from here.
        #[serde(default)]
        kind: DashKind,
        /// From the start of one dash to the next. A teledash's counts from its release.
        cooldown: Seconds ["s", 0, 600],
        /// How long the dash lasts.
        #[serde(default)]
        duration: Seconds ["s", 0, 5],
        /// The speed where the curve is 1.
        #[serde(default)]
        max_speed: f32 ["m/s", 0, 60],
        /// Four `[time, speed]` points from 0 to 1, which bound attack, sustain and release.
        #[serde(default)]
        points: Curve,
        /// `straight` or `smooth`.
        #[serde(default)]
        joins: Joins,
        /// How long the hunter is slow after the dash.
        #[serde(default)]
        recovery_ticks: Whole ["ticks", 0, 300],
        /// The run speed lost in that time.
        #[serde(default)]
        recovery_slow: f32 ["share", 0, 1],
        /// Nothing hits the hunter in this many ticks from the start.
        #[serde(default)]
        invulnerable_ticks: Whole ["ticks", 0, 300],
    }
}

impl Dash {
    /// The speed on the dash's tick, counted from 0.
    pub fn speed(&self, tick: u16) -> f32 {
        self.max_speed * self.points.at(self.progress(tick), self.joins)
    }

    pub fn progress(&self, tick: u16) -> f32 {
        f32::from(tick) / f32::from(self.duration.ticks().max(1))
    }
}
