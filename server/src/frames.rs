//! What each client is shown of the others: the nearest poses, as differences from a frame that it has acknowledged,
//! and events repeated until it acknowledges them.

use std::collections::VecDeque;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use lightyear::prelude::{ConnectionSystems, Link};
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::Match;
use swoop_shared::hunter::Stance;
use swoop_shared::net::datagram::Datagrams;
use swoop_shared::net::frame::{Frame, MAX_BASELINE_AGE, MAX_EVENTS, MAX_POSES, NumberedEvent, PackedPose, pack_poses};
use swoop_shared::net::protocol::FrameAck;
use swoop_shared::net::truth::Truth;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::{TICK_HZ, Tick};

use crate::admission::Seat;
use crate::inputs::Uplink;
use crate::play::{Game, Play};

/// Events further away than this are off any screen, and are not sent, except those that the kill feed needs.
const EARSHOT: f32 = 40.0;
/// An event that has not got through in this time is no longer worth showing.
const EVENT_LIFE_TICKS: Tick = 2 * TICK_HZ;
/// The wait between repeats of an event starts at the first, which a near client's answer beats, and doubles up to the second.
const FIRST_REPEAT_TICKS: Tick = 3;
const MAX_REPEAT_TICKS: Tick = 8;

/// What a client has been sent and has yet to acknowledge.
#[derive(Component, Default)]
pub struct Stream {
    /// The number of the first of `events`.
    first_event: u32,
    events: VecDeque<Queued>,
    /// The poses of each frame, from the acknowledged one on if there is one.
    frames: VecDeque<(Tick, Shown)>,
    acknowledged: Option<Tick>,
}

/// Some of a tick's poses, which every client's frame shares.
struct Shown {
    all: Arc<[PackedPose]>,
    places: ArrayVec<u8, MAX_POSES>,
}

impl Shown {
    fn poses(&self) -> impl ExactSizeIterator<Item = &PackedPose> {
        self.places.iter().map(|place| &self.all[usize::from(*place)])
    }
}

struct Queued {
    tick: Tick,
    player: PlayerId,
    event: Event,
    next_send: Tick,
}

impl Stream {
    pub fn acknowledge(&mut self, ack: &FrameAck) {
        if let Some(index) = self.frames.iter().position(|(tick, _)| *tick as u16 == ack.tick) {
            self.frames.drain(..index);
            self.acknowledged = self.frames.front().map(|(tick, _)| *tick);
        }
        let arrived = usize::from(ack.next_event.wrapping_sub(self.first_event as u16));
        if arrived <= self.events.len() {
            self.events.drain(..arrived);
            self.first_event += arrived as u32;
        }
    }

    fn due_events(&mut self, now: Tick) -> Vec<NumberedEvent> {
        while self.events.pop_front_if(|queued| now - queued.tick > EVENT_LIFE_TICKS).is_some() {
            self.first_event += 1;
        }
        let due = (0..=u16::MAX).zip(&mut self.events).filter(|(_, queued)| queued.next_send <= now).take(MAX_EVENTS);
        due.map(|(index, queued)| {
            let age = now - queued.tick;
            queued.next_send = now + (age + FIRST_REPEAT_TICKS).min(MAX_REPEAT_TICKS);
            NumberedEvent { index, age: age as u16, player: queued.player, event: queued.event }
        })
        .collect()
    }

    /// Returns the baseline's age and the packed poses.
    fn pack(&mut self, now: Tick, shown: Shown) -> (u8, Vec<u8>) {
        while self.frames.pop_front_if(|(tick, _)| now - *tick > MAX_BASELINE_AGE).is_some() {}
        let baseline = self.frames.front().filter(|(tick, _)| Some(*tick) == self.acknowledged);
        let packed = (
            baseline.map_or(0, |(tick, _)| (now - tick) as u8),
            pack_poses(shown.poses(), baseline.iter().flat_map(|(_, shown)| shown.poses())),
        );
        self.frames.push_back((now, shown));
        packed
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, queue_events.after(Play))
        .add_systems(PostUpdate, send_frames.before(ConnectionSystems::Send));
}

/// Where a client is looking. A spectator whose player has left watches the first, and one who is out for the
/// round watches the first ally who stands.
fn viewpoint(seat: &Seat, game: &Match) -> Vec3 {
    let Some(focus) = seat.focus.and_then(|id| game.player(id)).or(game.players().next()) else { return Vec3::ZERO };
    let out = focus.hunter.stance() == Stance::Dead && game.standing().circle(game.now(), game.rules()).is_some();
    let ally = || game.players().find(|other| other.is_standing() && other.profile.is_ally(&focus.profile));
    out.then(ally).flatten().unwrap_or(focus).hunter.pos
}

fn queue_events(game: Res<Game>, mut seats: Query<(&Seat, &mut Stream)>) {
    let (game, tick) = (&game.game, game.game.now());
    let placed = |&(player, event): &(PlayerId, Event)| Some((player, event, game.player(player)?.hunter.pos));
    let events: Vec<(PlayerId, Event, Vec3)> = game.events().iter().filter_map(placed).collect();
    for (seat, mut stream) in seats.iter_mut().filter(|_| !events.is_empty()) {
        let (listener, own) = (viewpoint(seat, game), seat.player);
        for &(player, event, origin) in &events {
            let news = matches!(event, Event::Death { .. } | Event::Downed | Event::Revive);
            // The start of another's attack shows in its pose.
            let shown_anyway = matches!(event, Event::Attack(_)) && Some(player) != own;
            if news || (origin.distance(listener) <= EARSHOT && !shown_anyway) {
                stream.events.push_back(Queued { tick, player, event, next_send: tick });
            }
        }
    }
}

fn send_frames(
    time: Res<Time<Real>>,
    game: Res<Game>,
    mut last_snapshot: Local<u64>,
    mut seats: Query<(&Seat, &Uplink, &mut Stream, &mut Datagrams, &mut Link)>,
) {
    let (snapshot_hz, game) = (game.config.snapshot_hz, &game.game);
    let (tick, tuning) = (game.now(), &game.rules().tuning);
    let snapshot = u64::from(tick) * u64::from(snapshot_hz) / u64::from(TICK_HZ);
    if std::mem::replace(&mut *last_snapshot, snapshot) == snapshot {
        return;
    }
    let poses: Vec<Pose> = game.players().map(|player| player.pose(tuning)).collect();
    let all: Arc<[PackedPose]> = poses.iter().map(|pose| PackedPose::from(*pose)).collect();
    for (seat, uplink, mut stream, mut datagrams, mut link) in &mut seats {
        let shown = Shown { all: Arc::clone(&all), places: nearest(&poses, viewpoint(seat, game), seat.player) };
        let ((baseline_age, poses), events) = (stream.pack(tick, shown), stream.due_events(tick));
        let own = seat.player.and_then(|player| game.player(player));
        let vitals = own.map(|own| own.vitals).unwrap_or_default();
        let frame = Frame {
            truth: own
                .map(|own| Truth { hunter: own.hunter, tally: own.tally })
                .filter(|own| !uplink.guessed(tick, own)),
            health: vitals.health.ceil() as u32,
            bucket: (vitals.bucket / tuning.hit_slow.bucket * f32::from(u8::MAX)) as u8,
            input_gap: uplink.longest_gap(),
            baseline_age,
            poses,
            first_event: stream.first_event,
            events,
        };
        datagrams.send(&mut link, time.elapsed(), tick, &frame);
    }
}

/// The places of as many poses as a frame holds, in order. A player's own is among them only while it is carried.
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
