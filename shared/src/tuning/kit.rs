//! A hunter is data: a fall style, a dash and attacks, each named from a list of parts.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::curve::{Curve, Joins};
use super::declare::{Part, Seconds, Whole, choices, tunables};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AttackKind {
    Projectile,
    Hitscan,
    Melee,
    Heal,
    Telepod,
}

choices!(Fall, DashKind, AttackKind);

fn one() -> f32 {
    1.0
}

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

    pub struct Attack {
        /// `projectile`, `hitscan`, `melee`, `heal` or `telepod`.
        kind: AttackKind,
        /// The length of the timeline. The next attack waits for its end.
        duration: Seconds ["s", 0.01, 10],
        /// When on the timeline the shot leaves or the blow falls.
        #[serde(default)]
        strike: Seconds ["s", 0, 10],
        /// Four `[progress, rate]` points from 0 to 1: how fast the timeline runs, joined smoothly.
        #[serde(default)]
        rate: Curve,
        /// The timeline's rate where that curve is 1.
        #[serde(default = "one")]
        max_rate: f32 ["×", 0.1, 10],
        /// From the start of the attack until its button works again. For a telepod, from when it is gone.
        #[serde(default)]
        cooldown: Seconds ["s", 0, 600],
        /// Damage, or health restored.
        #[serde(default)]
        amount: f32 ["health", 0, 100000],
        /// How far it reaches, or the radius of a heal.
        range: f32 ["m", 0, 100],
        /// A projectile's speed.
        #[serde(default)]
        speed: f32 ["m/s", 0, 300],
        /// Half the width of a shot.
        #[serde(default)]
        radius: f32 ["m", 0, 10],
        /// The width of a melee blow.
        #[serde(default)]
        arc: f32 ["°", 0, 360],
        /// The speed at which the victim is thrown back.
        #[serde(default)]
        knockback: f32 ["m/s", 0, 40],
        /// Charge gained when it lands.
        #[serde(default)]
        charge: Whole ["count", 0, 100],
        /// Charge that it needs and spends.
        #[serde(default)]
        cost: Whole ["count", 0, 100],
        /// The form that a morphing weapon takes. An attack with one is a swing: it needs a fresh press, and turns to a target.
        #[serde(default)]
        weapon: String,
        /// When on a swing's timeline the body starts to turn to the target.
        #[serde(default)]
        turn_start: Seconds ["s", 0, 10],
        /// How long that turn takes.
        #[serde(default)]
        turn_time: Seconds ["s", 0, 10],
        /// When on a swing's timeline the combo window opens.
        #[serde(default)]
        window: Seconds ["s", 0, 10],
        /// The name of the `[attack]` that the primary button continues with.
        #[serde(default)]
        light: Part,
        /// The name of the `[attack]` that the secondary button continues with.
        #[serde(default)]
        heavy: Part,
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

impl Attack {
    pub fn is_swing(&self) -> bool {
        !self.weapon.is_empty()
    }
}
