//! Takes in what the server sends: reliable messages into the session, and snapshots into the view.

use std::sync::Arc;

use bevy::prelude::*;
use lightyear::prelude::{Connected, Disconnected, DisconnectedReason, MessageReceiver, MessageSystems};
use swoop_shared::game::MAX_SCHEDULED;
use swoop_shared::hunter::ScheduledEffect;
use swoop_shared::time::{TICK, Tick};

use super::frame_log::FrameLog;
use super::predict::Prediction;
use super::reconcile::{Confirmation, Confirmations, Reconcile};
use super::session::{Session, Status};
use super::view::View;
use crate::protocol::ServerMessage;
use crate::snapshot::Snapshot;
use crate::workarounds::round_trip::RoundTrip;

pub(super) fn plugin(app: &mut App) {
    let receive = (read_messages, follow_snapshots, follow_connection).chain();
    app.add_systems(PreUpdate, receive.after(MessageSystems::Receive).before(Reconcile))
        .add_systems(RunFixedMainLoop, follow_rules.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

fn read_messages(
    mut session: ResMut<Session>,
    prediction: Res<Prediction>,
    mut receiver: Single<&mut MessageReceiver<ServerMessage>>,
) {
    session.take(receiver.receive(), prediction.tick());
}

fn follow_snapshots(
    time: Res<Time<Real>>,
    session: Res<Session>,
    mut view: ResMut<View>,
    mut log: ResMut<FrameLog>,
    mut confirmations: ResMut<Confirmations>,
    mut prediction: ResMut<Prediction>,
    link: Single<(&mut MessageReceiver<Snapshot>, &mut RoundTrip), With<Connected>>,
) {
    let (now, newest) = (time.elapsed().div_duration_f64(TICK), view.newest());
    let (mut receiver, mut round_trip) = link.into_inner();
    for received in receiver.receive_with_tick() {
        let (tick, mut snapshot, known) = (received.remote_tick.0, received.data, view.newest());
        round_trip.hear(snapshot.ping.as_ref(), time.elapsed());
        let Some(poses) = view.take_poses(tick, &snapshot) else { continue };
        log.snapshots.push((tick, poses));
        if tick > known {
            let played = tick.saturating_sub(snapshot.behind.into());
            confirmations.add(Confirmation { tick, played, state: snapshot.state.take() });
            let scheduled = snapshot
                .scheduled
                .iter()
                .take(MAX_SCHEDULED)
                .map(|&(age, effect)| ScheduledEffect { tick: tick.saturating_sub(age.into()), effect });
            prediction
                .schedule(tick, scheduled.filter(|new| new.tick > known && new.effect.is_sound(&session.rules.tuning)));
        }
        for timed in view.take_events(tick, &snapshot) {
            log.received.push(timed);
            if Some(timed.player) != session.me {
                view.hold(timed);
            } else if !prediction.has_shown(timed.event) {
                // One's own hunter is drawn in the present, so what happens to it waits for no cursor.
                log.events.push(timed);
            }
        }
    }
    if view.newest() > newest {
        view.note_arrival(now);
    }
    view.advance(now, time.delta().div_duration_f64(TICK));
    log.events.extend(view.reached_events());
}

fn follow_connection(
    mut session: ResMut<Session>,
    view: Res<View>,
    prediction: Res<Prediction>,
    link: Single<(Has<Connected>, Option<&Disconnected>, &RoundTrip)>,
) {
    let (connected, disconnected, round_trip) = *link;
    session.round_trip = round_trip.get();
    // Play starts once the server has this client's inputs, so the first press is predicted like any other.
    let playing = view.inputs_received().is_some() && prediction.hunter().is_some() && session.profile().is_some();
    let ready = playing || (session.admitted && session.me.is_none() && view.newest() > 0);
    session.status = match (session.status, disconnected.map(|disconnected| &disconnected.reason)) {
        (Status::Lost(_), _) => return,
        (_, Some(DisconnectedReason::UserRequested(_))) => Status::Lost("you left the match"),
        (Status::Connecting, Some(_)) => {
            Status::Lost("the server answered over TCP but not over UDP; open its port for both")
        }
        (_, Some(DisconnectedReason::TransportError(_))) => Status::Lost("the server stopped answering"),
        (_, Some(_)) => Status::Lost("the server closed the connection"),
        (_, None) if ready => Status::Playing,
        (_, None) if connected => Status::Syncing,
        (status, None) => status,
    };
}

/// The picture changes on the tick on which one's own hunter does. A spectator's goes with the others.
fn follow_rules(mut session: ResMut<Session>, view: Res<View>, prediction: Res<Prediction>) {
    let shown = if session.me.is_some() { prediction.tick() } else { view.tick() as Tick };
    session.rules = Arc::clone(session.rules_at(shown));
}
