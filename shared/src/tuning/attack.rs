//! An attack is data: a timeline, a way of reaching others, and what it does to them.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::curve::Curve;
use super::declare::{Seconds, Whole, choices, tunables};
use super::parts::Part;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum AttackKind {
    Projectile,
    Hitscan,
    Melee,
    Heal,
    Telepod,
    Area,
}

choices!(AttackKind);

fn one() -> f32 {
    1.0
}

fn once() -> Whole {
    Whole(1.0)
}

tunables! {
    pub struct Attack {
        /// `projectile`, `hitscan`, `melee`, `area`, `heal` or `telepod`.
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
        /// Damage, or health restored. It counts for each pellet, and each time that an area acts.
        #[serde(default)]
        amount: f32 ["health", 0, 100000],
        /// How far it reaches or is placed, or the radius of a heal.
        range: f32 ["m", 0, 100],
        /// A projectile's speed.
        #[serde(default)]
        speed: f32 ["m/s", 0, 300],
        /// Half the width of a shot, or the radius of an area.
        #[serde(default)]
        radius: f32 ["m", 0, 10],
        /// The width of a melee blow.
        #[serde(default)]
        arc: f32 ["°", 0, 360],
        /// The speed at which the victim is thrown back. A negative one pulls.
        #[serde(default)]
        knockback: f32 ["m/s", -40, 40],
        /// How many shots leave at once.
        #[serde(default = "once")]
        pellets: Whole ["count", 1, 32],
        /// The whole fan, over which the pellets lie evenly.
        #[serde(default)]
        spread: f32 ["°", 0, 360],
        /// The damage lost at full range, or at an area's rim.
        #[serde(default)]
        falloff: f32 ["share", 0, 1],
        /// How many hunters a shot passes through.
        #[serde(default)]
        pierce: Whole ["count", 0, 127],
        /// How long an area stays. With 0 it acts once, and a trap waits without end.
        #[serde(default)]
        lasts: Seconds ["s", 0, 600],
        /// How often an area acts, at least 0.1 s apart. With 0 it acts once on each enemy.
        #[serde(default)]
        every: Seconds ["s", 0, 60],
        /// Whether an area waits for an enemy, acts once, and is gone.
        #[serde(default)]
        trap: bool,
        /// The run speed that the victim loses.
        #[serde(default)]
        slow: f32 ["share", 0, 1],
        /// How long that slow lasts.
        #[serde(default)]
        slow_time: Seconds ["s", 0, 60],
        /// How long the victim can neither move nor attack.
        #[serde(default)]
        stun: Seconds ["s", 0, 10],
        /// The name of an `[attack]` that starts where this one hits or ends.
        #[serde(default)]
        then: Part,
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

impl AttackKind {
    /// Whether it flies along a line.
    pub fn is_shot(self) -> bool {
        matches!(self, AttackKind::Projectile | AttackKind::Hitscan)
    }

    pub fn is_damaging(self) -> bool {
        !matches!(self, AttackKind::Heal | AttackKind::Telepod)
    }
}

impl Attack {
    pub fn is_swing(&self) -> bool {
        !self.weapon.is_empty()
    }

    /// Whether it is an area that outlasts the tick on which it is placed.
    pub fn lingers(&self) -> bool {
        self.kind == AttackKind::Area && (self.trap || self.lasts.ticks() > 1)
    }

    /// The share of its amount that is left at a distance from where it started.
    pub fn strength_at(&self, distance: f32) -> f32 {
        let reach = if self.kind == AttackKind::Area { self.radius } else { self.range };
        1.0 - self.falloff * (distance / reach.max(f32::EPSILON)).min(1.0)
    }
}
