//! Holds the prediction against what the server played, asks for a rollback where they differ, and measures each
//! correction's size and cause.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_replicon::shared::replication::storage::ReplicationStorage;
use lightyear::prediction::manager::StateRollbackMetadata;
use lightyear::prediction::plugin::PredictionPlugin;
use lightyear::prelude::{
    ConfirmedHistory, LocalTimelineShift, Predicted, PredictionAppRegistrationExt, PredictionHistory,
    PredictionManager, PredictionSystems, RollbackMode, SyncedLocalTimeline,
};

use super::predict::OwnHunter;
use super::{Journal, Prediction, Session, Status, View};
use crate::game::Cause;
use crate::hunter::{Hunter, Mode};
use crate::net::inputs::MAX_INPUTS;
use crate::net::truth::Truth;
use crate::time::Tick;

/// As far back as there are inputs. Lightyear's default of 20 would drop corrections from about 280 ms.
const MAX_ROLLBACK_TICKS: u16 = MAX_INPUTS as u16;
/// A reconciliation that moves the hunter less than this, in metres, is no correction.
const NOTICEABLE: f32 = 0.001;
/// After a stall or a jump of the clock, the correction may come this long after its cause.
const CAUSE_TICKS: Tick = 90;

#[derive(Debug, Clone, Copy)]
pub struct Correction {
    /// From where the hunter was to where it now is.
    pub shift: Vec3,
    pub cause: Cause,
    /// The first tick from the server that differed from the prediction, and the first field that did.
    pub tick: Tick,
    pub field: &'static str,
}

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Reconcile;

/// The server's word on each tick that the prediction has yet to be held against: the state, or `None` if it was guessed.
#[derive(Resource, Default)]
pub(super) struct Verdicts(VecDeque<(Tick, Option<Truth>)>);

/// What the next correction will be put down to.
#[derive(Resource, Default)]
struct Blame {
    /// The last cause that struck, and when.
    cause: Option<(Cause, Tick)>,
    /// Where the last rollback's states differed.
    difference: (Tick, &'static str),
}

impl Verdicts {
    pub fn add(&mut self, tick: Tick, truth: Option<Truth>) {
        self.0.push_front((tick, truth));
        self.0.truncate(MAX_INPUTS);
    }

    /// Takes the newest that is not for a later tick. A client that has fallen behind the server has later ones.
    fn due(&mut self, now: Tick) -> Option<(Tick, Option<Truth>)> {
        self.0.drain(self.0.partition_point(|(tick, _)| *tick > now)..).next()
    }
}

pub(super) fn plugin(app: &mut App) {
    let mut manager = PredictionManager::default();
    manager.rollback_policy.max_rollback_ticks = MAX_ROLLBACK_TICKS;
    app.add_plugins(PredictionPlugin).insert_resource(manager).local_rollback::<OwnHunter>();
    // Lightyear's rollback looks in replication's storage, even with nothing replicated.
    app.init_resource::<ReplicationStorage>()
        .init_resource::<Verdicts>()
        .init_resource::<Blame>()
        .add_observer(blame_resync)
        .add_systems(PreUpdate, reconcile.in_set(Reconcile).before(PredictionSystems::Rollback))
        .add_systems(PreUpdate, measure_correction.after(PredictionSystems::Rollback));
}

fn blame_resync(_: On<LocalTimelineShift>, session: Res<Session>, view: Res<View>, mut blame: ResMut<Blame>) {
    if session.status == Status::Playing {
        blame.cause = Some((Cause::Resync, view.tick() as Tick));
    }
}

fn reconcile(
    timeline: SyncedLocalTimeline,
    (session, view, manager): (Res<Session>, Res<View>, Res<PredictionManager>),
    (mut verdicts, mut prediction, mut blame): (ResMut<Verdicts>, ResMut<Prediction>, ResMut<Blame>),
    mut rollbacks: ResMut<StateRollbackMetadata>,
    own: Option<Single<(&PredictionHistory<OwnHunter>, &mut ConfirmedHistory<OwnHunter>)>>,
    mut commands: Commands,
) {
    let Some((tick, truth)) = verdicts.due(timeline.tick().0) else { return };
    let truth = truth.filter(|truth| truth.hunter.is_sound(&session.rules.tuning));
    if let Some(Truth { tally, .. }) = truth {
        let cause = tally.since(std::mem::replace(&mut prediction.tally, tally)).next();
        blame.cause = cause.map(|cause| (cause, view.tick() as Tick)).or(blame.cause);
    }
    let Some((history, mut confirmed)) = own.map(Single::into_inner) else {
        if let Some(Truth { hunter, .. }) = truth {
            commands.spawn((Predicted, OwnHunter(hunter), ConfirmedHistory::<OwnHunter>::default()));
        }
        return;
    };

    let at = lightyear::prelude::Tick(tick);
    let predicted: Option<Hunter> = history.get(at).map(|own| own.0);
    let Some(played) = truth.map(|truth| truth.hunter).or(predicted) else { return };
    prediction.confirmed = Some((tick, played));
    let difference =
        truth.and_then(|_| predicted.map_or(Some("none"), |predicted| played.first_difference(&predicted)));
    if difference.is_some() || matches!(manager.rollback_policy.state, RollbackMode::Always) {
        blame.difference = (tick, difference.unwrap_or("none"));
        confirmed.clear();
        confirmed.insert_present(at, OwnHunter(played));
        rollbacks.request_forced_rollback(at);
    }
}

/// Lightyear counts rollbacks but not their size, so this compares the hunter before and after.
fn measure_correction(
    (session, view, blame): (Res<Session>, Res<View>, Res<Blame>),
    mut prediction: ResMut<Prediction>,
    mut journal: ResMut<Journal>,
    own: Single<&OwnHunter>,
) {
    let (hunter, now) = (own.0, view.tick() as Tick);
    prediction.played = hunter.cues;
    let Some(before) = prediction.hunter.as_mut().map(|before| std::mem::replace(before, hunter)) else { return };
    let shift = hunter.pos - before.pos;
    // A carried hunter is drawn on its carrier, so its own position corrects nothing that shows.
    let carried = before.mode == Mode::Downed { carried: true };
    if shift.length() > NOTICEABLE && session.status == Status::Playing && !carried {
        let recent = blame.cause.filter(|(_, when)| now.abs_diff(*when) <= CAUSE_TICKS);
        let (cause, (tick, field)) = (recent.map_or(Cause::Unexplained, |(cause, _)| cause), blame.difference);
        journal.correction = Some(Correction { shift, cause, tick, field });
    }
}
