//! What an attack's data says of how to use it.

use swoop_shared::hunter::Slot;
use swoop_shared::math::ops;
use swoop_shared::tuning::{Attack, AttackKind, Tuning};

use crate::Senses;

/// From how far an attack can hit, with whatever it leads to.
pub(super) fn of(attack: &Attack, tuning: &Tuning) -> f32 {
    let chain = std::iter::successors(Some(attack), |attack| attack.then.id().map(|id| &tuning.attack[id]));
    let adds = |(place, attack): (usize, &Attack)| match attack.kind {
        AttackKind::Area => attack.radius + if place == 0 { attack.range } else { 0.0 },
        AttackKind::Heal | AttackKind::Telepod => 0.0,
        AttackKind::Projectile | AttackKind::Hitscan | AttackKind::Melee => attack.range,
    };
    chain.enumerate().map(adds).sum()
}

/// The attack that a bot fights with: the first of its primary, secondary and ability that does damage.
fn main_attack<'a>(senses: &Senses<'a>) -> Option<&'a Attack> {
    let attacks = Slot::ALL.into_iter().rev().filter_map(|slot| slot.of(senses.kit()));
    attacks.map(|id| &senses.rules.tuning.attack[id]).find(|attack| attack.kind.is_damaging())
}

pub(super) fn of_bot(senses: &Senses) -> f32 {
    main_attack(senses).map_or(0.0, |attack| of(attack, &senses.rules.tuning))
}

/// The distance to fight at. Falloff, and pellets that would pass on both sides, call for less.
pub(super) fn preferred(senses: &Senses) -> f32 {
    let Some(attack) = main_attack(senses) else { return 0.0 };
    let usual = of_bot(senses) * senses.rules.tuning.bots.spacing * (1.0 - attack.falloff / 2.0);
    let (width, inner_half) =
        (attack.radius + senses.moves().body.radius, (attack.spread / 4.0).min(45.0).to_radians());
    if attack.pellets.get() > 1 { usual.min(width / ops::tan(inner_half)) } else { usual }
}
