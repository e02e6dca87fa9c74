//! The tunables of combat.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::declare::{Seconds, Whole, choices, tunables};

/// When an effect that the server imposes begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Policy {
    /// On the first tick that the victim cannot have predicted yet.
    Scheduled,
    /// At the hit.
    Immediate,
}

choices!(Policy);

tunables! {
    pub struct Combat {
        /// Health returns after this long without damage.
        regain_after: Seconds ["s", 0, 600],
        /// How fast it returns.
        regain: f32 ["health/s", 0, 100000],
        /// How long a hunter's attack slow lasts.
        attack_slow: Seconds ["s", 0, 10],
        /// How long an empowered shot stays ready.
        empowered: Seconds ["s", 0, 60],
        /// Shots hit up to this far above the soft ceiling, or above the shooter if that is higher.
        shot_reach: f32 ["m", 0, 100],
        /// Hits are judged against a view at most this old. Zero turns rewind off.
        rewind: Seconds ["s", 0, 1],
        /// Upward speed of a knockback.
        knockback_lift: f32 ["m/s", 0, 20],
        /// A fall this soon after a hit is the attacker's kill.
        credit: Seconds ["s", 0, 60],
    }

    pub struct HitSlow {
        /// The bucket's size.
        bucket: f32 ["health", 0, 1000000],
        /// How fast the bucket drains.
        drain: f32 ["health/s", 0, 100000],
        /// The run speed lost to a minor slow.
        minor: f32 ["share", 0, 1],
        /// How long a minor slow lasts.
        minor_time: Seconds ["s", 0, 60],
        /// From the hit that gave a minor slow until the next can.
        minor_cooldown: Seconds ["s", 0, 600],
        /// One hit of this much gives a major slow.
        major_hit: f32 ["health", 0, 1000000],
        /// The run speed lost to a major slow.
        major: f32 ["share", 0, 1],
        /// How long a major slow lasts.
        major_time: Seconds ["s", 0, 60],
        /// From the hit that gave a major slow until the next can.
        major_cooldown: Seconds ["s", 0, 600],
    }

    pub struct Spike {
        /// The speed at which a spiked glider is driven down.
        speed: f32 ["m/s", 1, 100],
        /// The stun on landing.
        stun: Seconds ["s", 0, 10],
    }

    pub struct Melee {
        /// Blows and heals reach this far up and down.
        height: f32 ["m", 0, 20],
        /// Soft targeting picks among the enemies this near.
        target_range: f32 ["m", 0, 30],
        /// The combo window stays open this long after a swing ends.
        grace_ticks: Whole ["ticks", 0, 120],
        /// A press before the window lengthens recovery by this much.
        fumble_ticks: Whole ["ticks", 0, 120],
        /// The most charge that a hunter holds.
        max_charge: Whole ["count", 0, 100],
        /// The width of the front that a shield covers.
        shield_arc: f32 ["°", 0, 360],
        /// The run speed lost behind a shield.
        shield_slow: f32 ["share", 0, 1],
    }

    pub struct Onset {
        /// When a hit slow begins: `scheduled` or `immediate`.
        slow: Policy,
        /// When a knockback begins: `scheduled` or `immediate`.
        knockback: Policy,
        /// When a spike begins: `scheduled` or `immediate`.
        spike: Policy,
        /// Added to how far ahead the victim has lately predicted.
        margin_ticks: Whole ["ticks", 0, 30],
        /// The latest onset, whatever lag a client claims.
        cap: Seconds ["s", 0, 1],
    }
}
