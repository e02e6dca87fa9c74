//! Judges shots and blows against what the attacker saw, and applies what they cost.

use std::mem::take;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Match, Phase, Player, Profile};
use crate::combat::{Effect, Shot};
use crate::event::{Event, PlayerId, Strike};
use crate::hunter::Stance;
use crate::math::{Vec2, Vec3Swizzles, direction, turn_between};
use crate::pose::Pose;
use crate::tuning::{AttackKind, Policy, Tuning};

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hit {
    pub victim: PlayerId,
    pub by: Option<PlayerId>,
    pub amount: f32,
    /// The way that the hit travels, of length 1, or zero if it comes from nowhere.
    pub way: Vec2,
    pub knockback: f32,
    /// The charge that the attacker earns.
    pub charge: u16,
    /// False if the attacker saw the victim without a glider.
    pub may_spike: bool,
}

impl Hit {
    /// Damage from nobody and nowhere.
    pub fn plain(victim: PlayerId, amount: f32) -> Self {
        Self { victim, by: None, amount, way: Vec2::ZERO, knockback: 0.0, charge: 0, may_spike: true }
    }
}

/// A strike that may still hit.
#[derive(Serialize, Deserialize)]
pub(super) struct Flying {
    pub(super) shot: Shot,
    owner: PlayerId,
    amount: f32,
    /// The attacker draws its shot in the present and its targets this many ticks in the past, for the whole flight.
    rewind: f32,
    age: u16,
}

impl Flying {
    pub(super) fn new(owner: &Player, strike: Strike, tuning: &Tuning) -> Self {
        Self {
            shot: Shot::new(strike, owner.hunter.height(tuning)),
            owner: owner.id(),
            amount: owner.damage.unwrap_or(tuning.attack[strike.attack].amount),
            rewind: owner.input.view_age().min(tuning.combat.rewind.ticks().into()),
            age: 0,
        }
    }
}

impl Match {
    pub(super) fn fly_shots(&mut self) {
        let mut shots = take(&mut self.shots);
        shots.retain_mut(|flying| self.fly(flying));
        self.shots = shots;
    }

    /// One tick of a shot. Says whether it flies on.
    fn fly(&mut self, flying: &mut Flying) -> bool {
        let rules = Arc::clone(&self.rules);
        let Some(owner) = self.players.get(&flying.owner) else { return false };
        let attack = flying.shot.attack(&rules.tuning);
        let heals = attack.kind == AttackKind::Heal;
        let mut reached = self.reached(flying, &owner.profile, heals);
        if matches!(attack.kind, AttackKind::Projectile | AttackKind::Hitscan) {
            reached.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            reached.truncate(1);
        }

        let Strike { origin, direction, .. } = flying.shot.strike;
        for (_, seen) in &reached {
            if heals {
                self.heal(seen.id, flying.amount);
                continue;
            }
            let away = (seen.pos - origin).xz().try_normalize().filter(|_| attack.kind == AttackKind::Melee);
            self.hits.push(Hit {
                victim: seen.id,
                by: Some(flying.owner),
                amount: flying.amount,
                way: away.unwrap_or(direction),
                knockback: attack.knockback,
                charge: attack.charge.get(),
                may_spike: seen.stance == Stance::Glide,
            });
        }
        flying.age = flying.age.saturating_add(1);
        reached.is_empty() && !flying.shot.stretch(flying.age.into(), &rules.tuning).is_empty()
    }

    /// The hunters that the shot reaches on this tick, as its owner saw them, each with its distance.
    fn reached(&self, flying: &Flying, owner: &Profile, heals: bool) -> Vec<(f32, Pose)> {
        let tuning = &self.rules.tuning;
        let stretch = flying.shot.stretch(flying.age.into(), tuning);
        let targets = self.players().filter(|target| owner.is_enemy(&target.profile) != heals && target.is_standing());
        let reach = |target: &Player| {
            let rewind = if target.id() == owner.id { 0.0 } else { flying.rewind };
            let seen = target.pose_ago(rewind, tuning);
            let distance = flying.shot.reaches(&seen, &stretch, &self.rules)?;
            // A dodge that the server already has wins over what the attacker saw.
            let dodged =
                seen.teleports != target.hunter.teleports() || (!heals && target.hunter.is_invulnerable(tuning));
            (seen.stance.is_standing() && !dodged).then_some((distance, seen))
        };
        targets.filter_map(reach).collect()
    }

    fn heal(&mut self, id: PlayerId, amount: f32) {
        if let Some(player) = self.players.get_mut(&id) {
            self.events.push((id, Event::Heal { amount: player.vitals.heal(amount) }));
        }
    }

    /// All of a tick's hits are judged before any applies, so two hunters can kill each other.
    pub(super) fn apply_hits(&mut self) {
        let mut hits = take(&mut self.hits);
        hits.drain(..).for_each(|hit| self.apply(hit));
        self.hits = hits;
    }

    fn apply(&mut self, hit: Hit) {
        let rules = Arc::clone(&self.rules);
        let tuning = &rules.tuning;
        let Some(victim) = self.players.get_mut(&hit.victim) else { return };
        if !victim.is_standing()
            || victim.hunter.is_invulnerable(tuning)
            || matches!(self.standing.phase, Phase::Over(_))
        {
            return;
        }
        let frontal =
            turn_between(direction(victim.hunter.facing), -hit.way).abs() <= tuning.melee.shield_arc.to_radians() / 2.0;
        if victim.hunter.is_guarding(tuning) && hit.way != Vec2::ZERO && frontal {
            return self.events.push((hit.victim, Event::Block));
        }

        self.events.push((hit.victim, Event::Hit { by: hit.by, amount: hit.amount }));
        victim.last_hit = hit.by.map(|by| (by, self.tick)).or(victim.last_hit);
        let spiked = hit.may_spike && hit.amount > 0.0 && victim.hunter.stance() == Stance::Glide;
        let slow = victim.vitals.slow_from(hit.amount, &tuning.hit_slow);
        if let Some(by) = hit.by.filter(|_| hit.charge > 0) {
            self.schedule(by, Effect::Charge(hit.charge), Policy::Scheduled);
        }
        if !self.hurt(hit.victim, hit.amount) {
            return;
        }
        if spiked {
            self.schedule(hit.victim, Effect::Spike, tuning.onset.spike);
        } else if hit.knockback > 0.0 {
            self.schedule(hit.victim, Effect::Knockback(hit.way * hit.knockback), tuning.onset.knockback);
        }
        if let Some(slow) = slow {
            self.schedule(hit.victim, slow, tuning.onset.slow);
        }
    }

    /// Takes health, and says whether the player still stands.
    pub(super) fn hurt(&mut self, id: PlayerId, amount: f32) -> bool {
        let Some(player) = self.players.get_mut(&id) else { return false };
        player.vitals.hurt(amount, &self.rules.tuning);
        let stands = player.vitals.health > 0.0;
        if !stands {
            self.fell(id);
        }
        stands
    }

    pub(super) fn schedule(&mut self, id: PlayerId, effect: Effect, policy: Policy) {
        if let Some(player) = self.players.get(&id) {
            self.impose(id, effect, player.onset(policy, &self.rules.tuning));
        }
    }
}
