//! Surveys on a thread, for a match on the wall clock, in which nothing may wait for routes.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use bevy::log::info;
use swoop_shared::rules::Rules;

use crate::Routes;

#[derive(Default)]
pub struct Surveyor {
    /// The rules of the last survey to have begun.
    rules: Option<Arc<Rules>>,
    survey: Option<JoinHandle<Routes>>,
}

impl Surveyor {
    /// Call it on each tick. Returns routes once a survey has ended, unless its arena has been replaced since.
    /// Without bots only a new arena is surveyed, to warn if its spawns are cut off.
    pub fn follow(&mut self, rules: &Arc<Rules>, has_bots: bool) -> Option<Arc<Routes>> {
        let ended = self.survey.take_if(|survey| survey.is_finished()).and_then(|survey| survey.join().ok());
        let routes = ended.filter(|_| self.rules.as_ref().is_some_and(|old| old.arena == rules.arena));
        let is_stale = |old: &Arc<Rules>| !Arc::ptr_eq(old, rules) && (has_bots || old.arena != rules.arena);
        if self.survey.is_none() && self.rules.as_ref().is_none_or(is_stale) {
            let rules = Arc::clone(self.rules.insert(Arc::clone(rules)));
            self.survey = Some(thread::spawn(move || survey(&rules)));
        }
        routes.map(Arc::new)
    }
}

/// Logs the progress of one that takes over a second.
fn survey(rules: &Rules) -> Routes {
    let (began, logged) = (Instant::now(), AtomicU64::new(0));
    let routes = Routes::survey_watched(rules, &|share| {
        let seconds = began.elapsed().as_secs();
        if logged.fetch_max(seconds, Ordering::Relaxed) < seconds {
            info!("surveying the arena for bots: {:.0}%", share * 100.0);
        }
    });
    routes.warn_if_cut_off(rules, "the arena");
    routes
}
