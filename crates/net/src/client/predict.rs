//! One's own hunter, stepped ahead of the server on one's own inputs. Lightyear keeps its history, and steps it again
//! in a rollback.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use lightyear::prelude::{LocalTimelineSync, Rollback, SyncedLocalTimeline, is_in_rollback};
use strum::EnumCount;
use swoop_shared::combat::with_soft_target;
use swoop_shared::event::{Cue, Event};
use swoop_shared::game::Profile;
use swoop_shared::hunter::{Hunter, ScheduledEffect};
use swoop_shared::input::Input;
use swoop_shared::pose::Pose;
use swoop_shared::time::{TICK_HZ, Tick};

use super::frame_log::{FrameLog, TimedEvent};
use super::session::{Session, Status};
use super::view::View;
use crate::authoritative::Checksum;
use crate::inputs::{InputRun, MAX_INPUTS};

/// Longer than the latest onset and the longest rollback together.
const REMEMBERED_TICKS: Tick = 3 * TICK_HZ;

/// The state that lightyear rolls back.
#[derive(Component, Debug, Clone, PartialEq)]
pub(super) struct OwnHunter(pub Hunter);

/// Where an app writes [`NextInput`], in `FixedUpdate`. It runs once for each tick that is played, and never in a rollback.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct ReadInput;

#[derive(Resource, Default)]
pub struct NextInput {
    /// The client adds the way that a swing turns, and its measures of lag.
    pub input: Input,
}

#[derive(Resource, Default)]
pub struct Prediction {
    pub(super) hunter: Option<Hunter>,
    /// The state one tick earlier, for drawing between ticks.
    previous: Option<Hunter>,
    tick: Tick,
    /// Of the last [`MAX_INPUTS`] ticks.
    inputs: BTreeMap<Tick, Input>,
    /// The server's effects on the hunter, for as long as a rollback may meet them.
    scheduled: Vec<ScheduledEffect>,
    /// Those that have been shown as they were predicted, and that the server has yet to report.
    shown: Vec<(Tick, Event)>,
    pub(super) confirmed: Option<(Tick, Hunter)>,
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

    /// Takes the new effects of the snapshot of `tick`.
    pub(super) fn schedule(&mut self, tick: Tick, effects: impl Iterator<Item = ScheduledEffect>) {
        let oldest = tick.saturating_sub(REMEMBERED_TICKS);
        self.scheduled.extend(effects);
        self.scheduled.retain(|scheduled| scheduled.tick >= oldest);
        self.shown.retain(|(tick, _)| *tick >= oldest);
    }

    /// Whether an event that the server reports of one's own hunter has been played already.
    pub(super) fn has_shown(&mut self, event: Event) -> bool {
        event.cue().is_some() || self.shown.extract_if(.., |(_, shown)| *shown == event).next().is_some()
    }

    /// The inputs after that of `received`, or at least the newest, and what they are predicted to lead to.
    pub(super) fn claim(&self, received: Tick) -> Option<(InputRun, Checksum)> {
        let first = received.saturating_add(1).max(*self.inputs.keys().next()?).min(self.tick);
        let run = InputRun((first..=self.tick).map(|tick| self.input(tick)).collect());
        Some((run, Checksum::of(self.tick, self.hunter.as_ref()?)))
    }

    /// A tick that the clock jumped over has no buttons down.
    fn input(&self, tick: Tick) -> Input {
        self.inputs.get(&tick).copied().unwrap_or_default()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<NextInput>()
        .configure_sets(FixedUpdate, ReadInput.run_if(not(is_in_rollback).and_then(takes_input)))
        .add_systems(FixedUpdate, (store_input.run_if(not(is_in_rollback)), predict).chain().after(ReadInput));
}

fn takes_input(sync: Res<LocalTimelineSync>, session: Res<Session>, prediction: Res<Prediction>) -> bool {
    sync.is_synced() && player(&session, &prediction).is_some()
}

fn player<'a>(session: &'a Session, prediction: &Prediction) -> Option<&'a Profile> {
    let ready = session.status == Status::Playing && prediction.hunter?.fits(session.rules_at(prediction.tick));
    if ready { session.profile() } else { None }
}

fn store_input(
    timeline: SyncedLocalTimeline,
    session: Res<Session>,
    view: Res<View>,
    mut next: ResMut<NextInput>,
    mut prediction: ResMut<Prediction>,
    own: Single<&OwnHunter>,
) {
    let (now, mut input) = (timeline.tick().0, std::mem::take(&mut next.input));
    if let Some(me) = player(&session, &prediction) {
        let is_enemy = |pose: &&Pose| session.scoreboard.roster.get(&pose.id).is_some_and(|other| me.is_enemy(other));
        let others = view.poses_at(now.into(), &session.rules.arena);
        input = with_soft_target(input, &own.0, others.iter().filter(is_enemy), session.rules.at(now));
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
    mut log: ResMut<FrameLog>,
    mut own: Single<&mut OwnHunter>,
) {
    let (hunter, tick) = (&mut own.0, timeline.tick().0);
    let before = *hunter;
    let (old, rules) = (session.rules_at(tick.saturating_sub(1)), session.rules_at(tick));
    if !Arc::ptr_eq(old, rules) {
        hunter.change_rules(old, rules);
    } else if !hunter.fits(rules) {
        hunter.adapt(rules);
    }
    let events = hunter.play(tick, prediction.input(tick), &prediction.scheduled, rules);

    let mut counts = before.cues;
    for event in events {
        let is_new = match event.cue() {
            Some(cue) => {
                let (count, played) = (&mut counts[cue as usize], prediction.played[cue as usize]);
                *count = count.wrapping_add(1);
                rollback.is_none() || count.wrapping_sub(played).cast_signed() > 0
            }
            // Only the server knows whom to credit with a death.
            None if rollback.is_some() || matches!(event, Event::Death { .. }) => false,
            None => {
                prediction.shown.push((tick, event));
                true
            }
        };
        if is_new {
            log.events.extend(session.me.map(|player| TimedEvent { player, tick, event }));
        }
    }
    prediction.previous = Some(before);
    if rollback.is_none() {
        (prediction.hunter, prediction.tick, prediction.played) = (Some(*hunter), tick, hunter.cues);
        log.path.push((tick, hunter.pos));
    }
}
