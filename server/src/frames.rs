//! What each client is shown of the others: the nearest poses, and events repeated until they are acknowledged.

use std::collections::VecDeque;

use bevy::prelude::*;
use lightyear::prelude::{MessageReceiver, MessageSender, MessageSystems, ReplicationMetadata};
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::net::frame::{Frame, MAX_EVENTS, MAX_POSES, NumberedEvent, PackedPose};
use swoop_shared::net::protocol::{EventAck, Unreliable};
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::{TICK, TICK_HZ, Tick};

use crate::admission::Seat;
use crate::inputs::Uplink;
use crate::play::{Game, Play};

/// Events further away than this are not sent, except those that the kill feed needs.
const EARSHOT: f32 = 45.0;
/// An event that has not got through in this time is no longer worth showing.
const EVENT_LIFE_TICKS: Tick = 2 * TICK_HZ;
/// The wait between repeats of an event doubles up to this.
const MAX_REPEAT_TICKS: Tick = 8;

/// The events that a client has yet to acknowledge.
#[derive(Component, Default)]
pub struct EventQueue {
    /// The number of the first.
    first: u32,
    events: VecDeque<Queued>,
}

struct Queued {
    tick: Tick,
    player: PlayerId,
    event: Event,
    next_send: Tick,
}

impl EventQueue {
    fn forget(&mut self, done: impl Fn(u32, &Queued) -> bool) {
        while self.events.pop_front_if(|queued| done(self.first, queued)).is_some() {
            self.first += 1;
        }
    }

    fn due(&mut self, now: Tick) -> Vec<NumberedEvent> {
        self.forget(|_, queued| now - queued.tick > EVENT_LIFE_TICKS);
        let due = (0..=u16::MAX).zip(&mut self.events).filter(|(_, queued)| queued.next_send <= now).take(MAX_EVENTS);
        due.map(|(index, queued)| {
            let age = now - queued.tick;
            queued.next_send = now + (age + 1).min(MAX_REPEAT_TICKS);
            NumberedEvent { index, age: age as u16, player: queued.player, event: queued.event }
        })
        .collect()
    }
}

/// Runs in step with lightyear's replication, so that a frame and the owner's state share a packet.
#[derive(Resource)]
struct FrameTimer(Timer);

pub fn plugin(app: &mut App) {
    let interval = TICK * TICK_HZ / app.world().resource::<Game>().config.snapshot_hz.into();
    app.insert_resource(ReplicationMetadata::new(interval))
        .insert_resource(FrameTimer(Timer::new(interval, TimerMode::Repeating)))
        .add_systems(PreUpdate, take_acks.after(MessageSystems::Receive))
        .add_systems(FixedUpdate, queue_events.after(Play))
        .add_systems(PostUpdate, send_frames.before(MessageSystems::Send));
}

fn take_acks(mut links: Query<(&mut EventQueue, &mut MessageReceiver<EventAck>)>) {
    for (mut queue, mut acks) in &mut links {
        for EventAck(next) in acks.receive() {
            queue.forget(|number, _| number < next);
        }
    }
}

fn queue_events(game: Res<Game>, mut seats: Query<(&Seat, &mut EventQueue)>) {
    let (game, tick) = (&game.game, game.game.now());
    let place = |id: PlayerId| game.player(id).map(|player| player.hunter.pos);
    for &(player, event) in game.events() {
        let (origin, news) = (place(player), matches!(event, Event::Death { .. } | Event::Downed | Event::Revive));
        for (seat, mut queue) in &mut seats {
            let near =
                origin.zip(place(seat.player)).is_some_and(|(origin, listener)| origin.distance(listener) <= EARSHOT);
            // The start of another's attack shows in its pose.
            let shown_anyway = matches!(event, Event::Attack(_)) && player != seat.player;
            if news || (near && !shown_anyway) {
                queue.events.push_back(Queued { tick, player, event, next_send: tick });
            }
        }
    }
}

fn send_frames(
    time: Res<Time>,
    game: Res<Game>,
    mut timer: ResMut<FrameTimer>,
    mut seats: Query<(&Seat, &Uplink, &mut EventQueue, &mut MessageSender<Frame>)>,
) {
    if !timer.0.tick(time.delta()).just_finished() {
        return;
    }
    let (game, tick) = (&game.game, game.game.now());
    let poses = game.players().map(|player| player.pose(&game.rules().tuning));
    let poses: Vec<(Pose, PackedPose)> = poses.map(|pose| (pose, pose.into())).collect();
    for (seat, uplink, mut queue, mut sender) in &mut seats {
        let Some(viewer) = game.player(seat.player) else { continue };
        let shown = poses.iter().filter(|(pose, _)| pose.id != seat.player || pose.marks.contains(Marks::CARRIED));
        let mut shown: Vec<(f32, PackedPose)> =
            shown.map(|(pose, packed)| (pose.pos.distance_squared(viewer.hunter.pos), *packed)).collect();
        if shown.len() > MAX_POSES {
            shown.select_nth_unstable_by(MAX_POSES, |(a, _), (b, _)| a.total_cmp(b));
        }
        let events = queue.due(tick);
        sender.send::<Unreliable>(Frame {
            tick,
            health: viewer.vitals.health.ceil() as u32,
            bucket: (viewer.vitals.bucket / game.rules().tuning.hit_slow.bucket * f32::from(u8::MAX)) as u8,
            input_gap: uplink.longest_gap(),
            poses: shown.into_iter().take(MAX_POSES).map(|(_, packed)| packed).collect(),
            first_event: queue.first,
            events,
        });
    }
}
