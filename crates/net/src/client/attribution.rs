//! Why a prediction was wrong.
//!
//! Up to the last tick that was compared, client and server are known to agree. A difference on a later tick must
//! come from something since then, and lie in a field which that can have reached. Anything else is a desync.

use bevy::prelude::*;
use swoop_shared::game::{Cause, Intervention};
use swoop_shared::hunter::Fields;
use swoop_shared::time::Tick;

use super::frame_log::Misprediction;
use super::session::Session;

#[derive(Resource, Default)]
pub(super) struct Attribution {
    /// The input whose state was last compared.
    agreed: Tick,
    /// The server's tick on which the last whole state was sent.
    state_sent_on: Tick,
    /// The ticks up to this one were predicted on a clock that has jumped since.
    unreliable_until: Tick,
}

impl Attribution {
    pub fn distrust(&mut self, until: Tick) {
        self.unreliable_until = self.unreliable_until.max(until);
    }

    /// A checksum can match by chance, so only a whole state settles what the server did before it.
    pub fn note_comparison(&mut self, played: Tick, sent_on: Tick, had_state: bool) {
        self.agreed = played;
        if had_state {
            self.state_sent_on = sent_on;
        }
    }

    /// `None` if no field is wrong.
    pub fn explain(
        &self,
        tick: Tick,
        wrong: Fields,
        interventions: &[Intervention],
        session: &Session,
    ) -> Option<Misprediction> {
        let first = wrong.first()?;
        let is_news = |done: &&Intervention| {
            done.tick > self.state_sent_on
                || (done.cause == Cause::RuleChange && session.missed_rules(done.tick, self.agreed))
        };
        let causes = interventions.iter().filter(is_news).filter(|done| wrong.without(done.fields) != wrong);
        let unreached = causes.clone().fold(wrong, |left, done| left.without(done.fields));
        let (cause, field) = match unreached.first() {
            None => (causes.map(|done| done.cause).min()?, first),
            Some(field) if self.agreed < self.unreliable_until => (Cause::Resync, field),
            Some(field) => (Cause::Unexplained, field),
        };
        Some(Misprediction { cause, tick, field })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checksum_that_matches_by_chance_does_not_turn_a_death_into_a_desync() {
        let death = [Intervention { cause: Cause::Death, tick: 10, fields: Fields::ALL }];
        for (had_state, cause) in [(false, Cause::Death), (true, Cause::Unexplained)] {
            let mut attribution = Attribution::default();
            attribution.note_comparison(11, 11, had_state);
            assert_eq!(attribution.explain(12, Fields::ALL, &death, &Session::new(default())).unwrap().cause, cause);
        }
    }
}
