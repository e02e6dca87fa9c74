//! Two teams, and one life a round.

use super::rules::ModeRules;
use crate::game::player::Player;
use crate::game::spawn;
use crate::game::state::Winner;
use crate::game::world::World;

pub(super) struct RoundsMode;

impl ModeRules for RoundsMode {
    fn winner(&self, world: &World) -> Option<Winner> {
        match [0, 1].map(|team| world.team(team).any(Player::is_standing)) {
            [true, true] => None,
            [true, false] => Some(Winner::Team(0)),
            [false, true] => Some(Winner::Team(1)),
            [false, false] => Some(Winner::Draw),
        }
    }

    fn has_one_life(&self) -> bool {
        true
    }

    fn team_for_newcomer(&self, world: &World) -> Option<u8> {
        Some(smaller_team(world))
    }

    fn prepare(&self, world: &mut World) -> bool {
        while move_one_across(world) {}
        (0..2).all(|team| world.team(team).next().is_some())
    }
}

fn smaller_team(world: &World) -> u8 {
    u8::from(world.team(1).count() < world.team(0).count())
}

/// Moves the newest player of a team that is two or more larger to the other, and says whether it did.
fn move_one_across(world: &mut World) -> bool {
    let smaller = smaller_team(world);
    if world.team(1 - smaller).count() < world.team(smaller).count() + 2 {
        return false;
    }
    let free = world.team(1 - smaller).filter(|player| !player.fixed_team).map(Player::id);
    let Some(id) = free.min_by_key(|id| world.last_id.wrapping_sub(*id)) else { return false };
    world.players.entry(id).and_modify(|player| player.profile.team = Some(smaller));
    if !spawn::choose_again(world, id) {
        spawn::at_rest(world, id, 0);
    }
    true
}
