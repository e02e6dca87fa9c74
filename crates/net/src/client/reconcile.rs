//! Holds the prediction against what the server played, asks for a rollback where they differ, and measures each
//! correction's size and cause.

use std::collections::VecDeque;

use bevy::prelude::*;
use lightyear::prediction::manager::StateRollbackMetadata;
use lightyear::prelude::{
    ConfirmedHistory, LocalTimelineShift, Predicted, PredictionAppRegistrationExt, PredictionHistory,
    PredictionManager, PredictionSystems, RollbackMode, RollbackSystems, SyncedLocalTimeline,
};
use swoop_shared::game::Cause;
use swoop_shared::hunter::{Fields, Hunter, Mode};
use swoop_shared::time::Tick;

use super::attribution::Attribution;
use super::frame_log::{Correction, FrameLog, Misprediction};
use super::predict::{OwnHunter, Prediction};
use super::session::{Session, Status};
use crate::authoritative::AuthoritativeState;
use crate::inputs::MAX_INPUTS;

/// As far back as there are inputs. Lightyear's default of 20 would drop corrections from about 280 ms.
const MAX_ROLLBACK_TICKS: u16 = MAX_INPUTS as u16;
/// A reconciliation that moves the hunter less than this, in metres, is no correction.
const NOTICEABLE: f32 = 0.001;
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Reconcile;

/// What the snapshot of `tick` says of the hunter after the input of `played`.
pub(super) struct Confirmation {
    pub tick: Tick,
    pub played: Tick,
    /// `None` if its checksum was right.
    pub state: Option<AuthoritativeState>,
}

/// Those that the prediction has yet to be held against, newest first.
#[derive(Resource, Default)]
pub(super) struct Confirmations(VecDeque<Confirmation>);

impl Confirmations {
    pub fn add(&mut self, confirmation: Confirmation) {
        self.0.push_front(confirmation);
        self.0.truncate(MAX_INPUTS);
    }

    /// Takes the newest that is not for a later tick. A client that has fallen behind the server has later ones.
    fn due(&mut self, now: Tick) -> Option<Confirmation> {
        self.0.drain(self.0.partition_point(|confirmation| confirmation.played > now)..).next()
    }
}

pub(super) fn plugin(app: &mut App) {
    let mut manager = PredictionManager::default();
    manager.rollback_policy.max_rollback_ticks = MAX_ROLLBACK_TICKS;
    app.insert_resource(manager).local_rollback::<OwnHunter>();
    app.add_observer(note_clock_jump)
        .add_systems(PreUpdate, reconcile.in_set(Reconcile).before(RollbackSystems::Check))
        .add_systems(PreUpdate, measure_correction.after(PredictionSystems::Rollback));
}

fn note_clock_jump(jump: On<LocalTimelineShift>, prediction: Res<Prediction>, mut attribution: ResMut<Attribution>) {
    attribution.distrust(prediction.tick().saturating_add_signed(jump.delta.max(0)) + 1);
}

fn reconcile(
    timeline: SyncedLocalTimeline,
    (session, manager): (Res<Session>, Res<PredictionManager>),
    (mut confirmations, mut prediction, mut attribution): (
        ResMut<Confirmations>,
        ResMut<Prediction>,
        ResMut<Attribution>,
    ),
    (mut rollbacks, mut log): (ResMut<StateRollbackMetadata>, ResMut<FrameLog>),
    own: Option<Single<(&PredictionHistory<OwnHunter>, &mut ConfirmedHistory<OwnHunter>)>>,
    mut commands: Commands,
) {
    let now = timeline.tick().0;
    let Some(Confirmation { tick: sent_on, played: tick, state }) = confirmations.due(now) else { return };
    let state = state.filter(|state| state.hunter.is_sound(&session.rules_at(tick).tuning));
    let Some((history, mut confirmed)) = own.map(Single::into_inner) else {
        if let Some(AuthoritativeState { hunter, .. }) = state {
            commands.spawn((Predicted, OwnHunter(hunter), ConfirmedHistory::<OwnHunter>::default()));
            attribution.distrust(now + 1);
        }
        return;
    };

    let at = lightyear::prelude::Tick(tick);
    // While the server waits, it speaks of one tick again and again.
    let known = prediction.confirmed.filter(|(confirmed, _)| *confirmed == tick).map(|(_, hunter)| hunter);
    let predicted: Option<Hunter> = known.or(history.get(at).map(|own| own.0));
    let Some(played) = state.as_ref().map(|state| state.hunter).or(predicted) else { return };
    prediction.confirmed = Some((tick, played));
    if predicted.is_none() || now - tick >= Tick::from(MAX_ROLLBACK_TICKS) {
        attribution.distrust(now + 1);
    }
    if let Some(AuthoritativeState { interventions, .. }) = &state {
        let wrong = predicted.map_or(Fields::ALL, |predicted| Fields::between(&played, &predicted));
        log.misprediction = attribution.explain(tick, wrong, interventions, &session);
    }
    attribution.note_comparison(tick, sent_on, state.is_some());
    if log.misprediction.is_some() || matches!(manager.rollback_policy.state, RollbackMode::Always) {
        confirmed.clear();
        confirmed.insert_present(at, OwnHunter(played));
        rollbacks.request_forced_rollback(at);
    }
}

/// Lightyear counts rollbacks but not their size, so this compares the hunter before and after.
fn measure_correction(
    session: Res<Session>,
    mut prediction: ResMut<Prediction>,
    mut log: ResMut<FrameLog>,
    own: Single<&OwnHunter>,
) {
    let hunter = own.0;
    prediction.played = hunter.cues;
    let Some(before) = prediction.hunter.as_mut().map(|before| std::mem::replace(before, hunter)) else { return };
    let shift = hunter.pos - before.pos;
    // A carried hunter is drawn on its carrier, so its own position corrects nothing that shows.
    let carried = before.mode == Mode::Downed { carried: true };
    if shift.length() > NOTICEABLE && session.status == Status::Playing && !carried {
        // With no misprediction, the same state and inputs have led somewhere else.
        let unrepeatable = Misprediction { cause: Cause::Unexplained, tick: prediction.tick(), field: "pos" };
        let Misprediction { cause, tick, field } = log.misprediction.unwrap_or(unrepeatable);
        log.correction = Some(Correction { shift, cause, tick, field });
    }
}
