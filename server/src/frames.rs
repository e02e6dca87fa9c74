//! What each client is shown of the others: the nearest poses, as differences from a frame that it has acknowledged,
//! and events repeated until it acknowledges them.

use std::collections::VecDeque;

use bevy::prelude::*;
use lightyear::prelude::*;
use lightyear::transport::plugin::TransportSystems;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::Match;
use swoop_shared::hunter::Stance;
use swoop_shared::net::clock::RoundTrip;
use swoop_shared::net::frame::{Frame, MAX_BASELINE_AGE, MAX_EVENTS, MAX_POSES, NumberedEvent, PackedPose, pack_poses};
use swoop_shared::net::protocol::{FrameAck, Unreliable};
use swoop_shared::net::screen::TRANSPORT_HEADER_BYTES;
use swoop_shared::net::truth::Truth;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::{TICK, TICK_HZ, Tick};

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
    frames: VecDeque<(Tick, Vec<PackedPose>)>,
    acknowledged: Option<Tick>,
}

struct Queued {
    tick: Tick,
    player: PlayerId,
    event: Event,
    next_send: Tick,
}

impl Stream {
    pub fn acknowledge(&mut self, ack: &FrameAck) {
        if let Some(index) = self.frames.iter().position(|(tick, _)| *tick as u8 == ack.tick) {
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
    fn pack(&mut self, now: Tick, poses: Vec<PackedPose>) -> (u8, Vec<u8>) {
        while self.frames.pop_front_if(|(tick, _)| now - *tick > MAX_BASELINE_AGE).is_some() {}
        let baseline = self.frames.front().filter(|(tick, _)| Some(*tick) == self.acknowledged);
        let packed = (
            baseline.map_or(0, |(tick, _)| (now - tick) as u8),
            pack_poses(&poses, baseline.map_or(&[], |(_, poses)| poses)),
        );
        self.frames.push_back((now, poses));
        packed
    }
}

#[derive(Resource)]
struct FrameTimer(Timer);

pub fn plugin(app: &mut App) {
    let interval = TICK * TICK_HZ / app.world().resource::<Game>().config.snapshot_hz.into();
    app.insert_resource(FrameTimer(Timer::new(interval, TimerMode::Repeating)))
        .add_systems(FixedUpdate, queue_events.after(Play))
        .add_systems(Update, send_frames)
        .add_systems(PostUpdate, drop_bare_acks.after(TransportSystems::Send).before(ConnectionSystems::Send));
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
    time: Res<Time>,
    game: Res<Game>,
    mut timer: ResMut<FrameTimer>,
    mut seats: Query<(&Seat, &Uplink, &mut RoundTrip, &mut Stream, &mut MessageSender<Frame>)>,
) {
    let due = timer.0.tick(time.delta()).just_finished();
    seats.iter_mut().for_each(|(_, _, mut trip, ..)| trip.quiet = !due);
    if !due {
        return;
    }
    let (game, tick, tuning) = (&game.game, game.game.now(), &game.game.rules().tuning);
    let poses: Vec<(Pose, PackedPose)> =
        game.players().map(|player| player.pose(tuning)).map(|pose| (pose, pose.into())).collect();
    for (seat, uplink, _, mut stream, mut sender) in &mut seats {
        let own = seat.player.and_then(|player| game.player(player));
        let shown = nearest(&poses, viewpoint(seat, game), own.map(|own| own.id()));
        let ((baseline_age, poses), events) = (stream.pack(tick, shown), stream.due_events(tick));
        let vitals = own.map(|own| own.vitals).unwrap_or_default();
        let truth = own.map(|own| Truth { hunter: own.hunter, tally: own.tally });
        sender.send::<Unreliable>(Frame {
            truth: truth.filter(|truth| !uplink.guessed(tick, truth)).map(Box::new),
            health: vitals.health.ceil() as u32,
            bucket: (vitals.bucket / tuning.hit_slow.bucket * f32::from(u8::MAX)) as u8,
            input_gap: uplink.longest_gap(),
            baseline_age,
            poses,
            first_event: stream.first_event,
            events,
        });
    }
}

/// As many poses as a frame holds, in order of id. A player's own is among them only while it is carried.
fn nearest(poses: &[(Pose, PackedPose)], viewpoint: Vec3, own: Option<PlayerId>) -> Vec<PackedPose> {
    let shown = poses.iter().filter(|(pose, _)| Some(pose.id) != own || pose.marks.contains(Marks::CARRIED));
    let distance = |pose: &Pose| pose.pos.distance_squared(viewpoint);
    let mut distances: Vec<f32> = shown.clone().map(|(pose, _)| distance(pose)).collect();
    let limit = if distances.len() > MAX_POSES {
        *distances.select_nth_unstable_by(MAX_POSES - 1, f32::total_cmp).1
    } else {
        f32::INFINITY
    };
    shown.filter(|(pose, _)| distance(pose) <= limit).take(MAX_POSES).map(|(_, packed)| *packed).collect()
}

/// Between snapshots lightyear would send packets that only acknowledge. The next frame acknowledges as much.
fn drop_bare_acks(mut links: Query<&mut Link, With<Seat>>) {
    for mut link in &mut links {
        for _ in 0..link.send.len() {
            if let Some(packet) = link.send.pop().filter(|packet| packet.len() > TRANSPORT_HEADER_BYTES) {
                link.send.push(packet);
            }
        }
    }
}
