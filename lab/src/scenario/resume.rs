//! The state that an extracted scenario starts from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Command, Match};
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

/// What an extracted scenario holds besides its players' inputs.
#[derive(Clone, Serialize, Deserialize)]
pub struct Resume {
    /// The whole match before the first tick: timers, health, shots in flight.
    #[serde(rename = "snapshot")]
    pub saved_match: serde_json::Value,
    /// Each player's id in it.
    pub ids: Vec<PlayerId>,
    /// Joining, leaving and the like, each before its tick.
    pub commands: Vec<(Tick, Command)>,
}

impl Resume {
    pub(super) fn game(&self, rules: &Arc<Rules>) -> Result<Match, String> {
        Match::resume(&self.saved_match.to_string(), Arc::clone(rules))
    }
}
