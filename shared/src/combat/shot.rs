//! Where a strike reaches. Shots are events, not entities: each end works out the flight from the [`Strike`].
//!
//! The camera is overhead and the aim has no height, so a shot is a line on the ground plane. It hits a hunter at
//! any height within reach that the shooter can see there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::event::Strike;
use crate::hunter::Hunter;
use crate::math::{Vec3, Vec3Swizzles, at_height, turn_between};
use crate::pose::Pose;
use crate::rules::Rules;
use crate::time::DT;
use crate::tuning::{Attack, AttackKind, Retune, Tuning};

/// The shares of a hunter's height at which it shoots, and at which it can be seen.
const CHEST: f32 = 0.7;
const HEAD: f32 = 0.95;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shot {
    pub strike: Strike,
    /// The height of the weapon above the strike's origin.
    muzzle: f32,
    /// The ticks for which it has flown.
    age: f32,
}

/// Whether a line from `eye` reaches the chest or the head of a hunter of `height` standing at `feet`.
fn in_sight(arena: &Arena, eye: Vec3, feet: Vec3, height: f32) -> bool {
    [CHEST, HEAD].into_iter().any(|share| arena.cast(eye, feet + Vec3::Y * height * share).is_none())
}

/// Whether no solid keeps a hunter from acting on `target`. Everything that works on another by distance asks this.
pub fn sees(hunter: &Hunter, target: &Pose, rules: &Rules) -> bool {
    let eye = hunter.pos + Vec3::Y * hunter.height(&rules.tuning) * CHEST;
    in_sight(&rules.arena, eye, target.pos, target.height(&rules.tuning))
}

impl Shot {
    /// `height` is the shooter's.
    pub fn new(strike: Strike, height: f32) -> Self {
        Self { strike, muzzle: height * CHEST, age: 0.0 }
    }

    pub fn attack<'a>(&self, tuning: &'a Tuning) -> &'a Attack {
        &tuning.attack[self.strike.attack]
    }

    /// The point `distance` along the flight, at the weapon's height.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.strike.origin + at_height(self.strike.direction * distance, self.muzzle)
    }

    /// Flies on for some ticks, and returns the stretch of its range that it covered. All but a projectile cover
    /// the whole of it at once.
    pub fn fly(&mut self, ticks: f32, tuning: &Tuning) -> Range<f32> {
        let from = self.flown(tuning);
        self.age += ticks;
        from..self.flown(tuning)
    }

    pub fn is_spent(&self, tuning: &Tuning) -> bool {
        self.age > 0.0 && self.flown(tuning) >= self.attack(tuning).range
    }

    /// Flies on from where it is, at its new speed.
    pub fn retune(&mut self, retune: Retune) {
        let [old, new] = [retune.old, retune.new].map(|tuning| self.attack(tuning).speed.max(1.0));
        self.age *= old / new;
    }

    fn flown(&self, tuning: &Tuning) -> f32 {
        let attack = self.attack(tuning);
        match attack.kind {
            AttackKind::Projectile => (self.age * (attack.speed * DT)).min(attack.range),
            _ if self.age > 0.0 => attack.range,
            _ => 0.0,
        }
    }

    /// How far away `target` is, if the strike reaches it within `stretch`.
    pub fn reaches(&self, target: &Pose, stretch: &Range<f32>, rules: &Rules) -> Option<f32> {
        let Rules { tuning, arena } = rules;
        let (attack, Strike { origin, direction, .. }) = (self.attack(tuning), self.strike);
        let offset = (target.pos - origin).xz();
        let distance = match attack.kind {
            AttackKind::Projectile | AttackKind::Hitscan => {
                let along = offset.dot(direction).clamp(stretch.start, stretch.end);
                let near = offset.distance(direction * along) <= attack.radius + tuning.body.radius;
                let in_reach = target.pos.y <= arena.layout.soft_ceiling.max(origin.y) + tuning.combat.shot_reach;
                (near && in_reach && offset.dot(direction) >= 0.0).then_some(along)?
            }
            AttackKind::Melee | AttackKind::Heal => {
                let distance = offset.length();
                let in_arc = attack.kind == AttackKind::Heal
                    || distance <= tuning.body.radius
                    || turn_between(direction, offset).abs() <= attack.arc.to_radians() / 2.0;
                let in_reach = distance <= attack.range + tuning.body.radius
                    && (target.pos.y - origin.y).abs() <= tuning.melee.height;
                (in_arc && in_reach).then_some(distance)?
            }
            AttackKind::Telepod => return None,
        };
        self.has_line_to(target, rules).then_some(distance)
    }

    /// Whether no solid stands between the weapon and `target`.
    pub fn has_line_to(&self, target: &Pose, rules: &Rules) -> bool {
        in_sight(&rules.arena, self.at(0.0), target.pos, target.height(&rules.tuning))
    }
}
