//! One's own hunter, stepped ahead of the server on one's own inputs. Lightyear keeps its history, and steps it again
//! in a rollback.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use lightyear::prelude::{Rollback, SyncedLocalTimeline, is_in_rollback};
use strum::EnumCount;

use super::{Driver, Happening, Journal, Session, Status, View};
use crate::bots::{Seen, Senses};
use crate::event::{Cue, Events};
use crate::game::Tally;
use crate::hunter::Hunter;
use crate::input::Input;
use crate::movement::step;
use crate::net::inputs::{InputRun, MAX_INPUTS};
use crate::net::truth::{Guess, Truth};
use crate::time::Tick;
use crate::tuning::Retune;

/// The state that lightyear rolls back.
#[derive(Component, Debug, Clone, PartialEq)]
pub(super) struct OwnHunter(pub Hunter);

#[derive(Resource, Default)]
pub struct Prediction {
    pub(super) hunter: Option<Hunter>,
    /// The state one tick earlier, for drawing between ticks.
    previous: Option<Hunter>,
    tick: Tick,
    /// Of the last [`MAX_INPUTS`] ticks.
    inputs: BTreeMap<Tick, Input>,
    pub(super) confirmed: Option<(Tick, Hunter)>,
    /// The server's, as of the confirmed state.
    pub(super) tally: Tally,
    /// The counts of the events that have been played. A rollback plays only those beyond them: muting it altogether
    /// would lose an event that happens for the first time in the re-simulation.
    pub(super) played: [u8; Cue::COUNT],
}

impl Prediction {
    pub fn hunter(&self) -> Option<&Hunter> {
        self.hunter.as_ref()
    }

    pub fn previous(&self) -> Option<&Hunter> {
        self.previous.as_ref()
    }

    /// The newest state that the server has sent or agreed with, and its tick.
    pub fn confirmed(&self) -> Option<(Tick, &Hunter)> {
        self.confirmed.as_ref().map(|(tick, hunter)| (*tick, hunter))
    }

    /// The tick that the hunter has been predicted to.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The last `count` inputs, and what they are predicted to lead to.
    pub(super) fn claim(&self, count: usize) -> Option<(InputRun, Guess)> {
        let first = self.tick.saturating_sub(count as Tick - 1).max(*self.inputs.keys().next()?);
        let run = InputRun((first..=self.tick).map(|tick| self.input(tick)).collect());
        Some((run, Truth { hunter: self.hunter?, tally: self.tally }.guess(self.tick)))
    }

    /// A tick that the clock jumped over has no buttons down.
    fn input(&self, tick: Tick) -> Input {
        self.inputs.get(&tick).copied().unwrap_or_default()
    }
}

pub(super) fn plugin<D: Driver>(app: &mut App) {
    app.init_resource::<Prediction>()
        .add_systems(FixedUpdate, (decide::<D>.run_if(not(is_in_rollback)), predict).chain());
}

fn decide<D: Driver>(
    timeline: SyncedLocalTimeline,
    session: Res<Session>,
    view: Res<View>,
    mut driver: ResMut<D>,
    mut prediction: ResMut<Prediction>,
    own: Single<&OwnHunter>,
) {
    let (hunter, now, mut input) = (&own.0, timeline.tick().0, Input::default());
    if let Some(me) = session.profile().filter(|_| session.status == Status::Playing && hunter.fits(&session.rules)) {
        let others = view.poses().iter().filter(|pose| pose.id != me.id);
        let others: Vec<Seen> =
            others.filter_map(|pose| Some(Seen::by(me, session.board.roster.get(&pose.id)?, *pose))).collect();
        let health = view.health() as f32 / session.rules.tuning.hunter[hunter.kit].health;
        let standing = &session.board.standing;
        input = driver.input(&Senses { now, rules: &session.rules, standing, hunter, health, others: &others });
        input.set_view_age((f64::from(now) - view.tick()) as f32);
        input.confirmed_age = now.saturating_sub(view.newest()).clamp(1, u8::MAX.into()) as u8;
    }
    prediction.inputs.retain(|tick, _| now.wrapping_sub(*tick) < MAX_INPUTS as Tick);
    prediction.inputs.insert(now, input);
}

/// Runs once for each new tick, and again for each tick of a rollback.
fn predict(
    timeline: SyncedLocalTimeline,
    rollback: Option<Res<Rollback>>,
    session: Res<Session>,
    mut prediction: ResMut<Prediction>,
    mut journal: ResMut<Journal>,
    mut own: Single<&mut OwnHunter>,
) {
    let (hunter, tick) = (&mut own.0, timeline.tick().0);
    let (before, mut events) = (*hunter, Events::new());
    let (old, rules) = (session.rules_at(tick.saturating_sub(1)), session.rules_at(tick));
    let changed = !Arc::ptr_eq(old, rules);
    if changed {
        hunter.retime(Retune { old: &old.tuning, new: &rules.tuning });
    }
    if changed || !hunter.fits(rules) {
        hunter.adapt(rules);
    }
    step(hunter, prediction.input(tick), &rules.arena, &rules.tuning, &mut events);

    let mut counts = before.cues;
    for (event, cue) in events.into_iter().filter_map(|event| Some((event, event.cue()? as usize))) {
        counts[cue] = counts[cue].wrapping_add(1);
        if rollback.is_none() || counts[cue].wrapping_sub(prediction.played[cue]).cast_signed() > 0 {
            journal.happenings.extend(session.me.map(|player| Happening { player, tick, event }));
        }
    }
    prediction.previous = Some(before);
    if rollback.is_none() {
        (prediction.hunter, prediction.tick, prediction.played) = (Some(*hunter), tick, hunter.cues);
        journal.path.push((tick, hunter.pos));
    }
}
