//! Why the server's hunter may differ from its owner's prediction.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use crate::hunter::Effect;

/// In the order in which they explain a correction that has several.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    /// Killed or downed.
    Death,
    Spike,
    /// Carried or revived by an ally.
    Rescue,
    LateInput,
    Stun,
    Knockback,
    Slow,
    Respawn,
    Charge,
    /// The tuning or the arena changed before the client had heard of it.
    RuleChange,
    /// The client's clock jumped to catch up with the server's.
    Resync,
    /// None of the above: the two simulations disagree.
    Unexplained,
}

impl Cause {
    pub(super) fn of(effect: Effect) -> Self {
        match effect {
            Effect::MinorSlow | Effect::MajorSlow | Effect::Slow(_) => Cause::Slow,
            Effect::Stun(_) => Cause::Stun,
            Effect::Knockback(_) => Cause::Knockback,
            Effect::Spike => Cause::Spike,
            Effect::Charge(_) => Cause::Charge,
            Effect::Down | Effect::Death { .. } => Cause::Death,
            Effect::Revive => Cause::Rescue,
            Effect::Spawn { .. } => Cause::Respawn,
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
