//! Soft targeting: which way a swing turns.

use super::sight::sees;
use crate::hunter::Hunter;
use crate::input::Input;
use crate::math::{Vec3Swizzles, pack_yaw, turn_between, yaw_of};
use crate::pose::Pose;
use crate::rules::Moment;

/// Fills in which way a swing turns. People's, bots' and scripts' inputs all pass through here.
pub fn with_soft_target<'a>(
    mut input: Input,
    hunter: &Hunter,
    enemies: impl Iterator<Item = &'a Pose>,
    rules: Moment,
) -> Input {
    let tuning = rules.tuning;
    let swinging = hunter.arms.progress(tuning).is_some_and(|(attack, _)| tuning.attack[attack].is_swing());
    if swinging || !input.buttons.is_empty() {
        input.swing = soft_target(hunter, input, enemies.filter(|enemy| enemy.stance.is_standing()), rules);
    }
    input
}

/// The packed yaw toward the enemy in range and in sight at the smallest angle to the move, or to the aim when there
/// is no move. With no such enemy it is the aim's. The move is already the camera's forward, turned by the keys.
fn soft_target<'a>(hunter: &Hunter, input: Input, enemies: impl Iterator<Item = &'a Pose>, rules: Moment) -> i8 {
    let (intent, melee) = (input.movement().try_normalize().unwrap_or(input.aim()), &rules.tuning.melee);
    let at_hand = |enemy: &&Pose| {
        let offset = enemy.pos - hunter.pos;
        offset.xz().length() <= melee.target_range && offset.y.abs() <= melee.height && sees(hunter, enemy, rules)
    };
    let offsets = enemies.filter(at_hand).map(|enemy| (enemy.pos - hunter.pos).xz());
    let best = offsets.min_by(|a, b| turn_between(intent, *a).abs().total_cmp(&turn_between(intent, *b).abs()));
    pack_yaw(yaw_of(best.unwrap_or(input.aim())))
}
