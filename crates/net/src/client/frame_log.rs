//! What one frame of the client has brought.

use bevy::prelude::*;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::Cause;
use swoop_shared::pose::Pose;
use swoop_shared::time::Tick;

/// An event to show and sound now.
#[derive(Debug, Clone, Copy)]
pub struct TimedEvent {
    pub player: PlayerId,
    pub tick: Tick,
    pub event: Event,
}

#[derive(Resource, Default)]
pub struct FrameLog {
    /// One's own events as they are predicted, and others' as the view reaches them. Each comes once.
    pub events: Vec<TimedEvent>,
    /// The poses and events that came from the server, as they came. One's own events are among them.
    pub snapshots: Vec<(Tick, Vec<Pose>)>,
    pub received: Vec<TimedEvent>,
    /// Where the hunter was first predicted to be on each new tick.
    pub path: Vec<(Tick, Vec3)>,
    pub misprediction: Option<Misprediction>,
    pub correction: Option<Correction>,
}

/// A state from the server that differs from the prediction.
#[derive(Debug, Clone, Copy)]
pub struct Misprediction {
    pub cause: Cause,
    pub tick: Tick,
    /// The first field that differs. If any has no cause, it is the first of those.
    pub field: &'static str,
}

/// A misprediction whose rollback has moved the hunter.
#[derive(Debug, Clone, Copy)]
pub struct Correction {
    /// From where the hunter was to where it now is.
    pub shift: Vec3,
    pub cause: Cause,
    pub tick: Tick,
    pub field: &'static str,
}
