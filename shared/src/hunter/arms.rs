//! The state of a hunter's own attacks, and which attack each button would start.

use serde::{Deserialize, Serialize};

use crate::input::Buttons;
use crate::math::is_modest;
use crate::tuning::{Attack, Kit, Part, PartId, Tuning};

/// A button that attacks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Primary,
    Secondary,
    Ability,
}

impl Slot {
    /// In the order in which they win when several are down.
    pub const ALL: [Slot; 3] = [Slot::Ability, Slot::Secondary, Slot::Primary];

    pub fn button(self) -> Buttons {
        match self {
            Slot::Primary => Buttons::PRIMARY,
            Slot::Secondary => Buttons::SECONDARY,
            Slot::Ability => Buttons::ABILITY,
        }
    }

    /// The attack that this button opens with.
    pub fn of(self, kit: &Kit) -> Option<PartId> {
        match self {
            Slot::Primary => kit.primary.id(),
            Slot::Secondary => kit.secondary.id(),
            Slot::Ability => kit.ability.id(),
        }
    }

    /// The attack that this button continues a combo with.
    fn after(self, attack: &Attack) -> Option<&Part> {
        match self {
            Slot::Primary => Some(&attack.light),
            Slot::Secondary => Some(&attack.heavy),
            Slot::Ability => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Arms {
    pub(crate) action: Option<ActiveAttack>,
    pub(crate) cooldowns: [u16; 3],
    /// The ticks for which the empowered shot stays ready.
    pub empowered: u16,
    /// Earned by landing hits, and spent on attacks that have a cost.
    pub charge: u16,
}

/// An attack under way, or a swing whose combo window is still open.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActiveAttack {
    pub(crate) attack: PartId,
    /// The place on the timeline, in ticks at rate 1.
    pub(crate) time: f32,
    pub(crate) fumbled: bool,
}

impl ActiveAttack {
    /// The place on the timeline from which the hunter may attack afresh.
    pub(crate) fn end(&self, tuning: &Tuning) -> f32 {
        f32::from(tuning.attack[self.attack].duration.ticks())
            + if self.fumbled { tuning.melee.fumble_ticks.0 } else { 0.0 }
    }
}

impl Arms {
    pub fn is_busy(&self, tuning: &Tuning) -> bool {
        self.action.is_some_and(|action| action.time < action.end(tuning))
    }

    pub fn cooldown(&self, slot: Slot) -> u16 {
        self.cooldowns[slot as usize]
    }

    /// The attack under way, and the share of its timeline that has run.
    pub fn progress(&self, tuning: &Tuning) -> Option<(PartId, f32)> {
        let action = self.action.filter(|_| self.is_busy(tuning))?;
        Some((action.attack, (action.time / f32::from(tuning.attack[action.attack].duration.ticks())).min(1.0)))
    }

    /// The attack that a press of `slot` would continue the combo with, if the window is open.
    pub fn continuation(&self, slot: Slot, tuning: &Tuning) -> Option<PartId> {
        let action = self.action.filter(|action| !action.fumbled)?;
        let attack = &tuning.attack[action.attack];
        slot.after(attack)?.id().filter(|_| action.time >= f32::from(attack.window.ticks()))
    }

    /// The attack that a press of `slot` would start now.
    pub fn next(&self, slot: Slot, kit: &Kit, tuning: &Tuning) -> Option<PartId> {
        let empowered = kit.empowered.id().filter(|_| slot == Slot::Primary && self.empowered > 0);
        let opening = || empowered.or(slot.of(kit)).filter(|_| !self.is_busy(tuning) && self.cooldown(slot) == 0);
        self.continuation(slot, tuning).or_else(opening).filter(|id| tuning.attack[*id].cost.get() <= self.charge)
    }

    pub(crate) fn is_sound(&self, tuning: &Tuning) -> bool {
        self.action.is_none_or(|action| tuning.attack.get(action.attack).is_some() && is_modest([action.time]))
    }

    /// A dash cuts a swing short, but not the wait between shots.
    pub(crate) fn drop_swing(&mut self, tuning: &Tuning) {
        self.action.take_if(|action| tuning.attack[action.attack].is_swing());
    }
}
