//! One death: who, by whom, of what, and how to watch it.

use serde::Serialize;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Stance;
use swoop_shared::math::Vec3;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::{TICK_HZ, Tick};

use super::Moment;

/// The viewer opens this many ticks before it.
const LEAD_IN: Tick = 3 * TICK_HZ;

#[derive(Serialize)]
pub struct Death {
    pub replay: String,
    pub tick: Tick,
    /// Places among the review's players.
    pub player: usize,
    pub by: Option<usize>,
    pub cause: Cause,
    pub pos: Vec3,
    pub slowed: bool,
    pub spiked: bool,
    pub command: String,
    #[serde(skip)]
    pub(super) ground: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Cause {
    Attack,
    Fall,
    Hazard,
    Circle,
    BledOut,
    /// Such as being crushed by a mover.
    Other,
}

impl Death {
    /// `None` for any other event.
    pub(super) fn of(id: PlayerId, event: Event, now: &Moment) -> Option<Self> {
        let Event::Death { by } = event else { return None };
        let pose_in = |poses: &[Pose]| poses.iter().find(|pose| pose.id == id).copied();
        let (pose, arena) = (pose_in(&now.frame.poses).or(pose_in(now.before)).unwrap_or_default(), &now.rules.arena);
        let before = pose_in(now.before).unwrap_or(pose);
        let is_hit = now
            .frame
            .events
            .iter()
            .any(|(victim, event)| *victim == id && matches!(event, Event::Hit { by: Some(_), .. }));
        let circle = now.scoreboard.state.circle(now.replay.header.first_tick.wrapping_add(now.tick), now.rules);
        let height = now.rules.tuning.hunter.get(pose.kit).map_or(0.0, |kit| kit.moves.body.height);
        let cause = match () {
            // A replay rounds positions to a 64th of a metre.
            () if pose.pos.y < arena.layout.abyss + 0.01 => Cause::Fall,
            () if is_hit => Cause::Attack,
            () if arena.zones.damage(pose.pos, height) > 0.0 => Cause::Hazard,
            () if circle.is_some_and(|circle| circle.depth(pose.pos) < 0.0) => Cause::Circle,
            () if before.stance == Stance::Downed => Cause::BledOut,
            () => Cause::Other,
        };
        let (name, start) = (
            now.scoreboard.roster.get(&id).map_or("", |profile| &profile.name),
            now.tick.saturating_sub(LEAD_IN).to_string(),
        );
        let words = ["swoop", "--replay", &now.replay.name, "--tick", &start, "--follow", name];
        Some(Self {
            replay: now.replay.name.clone(),
            tick: now.tick,
            player: now.numbers[usize::from(id)]?,
            by: by.and_then(|by| now.numbers[usize::from(by)]),
            cause,
            pos: pose.pos,
            slowed: before.marks.intersects(Marks::ANY_SLOW),
            spiked: before.marks.contains(Marks::SPIKED),
            command: shlex::try_join(words).unwrap_or_default(),
            ground: now.ground,
        })
    }
}
