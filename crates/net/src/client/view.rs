//! The other hunters, interpolated on a cursor that snapshot arrivals drive, and their events, played at that cursor.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bevy::prelude::*;
use swoop_shared::arena::Arena;
use swoop_shared::pose::Pose;
use swoop_shared::time::{TICK_HZ, Tick};

use super::frame_log::TimedEvent;
use crate::protocol::SnapshotAck;
use crate::snapshot::{MAX_BASELINE_AGE, PackedPose, Snapshot, unpack_poses};

/// The share of each arrival's earliness or lateness that the arrival clock takes on.
const CLOCK_GAIN: f64 = 0.03;
/// An error of more ticks than this is a stall, and is jumped over.
const JUMP_TICKS: f64 = 30.0;
/// The cursor runs at most this much faster or slower than time to reach its place.
const MAX_SLEW: f64 = 0.2;
/// The cushion grows by the first for each tick starved and shrinks by the second for each tick fed. It settles where
/// the share of time starved is their ratio.
const CUSHION_GROWTH: f64 = 0.3;
const CUSHION_DECAY: f64 = 0.001;
const CUSHION_TICKS: std::ops::RangeInclusive<f64> = 0.5..=5.0;

#[derive(Resource)]
pub struct View {
    /// The ticks between snapshots.
    interval: f64,
    /// In order of tick, from the last one at or before the cursor.
    snapshots: VecDeque<(Tick, Vec<Pose>)>,
    /// The snapshots that the server may send differences from.
    baselines: BTreeMap<Tick, Vec<PackedPose>>,
    /// The tick of the snapshot that is due to arrive, less this client's own time in ticks.
    arrival_clock: Option<f64>,
    /// The delay that jitter and loss call for, in ticks.
    cushion: f64,
    cursor: f64,
    poses: Vec<Pose>,
    health: u32,
    bucket: u8,
    inputs_received: Option<Tick>,
    behind: u8,
    waiting_debt: u8,
    /// Every event numbered below this has come, and so have those in `events_ahead`.
    next_event: u32,
    events_ahead: BTreeSet<u32>,
    /// Events that the cursor has yet to reach.
    waiting: Vec<TimedEvent>,
}

impl View {
    pub(super) fn new(snapshot_hz: u8) -> Self {
        Self {
            interval: f64::from(TICK_HZ) / f64::from(snapshot_hz),
            snapshots: VecDeque::new(),
            baselines: BTreeMap::new(),
            arrival_clock: None,
            cushion: 2.0,
            cursor: 0.0,
            poses: Vec::new(),
            health: 0,
            bucket: 0,
            inputs_received: None,
            behind: 0,
            waiting_debt: 0,
            next_event: 0,
            events_ahead: BTreeSet::new(),
            waiting: Vec::new(),
        }
    }

    /// The other hunters at the cursor. One's own is among them while it is carried.
    pub fn poses(&self) -> &[Pose] {
        &self.poses
    }

    /// The same, with each rider where its mover is on `tick`: as a player who has reached that tick is shown them.
    pub fn poses_at(&self, tick: f64, arena: &Arena) -> Vec<Pose> {
        self.poses.iter().map(|pose| pose.riding(arena.at(tick), tick - self.tick())).collect()
    }

    /// The server's tick that the poses show.
    pub fn tick(&self) -> f64 {
        self.cursor.min(self.newest().into())
    }

    /// Whether there is no snapshot to interpolate toward.
    pub fn is_starved(&self) -> bool {
        self.cursor > f64::from(self.newest())
    }

    /// One's own health.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// How full one's own hit-slow bucket is.
    pub fn bucket(&self) -> f32 {
        f32::from(self.bucket) / f32::from(u8::MAX)
    }

    /// The ticks between snapshots.
    pub fn interval(&self) -> f64 {
        self.interval
    }

    pub(super) fn ack(&self) -> SnapshotAck {
        SnapshotAck { tick: self.newest() as u16, next_event: self.next_event as u16 }
    }

    /// How many of one's own inputs the server was waiting for.
    pub fn behind(&self) -> u8 {
        self.behind
    }

    pub(super) fn waiting_debt(&self) -> u8 {
        self.waiting_debt
    }

    /// The server needs no input up to this tick. `None` until it has had one.
    pub(super) fn inputs_received(&self) -> Option<Tick> {
        self.inputs_received
    }

