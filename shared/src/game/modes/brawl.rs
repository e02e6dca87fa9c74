//! Everyone for themselves, to a score or a time limit.

use super::rules::ModeRules;
use crate::game::state::Winner;
use crate::game::world::World;
use crate::time::Tick;

pub(super) struct BrawlMode;

impl ModeRules for BrawlMode {
    fn winner(&self, world: &World) -> Option<Winner> {
        let limits = &world.rules.tuning.matches;
        let best = world.players.values().map(|player| player.profile.kills).max().unwrap_or(0);
        let elapsed = world.tick - world.state.since;
        if best < limits.brawl_score.get() && elapsed < Tick::from(limits.brawl_time.ticks()) {
            return None;
        }
        match world.ids(|player| player.profile.kills == best)[..] {
            [leader] => Some(Winner::Player(leader)),
            _ => Some(Winner::Draw),
        }
    }
}
