//! What each client is shown of the others: the nearest poses, as differences from a snapshot that it has acknowledged,
//! and events repeated until it acknowledges them.

use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use lightyear_sync::ping::plugin::PingSystems;
use swoop_net::HasNews;
use swoop_net::authoritative::AuthoritativeState;
use swoop_net::protocol::Unreliable;
use swoop_net::snapshot::{MAX_POSES, PackedPose, Snapshot};
use swoop_net::workarounds::round_trip::RoundTrip;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::{Cause, Intervention, Match, Player};
use swoop_shared::hunter::Stance;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::{TICK_HZ, Tick};

use crate::authority::{Authority, Play};
use crate::client::{ClientSlot, InputBuffer, Shown, SnapshotStream};

/// Events further away than this are off any screen, and are not sent, except those that the kill feed needs.
const EARSHOT: f32 = 40.0;
/// A client whose clock is behind has acknowledged up to this many ticks that it has yet to compare with its own.
const UNCOMPARED_TICKS: Tick = TICK_HZ;

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct SendSnapshots;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, queue_events.after(Play)).add_systems(
        PostUpdate,
        send_snapshots.in_set(SendSnapshots).before(PingSystems::Send).before(MessageSystems::Send),
    );
}

/// Where a client is looking. A spectator whose player has left watches the first, and one who is out for the
/// round watches the first ally who stands.
fn viewpoint(slot: &ClientSlot, game: &Match) -> Vec3 {
    let Some(focus) = slot.focus.and_then(|id| game.player(id)).or(game.players().next()) else { return Vec3::ZERO };
    let out = focus.hunter.stance() == Stance::Dead && game.state().circle(game.now(), game.rules()).is_some();
    let ally = || game.players().find(|other| other.is_standing() && other.profile.is_ally(&focus.profile));
    out.then(ally).flatten().unwrap_or(focus).published().pos
}

fn queue_events(authority: Res<Authority>, mut slots: Query<(&ClientSlot, &mut SnapshotStream)>) {
    let (game, tick) = (&authority.game, authority.game.now());
    let placed = |&(player, event): &(PlayerId, Event)| Some((player, event, game.player(player)?.published().pos));
    let events: Vec<(PlayerId, Event, Vec3)> = game.events().iter().filter_map(placed).collect();
    for (slot, mut stream) in slots.iter_mut().filter(|_| !events.is_empty()) {
        let (listener, own) = (viewpoint(slot, game), slot.player);
        for &(player, event, origin) in &events {
            let news = matches!(event, Event::Death { .. } | Event::Downed | Event::Revive);
            // The start of another's attack shows in its pose.
            let shown_anyway = matches!(event, Event::Attack(_)) && Some(player) != own;
            if news || (origin.distance(listener) <= EARSHOT && !shown_anyway) {
                stream.queue(tick, player, event);
            }
        }
    }
}

fn send_snapshots(
    time: Res<Time<Real>>,
    authority: Res<Authority>,
    mut last_snapshot: Local<u64>,
    mut slots: Query<(&ClientSlot, &InputBuffer, &mut SnapshotStream, &mut RoundTrip, &mut MessageSender<Snapshot>)>,
    mut news: ResMut<HasNews>,
) {
    let (snapshot_hz, game) = (authority.config.snapshot_hz, &authority.game);
    let (tick, tuning) = (game.now(), &game.rules().tuning);
    let snapshot = u64::from(tick) * u64::from(snapshot_hz) / u64::from(TICK_HZ);
    news.0 = std::mem::replace(&mut *last_snapshot, snapshot) != snapshot;
    if !news.0 {
        return;
    }
    let poses: Vec<Pose> = game.players().map(|player| player.pose(tuning)).collect();
    let all: Arc<[PackedPose]> = poses.iter().map(|pose| PackedPose::from(*pose)).collect();
    for (slot, inputs, mut stream, mut round_trip, mut sender) in &mut slots {
        let shown = Shown { all: Arc::clone(&all), places: nearest(&poses, viewpoint(slot, game), slot.player) };
        let ((baseline_age, poses), events) = (stream.pack(tick, shown), stream.due_events(tick));
        let own = slot.player.and_then(|player| game.player(player));
        let vitals = own.map(|own| own.vitals).unwrap_or_default();
        let played = own.map_or(tick, |own| own.played(tick));
        let scheduled =
            own.into_iter().flat_map(|own| &own.scheduled).filter(|new| Some(new.tick) > stream.acknowledged);
        let snapshot = Snapshot {
            ping: round_trip.ping(time.elapsed()),
            inputs_ahead: inputs.newest().map(|newest| newest.max(played).wrapping_sub(tick) as i8),
            behind: (tick - played) as u8,
            waiting_debt: inputs.debt_in_waits(),
            scheduled: scheduled.map(|new| ((tick - new.tick) as u8, new.effect)).collect(),
            state: own.and_then(|own| state_for(own, tick, inputs, stream.acknowledged)),
            health: vitals.health.ceil() as u32,
            bucket: (vitals.bucket / tuning.hit_slow.bucket * f32::from(u8::MAX)) as u8,
            baseline_age,
            poses,
            first_event: stream.first_event,
            events,
        };
        sender.send::<Unreliable>(snapshot.fitted());
    }
}

/// The player's state, unless its client has predicted it and the server has done nothing to it on this tick.
fn state_for(own: &Player, tick: Tick, inputs: &InputBuffer, acknowledged: Option<Tick>) -> Option<AuthoritativeState> {
    if inputs.has_predicted(own.played(tick), &own.hunter) && own.interventions.iter().all(|done| done.tick < tick) {
        return None;
    }
    // New rules stay news until they arrive, which no snapshot acknowledges.
    let is_news = |done: &Intervention| {
        done.cause == Cause::RuleChange || acknowledged.is_none_or(|seen| done.tick + UNCOMPARED_TICKS > seen)
    };
    Some(AuthoritativeState { hunter: own.hunter, interventions: own.interventions.iter().filter(is_news).collect() })
}

/// The places of as many poses as a snapshot holds, in order. A player's own is among them only while it is carried.
fn nearest(poses: &[Pose], viewpoint: Vec3, own: Option<PlayerId>) -> ArrayVec<u8, MAX_POSES> {
    let shown =
        (0..=u8::MAX).zip(poses).filter(|(_, pose)| Some(pose.id) != own || pose.marks.contains(Marks::CARRIED));
    // The bits of a float that is not negative sort as it does.
    let mut ranked: ArrayVec<(u32, u8), { 1 << PlayerId::BITS }> =
        shown.map(|(place, pose)| (pose.pos.distance_squared(viewpoint).to_bits(), place)).collect();
    if ranked.len() > MAX_POSES {
        ranked.select_nth_unstable(MAX_POSES);
    }
    let mut places: ArrayVec<u8, MAX_POSES> = ranked.iter().take(MAX_POSES).map(|(_, place)| *place).collect();
    places.sort_unstable();
    places
}
