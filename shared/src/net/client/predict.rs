//! One's own hunter: input, prediction, and the size and cause of each correction.

use bevy::prelude::*;
use lightyear::prelude::client::input::InputSystems;
use lightyear::prelude::input::native::{ActionState, InputMarker};
use lightyear::prelude::{
    ConfirmedHistory, Controlled, LocalTimeline, LocalTimelineShift, PredictionHistory, PredictionManager,
    PredictionSystems, ReplicationCheckpointMap, Rollback, RollbackSystems, SyncedLocalTimeline, is_in_rollback,
};
use strum::EnumCount;

use super::{Driver, Happening, Journal, Session, Status, View};
use crate::bots::{Seen, Senses};
use crate::event::{Cue, Events};
use crate::game::{Cause, Tally};
use crate::hunter::{Hunter, Mode};
use crate::input::Input;
use crate::movement::step;
use crate::net::inputs::Inputs;
use crate::net::protocol::{OwnHunter, OwnTally};
use crate::time::Tick;

/// Just inside lightyear's ring of 64 inputs. Its default of 20 would drop corrections from about 280 ms.
const MAX_ROLLBACK_TICKS: u16 = 62;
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

#[derive(Resource, Default)]
pub struct Prediction {
    hunter: Option<Hunter>,
    /// The state one tick earlier, for drawing between ticks.
    previous: Option<Hunter>,
    tick: Tick,
    confirmed: Option<(Tick, Hunter)>,
    /// The counts of the events that have been played. A rollback plays only those beyond them: muting it altogether
    /// would lose an event that happens for the first time in the re-simulation.
    played: [u8; Cue::COUNT],
    tally: Tally,
    /// The last cause that struck, and when.
    cause: Option<(Cause, Tick)>,
    /// Where the last rollback's states differed.
    difference: (Tick, &'static str),
}

impl Prediction {
    pub fn hunter(&self) -> Option<&Hunter> {
        self.hunter.as_ref()
    }

    pub fn previous(&self) -> Option<&Hunter> {
        self.previous.as_ref()
    }

    /// The newest state from the server, and its tick.
    pub fn confirmed(&self) -> Option<(Tick, &Hunter)> {
        self.confirmed.as_ref().map(|(tick, hunter)| (*tick, hunter))
    }