    /// The tick of the newest snapshot, or 0 before the first.
    pub fn newest(&self) -> Tick {
        self.snapshots.back().map_or(0, |(tick, _)| *tick)
    }

    /// Returns the snapshot's poses, if they are new and can be read.
    pub(super) fn take_poses(&mut self, tick: Tick, snapshot: &Snapshot) -> Option<Vec<Pose>> {
        let baseline = match snapshot.baseline_age {
            0 => &[][..],
            age => self.baselines.get(&tick.checked_sub(age.into())?)?,
        };
        let packed = unpack_poses(&snapshot.poses, baseline)?;
        let place = self.snapshots.binary_search_by_key(&tick, |(tick, _)| *tick).err()?;
        if tick > self.newest() {
            self.health = snapshot.health;
            self.bucket = snapshot.bucket;
            self.behind = snapshot.behind;
            self.waiting_debt = snapshot.waiting_debt;
            self.inputs_received = snapshot.inputs_ahead.map(|ahead| tick.saturating_add_signed(ahead.into()));
        }
        let poses: Vec<Pose> = packed.iter().map(|packed| Pose::from(*packed)).collect();
        self.snapshots.insert(place, (tick, poses.clone()));
        self.baselines.insert(tick, packed);
        self.baselines = self.baselines.split_off(&self.newest().saturating_sub(2 * MAX_BASELINE_AGE));
        Some(poses)
    }

    /// The snapshot's events that have not come before.
    pub(super) fn take_events(&mut self, tick: Tick, snapshot: &Snapshot) -> Vec<TimedEvent> {
        self.next_event = self.next_event.max(snapshot.first_event);
        let fresh = snapshot.events.iter().filter(|numbered| {
            let number = snapshot.first_event.saturating_add(numbered.index.into());
            number >= self.next_event && self.events_ahead.insert(number)
        });
        let fresh = fresh
            .map(|numbered| TimedEvent {
                player: numbered.player,
                tick: tick.saturating_sub(numbered.age.into()),
                event: numbered.event,
            })
            .collect();
        while let Some(number) = self.events_ahead.first().copied().filter(|number| *number <= self.next_event) {
            self.events_ahead.remove(&number);
            self.next_event = self.next_event.max(number.saturating_add(1));
        }
        fresh
    }

    /// Keeps another hunter's event until the cursor reaches it.
    pub(super) fn hold(&mut self, event: TimedEvent) {
        self.waiting.push(event);
    }

    pub(super) fn reached_events(&mut self) -> impl Iterator<Item = TimedEvent> {
        let cursor = self.tick();
        self.waiting.extract_if(.., move |event| f64::from(event.tick) <= cursor)
    }

    pub(super) fn note_arrival(&mut self, now: f64) {
        let sample = f64::from(self.newest()) - now;
        let steady = self.arrival_clock.filter(|clock| (sample - clock).abs() < JUMP_TICKS);
        self.arrival_clock = Some(steady.map_or(sample, |clock| clock + (sample - clock) * CLOCK_GAIN));
    }

    pub(super) fn advance(&mut self, now: f64, elapsed: f64) {
        let Some(clock) = self.arrival_clock else { return };
        let error = now + clock - self.interval.ceil() - self.cushion - (self.cursor + elapsed);
        let slew = MAX_SLEW * elapsed;
        self.cursor += elapsed + if error.abs() > JUMP_TICKS { error } else { error.clamp(-slew, slew) };
        let change = if self.is_starved() { CUSHION_GROWTH } else { -CUSHION_DECAY };
        self.cushion = (self.cushion + change * elapsed).clamp(*CUSHION_TICKS.start(), *CUSHION_TICKS.end());

        while self.snapshots.get(1).is_some_and(|(tick, _)| f64::from(*tick) <= self.cursor) {
            self.snapshots.pop_front();
        }
        let Some((from_tick, from)) = self.snapshots.front() else { return };
        let (to_tick, to) = self.snapshots.get(1).unwrap_or(&self.snapshots[0]);
        let share =
            ((self.cursor - f64::from(*from_tick)) / f64::from((to_tick - from_tick).max(1))).clamp(0.0, 1.0) as f32;
        self.poses = Pose::between(from, to, share);
    }
}
