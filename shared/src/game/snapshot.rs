//! A match between two ticks, as text: where a replay's re-simulation and an extracted scenario start.

use std::sync::Arc;

use super::Match;
use crate::event::PlayerId;
use crate::hunter::Hunter;
use crate::rules::Rules;

impl Match {
    pub fn snapshot(&self) -> String {
        serde_json::to_string(self).expect("a match is plain data")
    }

    pub fn resume(snapshot: &str, rules: Arc<Rules>) -> Result<Self, String> {
        let game = Self { rules, ..serde_json::from_str(snapshot).map_err(|error| error.to_string())? };
        let tuning = &game.rules.tuning;
        let players_fit = game.players.iter().all(|(id, player)| {
            let known = [player.next_kit, player.profile.kit].into_iter().all(|kit| tuning.hunter.get(kit).is_some());
            *id == player.id() && known && player.hunter.is_sound(tuning) && player.hunter.fits(&game.rules)
        });
        let shots_fit = game.shots.iter().all(|flying| tuning.attack.get(flying.shot.strike.attack).is_some());
        let clock_fits = game.standing.since <= game.tick && game.tick < 1 << 31;
        (players_fit && shots_fit && clock_fits)
            .then_some(game)
            .ok_or_else(|| "it does not fit the tuning and the arena".to_owned())
    }

    /// A hunter of a resumed match, to change before it plays on.
    pub fn hunter_mut(&mut self, id: PlayerId) -> Option<&mut Hunter> {
        self.players.get_mut(&id).map(|player| &mut player.hunter)
    }
}
