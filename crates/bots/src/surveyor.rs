//! Surveys on a thread, for a match on the wall clock, in which nothing may wait for routes.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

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
    pub fn follow(&mut self, rules: &Arc<Rules>) -> Option<Arc<Routes>> {
        let ended = self.survey.take_if(|survey| survey.is_finished()).and_then(|survey| survey.join().ok());
        let routes = ended.filter(|_| self.rules.as_ref().is_some_and(|old| old.arena.layout == rules.arena.layout));
        if self.survey.is_none() && self.rules.as_ref().is_none_or(|surveyed| !Arc::ptr_eq(surveyed, rules)) {
            let rules = Arc::clone(self.rules.insert(Arc::clone(rules)));
            self.survey = Some(thread::spawn(move || Routes::survey(&rules)));
        }
        routes.map(Arc::new)
    }
}
