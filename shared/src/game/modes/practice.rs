//! No score and no end.

use super::rules::ModeRules;
use crate::game::standing::Winner;
use crate::game::world::World;

pub(super) struct Practice;

impl ModeRules for Practice {
    fn winner(&self, _: &World) -> Option<Winner> {
        None
    }

    fn keeps_score(&self) -> bool {
        false
    }
}
