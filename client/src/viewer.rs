//! Plays a replay's frames as the [`Scene`]: paused, scrubbed, stepped or at another speed.

use bevy::prelude::*;
use swoop_net::client::TimedEvent;
use swoop_replay::{Frame, Replay};
use swoop_shared::event::PlayerId;
use swoop_shared::file::{FileError, find_name};
use swoop_shared::game::Scoreboard;
use swoop_shared::pose::Pose;
use swoop_shared::time::{TICK_HZ, Tick};

use crate::frame::FrameSystems;
use crate::scene::Scene;

/// A move further than this in one frame is a seek, and plays none of the events on the way.
const MAX_PLAYED_TICKS: Tick = 2 * TICK_HZ;
/// A replay that opens at a tick shows the effects of this many before it.
const LEAD_IN_TICKS: f64 = 15.0;
/// How much of the predicted path is drawn.
const PATH_TICKS: Tick = TICK_HZ;

#[derive(Resource)]
pub struct Viewer {
    pub replay: Replay,
    pub tick: f64,
    pub speed: f32,
    pub paused: bool,
    pub focus: Option<PlayerId>,
    /// The tick on the last frame.
    shown: f64,
    /// The stretches last unpacked, each with its first tick.
    unpacked: Vec<(Tick, Vec<Frame>)>,
}

impl Viewer {
    /// With a tick, it is paused there.
    pub fn new(replay: Replay, tick: Option<Tick>, follow: Option<&str>) -> Result<Self, FileError> {
        let first = replay
            .stretches
            .first()
            .ok_or_else(|| FileError(format!("{} was cut short before its first ticks", replay.name)))?;
        replay.frames(first)?;
        if tick.is_some_and(|tick| tick >= replay.ticks()) {
            return Err(FileError(format!("--tick must be below {}, where {} ends", replay.ticks(), replay.name)));
        }
        let mut viewer = Self {
            focus: replay.header.witness,
            replay,
            tick: tick.map_or(0.0, f64::from),
            speed: 1.0,
            paused: tick.is_some(),
            shown: 0.0,
            unpacked: Vec::new(),
        };
        if let Some((name, scene)) = follow.zip(viewer.scene()) {
            let index = find_name(name, scene.roster.values().map(|profile| profile.name.as_str()));
            viewer.focus = scene.roster.keys().nth(index.map_err(|why| FileError(format!("--follow {why}")))?).copied();
        }
        viewer.shown = (viewer.tick - LEAD_IN_TICKS).max(0.0);
        Ok(viewer)
    }

    pub fn last_tick(&self) -> f64 {
        f64::from(self.replay.ticks() - 1)
    }

    /// A damaged stretch shows nothing.
    fn frame(&mut self, tick: Tick) -> Option<&Frame> {
        let stretch = self.replay.stretch_at(tick)?;
        if self.unpacked.iter().all(|(start, _)| *start != stretch.ticks.start) {
            let frames = self.replay.frames(stretch).inspect_err(|error| warn!("{error}")).unwrap_or_default();
            self.unpacked.insert(0, (stretch.ticks.start, frames));
            self.unpacked.truncate(3);
        }
        let (start, frames) = self.unpacked.iter().find(|(start, _)| *start == stretch.ticks.start)?;
        frames.get((tick - start) as usize)
    }

    fn poses(&mut self, tick: Tick) -> Vec<Pose> {
        self.frame(tick).map(|frame| frame.poses.clone()).unwrap_or_default()
    }

    fn scene(&mut self) -> Option<Scene> {
        let (tick, before) = (self.tick as Tick, std::mem::replace(&mut self.shown, self.tick));
        let stretch = self.replay.stretch_at(tick)?;
        let (rules, mut scoreboard) = (stretch.rules.clone(), Scoreboard::default());
        for earlier in stretch.ticks.start..=tick {
            self.frame(earlier)
                .into_iter()
                .flat_map(|frame| frame.updates.clone())
                .for_each(|update| scoreboard.apply(update));
        }
        scoreboard.roster.retain(|_, profile| rules.tuning.hunter.get(profile.kit).is_some());

        let played = (before as Tick + 1..=tick)
            .filter(|_| self.tick - before <= f64::from(MAX_PLAYED_TICKS))
            .collect::<Vec<Tick>>();
        let mut events = Vec::new();
        for tick in played {
            let of_tick = self.frame(tick).into_iter().flat_map(|frame| &frame.events);
            events.extend(of_tick.map(|&(player, event)| TimedEvent { player, tick, event }));
        }
        let poses = Pose::between(&self.poses(tick), &self.poses(tick + 1), self.tick.fract() as f32);
        self.focus =
            self.focus.filter(|id| scoreboard.roster.contains_key(id)).or(scoreboard.roster.keys().next().copied());
        Some(Scene {
            rules,
            tick: self.replay.header.first_tick.saturating_add(tick),
            mover_tick: f64::from(self.replay.header.first_tick) + self.tick,
            elapsed: ((self.tick - before).abs() as f32 / TICK_HZ as f32).min(1.0),
            state: scoreboard.state,
            roster: scoreboard.roster,
            focus: self.focus,
            own: None,
            poses,
            events,
            areas: scoreboard.areas.into_values().collect(),
            ghost: (tick.saturating_sub(PATH_TICKS)..=tick).filter_map(|tick| self.frame(tick)?.predicted).collect(),
        })
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, advance.in_set(FrameSystems::Advance).run_if(resource_exists::<Viewer>));
}

fn advance(time: Res<Time<Real>>, mut viewer: ResMut<Viewer>, mut commands: Commands) {
    let played = if viewer.paused { 0.0 } else { time.delta_secs() * viewer.speed * TICK_HZ as f32 };
    viewer.tick = (viewer.tick + f64::from(played)).clamp(0.0, viewer.last_tick());
    if let Some(scene) = viewer.scene() {
        commands.insert_resource(scene);
    }
}
