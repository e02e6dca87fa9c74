//! No score and no end.

use super::rules::ModeRules;
use crate::game::state::Winner;
use crate::game::world::World;

pub(super) struct PracticeMode;

impl ModeRules for PracticeMode {
    fn winner(&self, _: &World) -> Option<Winner> {
        None
    }

    fn keeps_score(&self) -> bool {
        false
    }
}