    /// The tick that the hunter has been predicted to.
    pub fn tick(&self) -> Tick {
        self.tick
    }
}

pub(super) fn plugin<D: Driver>(app: &mut App) {
    let mut manager = PredictionManager::default();
    manager.rollback_policy.max_rollback_ticks = MAX_ROLLBACK_TICKS;
    app.insert_resource(manager)
        .init_resource::<Prediction>()
        .add_observer(take_control)
        .add_observer(note_resync)
        .add_systems(
            PreUpdate,
            find_difference.after(RollbackSystems::Check).before(RollbackSystems::Prepare).run_if(is_in_rollback),
        )
        .add_systems(PreUpdate, measure_correction.after(PredictionSystems::Rollback))
        .add_systems(
            FixedPreUpdate,
            write_input::<D>.in_set(InputSystems::WriteClientInputs).run_if(not(is_in_rollback)),
        )
        .add_systems(FixedUpdate, predict);
}

fn take_control(added: On<Add, Controlled>, mut commands: Commands) {
    commands.entity(added.entity).insert((InputMarker::<Input>::default(), ActionState::<Input>::default()));
}

fn note_resync(_: On<LocalTimelineShift>, session: Res<Session>, mut prediction: ResMut<Prediction>, view: Res<View>) {
    if session.status == Status::Playing {
        prediction.cause = Some((Cause::Resync, view.tick() as Tick));
    }
}

fn write_input<D: Driver>(
    timeline: Res<LocalTimeline>,
    checkpoints: Res<ReplicationCheckpointMap>,
    session: Res<Session>,
    view: Res<View>,
    mut driver: ResMut<D>,
    own: Single<(&OwnHunter, &mut ActionState<Input>)>,
) {
    let Some(me) = session.profile().filter(|_| session.status == Status::Playing) else { return };
    let ((OwnHunter(hunter), mut action), now) = (own.into_inner(), timeline.tick().0);
    if !hunter.is_valid(&session.rules) {
        return;
    }
    let others = view.poses().iter().filter(|pose| pose.id != me.id);
    let others: Vec<Seen> =
        others.filter_map(|pose| Some(Seen::by(me, session.board.roster.get(&pose.id)?, *pose))).collect();
    let health = view.health() as f32 / session.rules.tuning.hunter[hunter.kit].health;
    let senses =
        Senses { now, rules: &session.rules, standing: &session.board.standing, hunter, health, others: &others };

    let confirmed = checkpoints.last_confirmed_tick().map_or(0, |tick| tick.0);
    action.0 = driver.input(&senses);
    action.0.set_view_age((f64::from(now) - view.tick()) as f32);
    action.0.confirmed_age = now.saturating_sub(confirmed).clamp(1, u8::MAX.into()) as u8;
}

/// Runs once for each new tick, and again for each tick of a rollback.
fn predict(
    timeline: SyncedLocalTimeline,
    rollback: Option<Res<Rollback>>,
    session: Res<Session>,
    mut prediction: ResMut<Prediction>,
    mut journal: ResMut<Journal>,
    own: Single<(&mut OwnHunter, &Inputs)>,
) {
    let (mut own, inputs) = own.into_inner();
    let (hunter, tick) = (&mut own.0, timeline.tick());
    let (before, mut events) = (*hunter, Events::new());
    let input = inputs.get(tick).map_or_else(Input::default, |action| action.0);
    let (rules, changed) = session.rules_at(tick.0);
    if rules.tuning.hunter.get(hunter.kit).is_some() && (changed || !hunter.is_valid(rules)) {
        hunter.adapt(rules);
    }
    if !hunter.is_valid(rules) {
        return;
    }
    step(hunter, input, &rules.arena, &rules.tuning, &mut events);

    let mut counts = before.cues;
    for (event, cue) in events.into_iter().filter_map(|event| Some((event, event.cue()? as usize))) {
        counts[cue] = counts[cue].wrapping_add(1);
        if rollback.is_none() || counts[cue].wrapping_sub(prediction.played[cue]).cast_signed() > 0 {
            journal.happenings.extend(session.me.map(|player| Happening { player, tick: tick.0, event }));
        }
    }
    prediction.previous = Some(before);
    if rollback.is_none() {
        (prediction.hunter, prediction.tick, prediction.played) = (Some(*hunter), tick.0, hunter.cues);
        journal.path.push((tick.0, hunter.pos));
    }
}

fn find_difference(
    manager: Res<PredictionManager>,
    mut prediction: ResMut<Prediction>,
    histories: Single<(&ConfirmedHistory<OwnHunter>, &PredictionHistory<OwnHunter>)>,
) {
    let ((confirmed, predicted), Some(tick)) = (*histories, manager.get_rollback_start_tick()) else { return };
    let states = confirmed.get_present(tick).zip(predicted.get(tick));
    prediction.difference = (
        tick.0,
        states.and_then(|(confirmed, predicted)| confirmed.0.first_difference(&predicted.0)).unwrap_or("none"),
    );
}

/// Lightyear counts rollbacks but not their size, so this compares the hunter before and after.
fn measure_correction(
    session: Res<Session>,
    view: Res<View>,
    mut prediction: ResMut<Prediction>,
    mut journal: ResMut<Journal>,
    own: Single<(&OwnHunter, &OwnTally, &ConfirmedHistory<OwnHunter>)>,
) {
    let ((OwnHunter(hunter), OwnTally(tally), history), now) = (*own, view.tick() as Tick);
    let known = |hunter: &Hunter| {
        session.rules.tuning.hunter.get(hunter.kit).is_some() && hunter.arms.is_valid(&session.rules.tuning)
    };
    prediction.confirmed =
        history.newest_present().map(|(tick, own)| (tick.0, own.0)).filter(|(_, hunter)| known(hunter));
    if !known(hunter) {
        return;
    }
    if let Some(cause) = tally.since(prediction.tally).next() {
        prediction.cause = Some((cause, now));
    }
    (prediction.tally, prediction.played) = (*tally, hunter.cues);

    let Some(before) = &mut prediction.hunter else { return };
    let before = std::mem::replace(before, *hunter);
    let shift = hunter.pos - before.pos;
    // A carried hunter is drawn on its carrier, so its own position corrects nothing that shows.
    let carried = before.mode == Mode::Downed { carried: true };
    if shift.length() > NOTICEABLE && session.status == Status::Playing && !carried {
        let recent = prediction.cause.filter(|(_, when)| now.abs_diff(*when) <= CAUSE_TICKS);
        let (cause, (tick, field)) = (recent.map_or(Cause::Unexplained, |(cause, _)| cause), prediction.difference);
        journal.correction = Some(Correction { shift, cause, tick, field });
    }
}
