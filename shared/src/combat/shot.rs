//! Whom a strike reaches. Shots are events, not entities: each end works out the flight from the [`Strike`].
//!
//! The camera is overhead and the aim has no height, so a shot is a line on the ground plane. It hits a hunter at
//! any height within reach that the shooter can see there.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::area::{WALL_GAP, settle};
use super::sight::{CHEST, in_sight};
use crate::event::{PlayerId, Strike};
use crate::math::{Vec3, Vec3Swizzles, at_height, direction, turn_between};
use crate::pose::Pose;
use crate::rules::Moment;
use crate::time::DT;
use crate::tuning::{Attack, AttackKind, Retune, Tuning};

/// An area reaches those whom it can see from this far above its middle.
const AREA_EYE: f32 = 0.5;

/// One pellet, blow, heal or area.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shot {
    pub strike: Strike,
    /// The height of the weapon above the strike's origin.
    muzzle: f32,
    /// The ticks since it started.
    age: f32,
    /// Those whom it has hit, and does not hit again.
    #[serde(default)]
    struck: Vec<PlayerId>,
    /// The hunter that a `then` starts from, and flies out of.
    #[serde(default)]
    host: Option<PlayerId>,
}

/// What some ticks of a shot have brought.
pub struct Outcome {
    /// Each with its distance from the shot's origin.
    pub reached: Vec<(f32, Pose)>,
    /// Where its `then` starts, and in whom.
    pub chained: Vec<(Strike, Option<PlayerId>)>,
    /// How far along its line it has come.
    pub flown: f32,
    pub is_over: bool,
}

impl Shot {
    /// A shot for each pellet. `height` is the attacker's.
    pub fn fan(strike: Strike, height: f32, host: Option<PlayerId>, tuning: &Tuning) -> impl Iterator<Item = Self> {
        let attack = &tuning.attack[strike.attack];
        let muzzle = if attack.kind == AttackKind::Area { AREA_EYE } else { height * CHEST };
        let (host, pellets) = (host.filter(|_| attack.kind.is_shot()), attack.pellets.0);
        // A whole circle would have its first and last pellet on one line.
        let gap = attack.spread.to_radians() / if attack.spread == 360.0 { pellets } else { (pellets - 1.0).max(1.0) };
        (0..attack.pellets.get()).map(move |pellet| {
            let turn = gap * (f32::from(pellet) - (pellets - 1.0) / 2.0);
            let strike = Strike { direction: direction(turn).rotate(strike.direction), ..strike };
            Self { strike, muzzle, age: 0.0, struck: Vec::new(), host }
        })
    }

