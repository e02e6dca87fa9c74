//! Soft targeting: which way a swing turns.

use crate::input::Input;
use crate::math::{Vec3, Vec3Swizzles, pack_yaw, turn_between, yaw_of};
use crate::tuning::Melee;

/// The packed yaw toward the enemy in range at the smallest angle to the move, or to the aim when there is no move.
/// With no enemy in range it is the aim's. The move is already the camera's forward, turned by the keys.
pub fn soft_target(from: Vec3, input: Input, enemies: impl Iterator<Item = Vec3>, tuning: &Melee) -> i8 {
    let intent = input.movement().try_normalize().unwrap_or(input.aim());
    let in_range = |offset: &Vec3| offset.xz().length() <= tuning.target_range && offset.y.abs() <= tuning.height;
    let offsets = enemies.map(|enemy| enemy - from).filter(in_range).map(|offset| offset.xz());
    let best = offsets.min_by(|a, b| turn_between(intent, *a).abs().total_cmp(&turn_between(intent, *b).abs()));
    pack_yaw(yaw_of(best.unwrap_or(input.aim())))
}
