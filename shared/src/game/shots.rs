//! The strikes that may still hit, judged against what their attackers saw.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::player::Player;
use crate::combat::Shot;
use crate::event::{PlayerId, Strike};
use crate::hunter::Stance;
use crate::math::{Vec2, Vec3Swizzles};
use crate::pose::Pose;
use crate::rules::Rules;
use crate::tuning::{AttackKind, Retune, Tuning};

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
    /// If the victim has reached cover since the attacker saw it: how far it has gone.
    #[serde(skip)]
    pub past_cover: Option<f32>,
}

impl Hit {
    /// Damage from nobody and nowhere.
    pub fn plain(victim: PlayerId, amount: f32) -> Self {
        Self { victim, by: None, amount, way: Vec2::ZERO, knockback: 0.0, charge: 0, may_spike: true, past_cover: None }
    }
}

/// What a strike does to one whom it reaches.
pub(super) enum Impact {
    Hit(Hit),
    Heal(PlayerId, f32),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shots(Vec<Fired>);

#[derive(Serialize, Deserialize)]
struct Fired {
    shot: Shot,
    owner: PlayerId,
    /// In place of the attack's own amount.
    damage: Option<f32>,
    /// The attacker draws its shot in the present and its targets this many ticks in the past, for the whole flight.
    rewind: f32,
}

impl Shots {
    pub fn fire(&mut self, owner: &Player, strike: Strike, tuning: &Tuning) {
        let shot = Shot::new(strike, owner.hunter.height(tuning));
        let rewind = owner.input.view_age() + f32::from(owner.behind());
        self.0.push(Fired { shot, owner: owner.id(), damage: owner.damage, rewind });
    }

    /// One tick of every shot. A shot ends when it reaches anyone, and when its owner has left.
    pub fn fly(&mut self, players: &BTreeMap<PlayerId, Player>, rules: &Rules) -> Vec<Impact> {
        let mut impacts = Vec::new();
        self.0.retain_mut(|fired| {
            let Some(owner) = players.get(&fired.owner) else { return false };
            let stretch = fired.shot.fly(1.0, &rules.tuning);
            let reached = fired.reached(&stretch, owner, players, rules);
            impacts.extend(reached.iter().map(|(_, seen)| fired.impact(seen, &players[&seen.id], rules)));
            reached.is_empty() && !fired.shot.is_spent(&rules.tuning)
        });
        impacts
    }

    pub fn retune(&mut self, retune: Retune) {
        self.0.iter_mut().for_each(|fired| fired.shot.retune(retune));
    }

    /// Whether the tuning has every shot's attack.
    pub fn fit(&self, tuning: &Tuning) -> bool {
        self.0.iter().all(|fired| tuning.attack.get(fired.shot.strike.attack).is_some())
    }
}

impl Fired {
    /// The hunters that it reaches within `stretch`, as its owner saw them, each with its distance.
    fn reached(
        &self,
        stretch: &Range<f32>,
        owner: &Player,
        players: &BTreeMap<PlayerId, Player>,
        rules: &Rules,
    ) -> Vec<(f32, Pose)> {
        let tuning = &rules.tuning;
        let kind = self.shot.attack(tuning).kind;
        let (heals, rewind) = (kind == AttackKind::Heal, self.rewind.min(tuning.combat.rewind.ticks().into()));
        let is_target = |target: &&Player| owner.profile.is_enemy(&target.profile) != heals && target.is_standing();
        let reach = |target: &Player| {
            let seen = target.pose_ago(if target.id() == owner.id() { 0.0 } else { rewind }, tuning);
            let distance = self.shot.reaches(&seen, stretch, rules)?;
            // A dodge that the server has published wins over what the attacker saw.
            let dodged = seen.teleports != target.published().teleports()
                || (!heals && target.published().is_invulnerable(tuning));
            (seen.stance.is_standing() && !dodged).then_some((distance, seen))
        };
        let mut reached: Vec<(f32, Pose)> = players.values().filter(is_target).filter_map(reach).collect();
        if matches!(kind, AttackKind::Projectile | AttackKind::Hitscan) {
            reached.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            reached.truncate(1);
        }
        reached
    }

    fn impact(&self, seen: &Pose, target: &Player, rules: &Rules) -> Impact {
        let (tuning, now) = (&rules.tuning, target.pose(&rules.tuning));
        let (attack, Strike { origin, direction, .. }) = (self.shot.attack(tuning), self.shot.strike);
        let amount = self.damage.unwrap_or(attack.amount);
        let way = match attack.kind {
            AttackKind::Heal => return Impact::Heal(seen.id, amount),
            AttackKind::Melee => (seen.pos - origin).xz().try_normalize().unwrap_or(direction),
            AttackKind::Projectile | AttackKind::Hitscan | AttackKind::Telepod => direction,
        };
        Impact::Hit(Hit {
            victim: seen.id,
            by: Some(self.owner),
            amount,
            way,
            knockback: attack.knockback,
            charge: attack.charge.get(),
            may_spike: seen.stance == Stance::Glide,
            past_cover: (!self.shot.has_line_to(&now, rules)).then(|| now.pos.distance(seen.pos)),
        })
    }
}
