//! Who can see whom.

use crate::arena::ArenaAt;
use crate::hunter::Hunter;
use crate::math::Vec3;
use crate::pose::Pose;
use crate::rules::Moment;

/// The shares of a hunter's height at which it shoots, and at which it can be seen.
pub(super) const CHEST: f32 = 0.7;
const HEAD: f32 = 0.95;

/// Whether a line from `eye` reaches the chest or the head of a hunter of `height` standing at `feet`.
pub(super) fn in_sight(arena: ArenaAt, eye: Vec3, feet: Vec3, height: f32) -> bool {
    [CHEST, HEAD].into_iter().any(|share| arena.cast(eye, feet + Vec3::Y * height * share).is_none())
}

/// Whether no solid keeps a hunter from acting on `target`. Everything that works on another by distance asks this.
pub fn sees(hunter: &Hunter, target: &Pose, rules: Moment) -> bool {
    let eye = hunter.pos + Vec3::Y * hunter.height(rules.tuning) * CHEST;
    in_sight(rules.arena, eye, target.pos, target.height(rules.tuning))
}
