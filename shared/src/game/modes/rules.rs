//! The questions that each mode answers.

use crate::game::state::Winner;
use crate::game::world::World;

pub(super) trait ModeRules {
    /// Who has won the round or the match being played, if it is over.
    fn winner(&self, world: &World) -> Option<Winner>;

    /// Whether kills and deaths are counted.
    fn keeps_score(&self) -> bool {
        true
    }

    /// Whether one who dies in play stays dead until the pause.
    fn has_one_life(&self) -> bool {
        false
    }

    /// The team for one who has none.
    fn team_for_newcomer(&self, _: &World) -> Option<u8> {
        None
    }

    /// Runs on each tick outside play, and says whether play can start.
    fn prepare(&self, _: &mut World) -> bool {
        true
    }
}
