//! What a client has been sent, as far as later snapshots depend on it.

use std::collections::VecDeque;
use std::sync::Arc;

use arrayvec::ArrayVec;
use bevy::prelude::*;
use swoop_net::protocol::SnapshotAck;
use swoop_net::snapshot::{MAX_BASELINE_AGE, MAX_EVENTS, MAX_POSES, NumberedEvent, PackedPose, pack_poses};
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::time::{TICK_HZ, Tick};

/// An event that has not got through in this time is no longer worth showing.
const EVENT_LIFE_TICKS: Tick = 2 * TICK_HZ;
/// The wait between repeats of an event starts at the first, which a near client's answer beats, and doubles up to the second.
const FIRST_REPEAT_TICKS: Tick = 3;
const MAX_REPEAT_TICKS: Tick = 8;

/// What a client has been sent and has yet to acknowledge.
#[derive(Component, Default)]
pub struct SnapshotStream {
    /// The number of the first of `events`.
    pub first_event: u32,
    events: VecDeque<Queued>,
    /// The poses of each snapshot, from the acknowledged one on if there is one.
    snapshots: VecDeque<(Tick, Shown)>,
    pub acknowledged: Option<Tick>,
}

/// Some of a tick's poses, which every client's snapshot shares.
pub struct Shown {
    pub all: Arc<[PackedPose]>,
    pub places: ArrayVec<u8, MAX_POSES>,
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

impl SnapshotStream {
    pub fn acknowledge(&mut self, ack: &SnapshotAck) {
        if let Some(index) = self.snapshots.iter().position(|(tick, _)| *tick as u16 == ack.tick) {
            self.snapshots.drain(..index);
            self.acknowledged = self.snapshots.front().map(|(tick, _)| *tick);
        }
        let arrived = usize::from(ack.next_event.wrapping_sub(self.first_event as u16));
        if arrived <= self.events.len() {
            self.events.drain(..arrived);
            self.first_event += arrived as u32;
        }
    }

    pub fn queue(&mut self, tick: Tick, player: PlayerId, event: Event) {
        self.events.push_back(Queued { tick, player, event, next_send: tick });
    }

    pub fn due_events(&mut self, now: Tick) -> Vec<NumberedEvent> {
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
    pub fn pack(&mut self, now: Tick, shown: Shown) -> (u8, Vec<u8>) {
        while self.snapshots.pop_front_if(|(tick, _)| now - *tick > MAX_BASELINE_AGE).is_some() {}
        let baseline = self.snapshots.front().filter(|(tick, _)| Some(*tick) == self.acknowledged);
        let packed = (
            baseline.map_or(0, |(tick, _)| (now - tick) as u8),
            pack_poses(shown.poses(), baseline.iter().flat_map(|(_, shown)| shown.poses())),
        );
        self.snapshots.push_back((now, shown));
        packed
    }
}