    pub fn attack<'a>(&self, tuning: &'a Tuning) -> &'a Attack {
        &tuning.attack[self.strike.attack]
    }

    pub fn is_new(&self) -> bool {
        self.age == 0.0
    }

    /// The point `distance` along the flight, at the weapon's height.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.strike.origin + at_height(self.strike.direction * distance, self.muzzle)
    }

    /// How far it can fly before a wall or its range ends it.
    pub fn free_range(&self, rules: Moment) -> f32 {
        let range = self.attack(rules.tuning).range;
        range * rules.arena.cast(self.at(0.0), self.at(range)).unwrap_or(1.0)
    }

    /// Goes on for some ticks among those whom it may reach. An area takes one tick at a time.
    pub fn advance(&mut self, ticks: f32, targets: impl Iterator<Item = Pose> + Clone, rules: Moment) -> Outcome {
        let attack = self.attack(rules.tuning);
        let (began, from) = (self.age as u32, self.flown(attack));
        self.age += ticks;
        let mut flown = self.flown(attack);
        let repeats = !attack.trap && attack.every.ticks() > 0;
        let mut reached = Vec::new();
        if !repeats || began.is_multiple_of(attack.every.ticks().into()) {
            reached.extend(self.within(targets.clone(), from..flown, rules));
        }
        let mut is_over = match attack.kind {
            AttackKind::Area if attack.trap && (!reached.is_empty() || attack.lasts.0 == 0.0) => !reached.is_empty(),
            AttackKind::Area => self.age >= f32::from(attack.lasts.ticks()),
            _ => flown >= attack.range,
        };
        if attack.kind.is_shot() {
            let left = (usize::from(attack.pierce.get()) + 1).saturating_sub(self.struck.len());
            reached.sort_by(|(a, _), (b, _)| a.total_cmp(b));
            reached.truncate(left);
            if reached.len() == left {
                is_over = true;
                flown = reached.last().map_or(flown, |(distance, _)| *distance);
            }
        }
        self.struck.extend(reached.iter().filter(|_| !repeats).map(|(_, pose)| pose.id));
        // Only a `then` needs to know where the wall is. Whoever can be seen beyond it, on a slope or a ledge, comes first.
        if attack.then.id().is_some() && attack.kind == AttackKind::Projectile && flown >= self.free_range(rules) {
            is_over |= self.within(targets, flown..attack.range, rules).next().is_none();
        }
        Outcome { chained: self.chain(&reached, is_over, rules), reached, flown, is_over }
    }

    /// Flies on from where it is, at its new speed.
    pub fn retune(&mut self, retune: Retune) {
        if self.attack(retune.new).kind == AttackKind::Projectile {
            let [old, new] = [retune.old, retune.new].map(|tuning| self.attack(tuning).speed.max(1.0));
            self.age *= old / new;
        }
    }

    /// Whether no solid stands between the weapon and `target`.
    pub fn has_line_to(&self, target: &Pose, rules: Moment) -> bool {
        in_sight(rules.arena, self.at(0.0), target.pos, target.height(rules.tuning))
    }

    /// All but a projectile cover the whole of their range at once.
    fn flown(&self, attack: &Attack) -> f32 {
        match attack.kind {
            AttackKind::Projectile => (self.age * (attack.speed * DT)).min(attack.range),
            _ if self.age > 0.0 => attack.range,
            _ => 0.0,
        }
    }

    fn within(
        &self,
        targets: impl Iterator<Item = Pose>,
        stretch: Range<f32>,
        rules: Moment,
    ) -> impl Iterator<Item = (f32, Pose)> {
        let fresh = targets.filter(|target| !self.struck.contains(&target.id) && self.host != Some(target.id));
        fresh.filter_map(move |target| Some((self.reaches(&target, &stretch, rules)?, target)))
    }

    /// How far away `target` is, if the strike reaches it within `stretch`.
    fn reaches(&self, target: &Pose, stretch: &Range<f32>, rules: Moment) -> Option<f32> {
        let Moment { tuning, arena } = rules;
        let (attack, Strike { origin, direction, .. }) = (self.attack(tuning), self.strike);
        let (offset, radius) = ((target.pos - origin).xz(), target.moves(tuning).body.radius);
        let distance = match attack.kind {
            AttackKind::Projectile | AttackKind::Hitscan => {
                let along = offset.dot(direction).clamp(stretch.start, stretch.end);
                let near = offset.distance(direction * along) <= attack.radius + radius;
                let in_reach = target.pos.y <= arena.layout.soft_ceiling.max(origin.y) + tuning.combat.shot_reach;
                (near && in_reach && offset.dot(direction) >= 0.0).then_some(along)?
            }
            AttackKind::Melee | AttackKind::Heal | AttackKind::Area => {
                let distance = offset.length();
                let reach = if attack.kind == AttackKind::Area { attack.radius } else { attack.range };
                let in_arc = || {
                    attack.kind != AttackKind::Melee
                        || distance <= radius
                        || turn_between(direction, offset).abs() <= attack.arc.to_radians() / 2.0
                };
                let in_reach = distance <= reach + radius && (target.pos.y - origin.y).abs() <= tuning.melee.height;
                (in_reach && in_arc()).then_some(distance)?
            }
            AttackKind::Telepod => return None,
        };
        self.has_line_to(target, rules).then_some(distance)
    }

    /// A shot starts its `then` in each hunter that it hits, and a blow in the nearest. With none it starts where
    /// they end. An area starts it in its middle, as it goes.
    fn chain(&self, reached: &[(f32, Pose)], is_over: bool, rules: Moment) -> Vec<(Strike, Option<PlayerId>)> {
        let attack = self.attack(rules.tuning);
        let Some(then) = attack.then.id() else { return Vec::new() };
        let start = |feet: Vec3, host: Option<PlayerId>| {
            let lies = rules.tuning.attack[then].kind == AttackKind::Area;
            let origin = if lies { settle(feet + Vec3::Y * self.muzzle, feet.y, rules.arena) } else { feet };
            (Strike { attack: then, origin, ..self.strike }, host)
        };
        let in_victim = |(_, victim): &(f32, Pose)| start(victim.pos, Some(victim.id));
        match attack.kind {
            AttackKind::Area => Vec::from_iter(is_over.then(|| start(self.strike.origin, None))),
            _ if is_over && self.struck.is_empty() => {
                let free = self.free_range(rules);
                let end = if free < attack.range { (free - WALL_GAP).max(0.0) } else { free };
                vec![start(self.at(end).with_y(self.strike.origin.y), None)]
            }
            AttackKind::Melee => Vec::from_iter(reached.iter().min_by(|(a, _), (b, _)| a.total_cmp(b)).map(in_victim)),
            _ => reached.iter().map(in_victim).collect(),
        }
    }
}
