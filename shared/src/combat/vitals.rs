//! Health and the hit-slow bucket, which only the server keeps.

use serde::{Deserialize, Serialize};

use crate::hunter::Effect;
use crate::time::{DT, count_down};
use crate::tuning::{HitSlow, PartId, Retune, Tuning};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Vitals {
    pub health: f32,
    pub full_health: f32,
    pub bucket: f32,
    minor_cooldown: u16,
    major_cooldown: u16,
    /// The ticks until health starts to return.
    regain_wait: u16,
}

impl Vitals {
    pub fn new(full_health: f32) -> Self {
        Self { health: full_health, full_health, ..Self::default() }
    }

    /// Of one who has yet to spawn.
    pub fn dead(full_health: f32) -> Self {
        Self { full_health, ..Self::default() }
    }

    pub fn health_share(&self) -> f32 {
        self.health / self.full_health
    }

    /// Keeps the share of full health, and the time that each timer has run.
    pub fn retune(&mut self, kit: PartId, retune: Retune) {
        let full_health = retune.new.hunter[kit].health;
        self.health = (self.health * (full_health / self.full_health)).min(full_health);
        self.full_health = full_health;
        self.bucket = self.bucket.min(retune.new.hit_slow.bucket);
        retune.timer(&mut self.minor_cooldown, |tuning| tuning.hit_slow.minor_cooldown.ticks());
        retune.timer(&mut self.major_cooldown, |tuning| tuning.hit_slow.major_cooldown.ticks());
        retune.timer(&mut self.regain_wait, |tuning| tuning.combat.regain_after.ticks());
    }

    /// The hunter gets up from being downed.
    pub fn revive(&mut self, tuning: &Tuning) {
        self.health = self.full_health;
        self.hurt(self.full_health * (1.0 - tuning.rounds.revive_health), tuning);
    }

    pub fn tick(&mut self, tuning: &Tuning) {
        self.bucket = (self.bucket - tuning.hit_slow.drain * DT).max(0.0);
        count_down(&mut self.minor_cooldown);
        count_down(&mut self.major_cooldown);
        if self.regain_wait == 0 && self.health > 0.0 {
            self.heal(tuning.combat.regain * DT);
        }
        count_down(&mut self.regain_wait);
    }

    /// Returns how much health that restored.
    pub fn heal(&mut self, amount: f32) -> f32 {
        let restored = amount.min(self.full_health - self.health);
        self.health += restored;
        restored
    }

    pub fn hurt(&mut self, amount: f32, tuning: &Tuning) {
        self.health = (self.health - amount).max(0.0);
        self.regain_wait = tuning.combat.regain_after.ticks();
    }

    /// The slow that a hit of `amount` gives, if any.
    pub fn slow_from(&mut self, amount: f32, tuning: &HitSlow) -> Option<Effect> {
        if amount >= tuning.major_hit && self.major_cooldown == 0 {
            self.major_cooldown = tuning.major_cooldown.ticks();
            return Some(Effect::MajorSlow);
        }
        self.bucket += amount;
        if self.bucket > tuning.bucket && self.minor_cooldown == 0 {
            (self.bucket, self.minor_cooldown) = (0.0, tuning.minor_cooldown.ticks());
            return Some(Effect::MinorSlow);
        }
        self.bucket = self.bucket.min(tuning.bucket);
        None
    }
}
