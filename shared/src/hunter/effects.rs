//! Effects that the server imposes on a hunter, and the list in which they wait for their onset.
//!
//! An effect that begins at the hit lies in the victim's predicted past, and yanks the victim back. One that waits
//! in the hunter's own state reaches the client first, and is then predicted like anything else.

use serde::{Deserialize, Serialize};

use crate::event::PlayerId;
use crate::math::{Vec2, Vec3, is_modest};
use crate::time::count_down;
use crate::tuning::{PartId, Tuning};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    MinorSlow,
    MajorSlow,
    /// The level velocity to be thrown back with.
    Knockback(Vec2),
    Spike,
    Charge(u16),
    Down,
    Revive,
    Death {
        by: Option<PlayerId>,
    },
    Spawn {
        kit: PartId,
        at: Vec3,
        vel: Vec3,
    },
}

impl Effect {
    pub fn is_spawn(&self) -> bool {
        matches!(self, Effect::Spawn { .. })
    }

    pub(super) fn is_sound(&self, tuning: &Tuning) -> bool {
        match *self {
            Effect::Knockback(vel) => is_modest(vel.to_array()),
            Effect::Spawn { kit, at, vel } => {
                tuning.hunter.get(kit).is_some() && is_modest(at.to_array()) && is_modest(vel.to_array())
            }
            Effect::MinorSlow | Effect::MajorSlow | Effect::Spike | Effect::Charge(_) => true,
            Effect::Down | Effect::Revive | Effect::Death { .. } => true,
        }
    }
}

/// The effects that wait, each with the ticks until it begins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct PendingEffects([Option<(u16, Effect)>; PendingEffects::CAPACITY]);

impl PendingEffects {
    pub(crate) const CAPACITY: usize = 6;

    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.0.iter().flatten().map(|(_, effect)| effect)
    }

    /// The spawn that waits, and the ticks until it. There is at most one.
    pub(crate) fn spawn_mut(&mut self) -> Option<&mut (u16, Effect)> {
        self.0.iter_mut().flatten().find(|(_, effect)| effect.is_spawn())
    }

    /// Forgets the effects that `keep` refuses.
    pub(crate) fn retain(&mut self, keep: impl Fn(&Effect) -> bool) {
        self.0 = self.0.map(|slot| slot.filter(|(_, effect)| keep(effect)));
    }

    /// Takes a tick off the wait in one place of the list, and gives up its effect if that is then due.
    pub(crate) fn count_down(&mut self, place: usize) -> Option<Effect> {
        self.0[place].take_if(|(delay, _)| count_down(delay)).map(|(_, effect)| effect)
    }

    /// Charges for one tick add up, and a spawn replaces another. A full list gives back the effect that is due
    /// first, which is never a spawn: beginning that early would change the match.
    pub(crate) fn add(&mut self, delay: u16, effect: Effect) -> Option<Effect> {
        for (wait, waiting) in self.0.iter_mut().flatten() {
            match (*waiting, effect) {
                (Effect::Charge(earned), Effect::Charge(more)) if *wait == delay => {
                    *waiting = Effect::Charge(earned.saturating_add(more));
                }
                (Effect::Spawn { .. }, Effect::Spawn { .. }) => (*wait, *waiting) = (delay, effect),
                _ => continue,
            }
            return None;
        }
        let slot = self.0.iter_mut().min_by_key(|slot| slot.map(|(wait, effect)| (effect.is_spawn(), wait)))?;
        slot.replace((delay, effect)).map(|(_, displaced)| displaced)
    }
}
