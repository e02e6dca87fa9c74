//! Keeps the last half minute that a client saw, to save as a replay.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use swoop_output::Output;
use swoop_replay::{Frame, Writer};
use swoop_shared::event::PlayerId;
use swoop_shared::game::Scoreboard;
use swoop_shared::pose::Pose;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

use super::state::ClientState;

const BUFFER_TICKS: Tick = 30 * TICK_HZ;

#[derive(Default)]
pub struct ReplayBuffer {
    witness: Option<PlayerId>,
    /// The events and the predicted path.
    frames: BTreeMap<Tick, Frame>,
    /// The poses of the snapshots that came, and one's own as the server had it.
    others: BTreeMap<Tick, Vec<Pose>>,
    own: BTreeMap<Tick, Vec<Pose>>,
    /// Each from the tick on which it changed.
    states: BTreeMap<Tick, (Scoreboard, Arc<Rules>)>,
}

impl ReplayBuffer {
    /// Takes in the client's last frame.
    pub fn read(&mut self, client: &ClientState) {
        let (session, log, view) = (&client.session, &client.log, &client.view);
        let now = view.tick() as Tick;
        let current = session.rules_at(now);
        let tuning = &current.tuning;
        self.witness = session.me;
        self.others.extend(log.snapshots.iter().cloned());
        log.path.iter().for_each(|(tick, pos)| self.frames.entry(*tick).or_default().predicted = Some(*pos));
        log.received.iter().for_each(|received| {
            self.frames.entry(received.tick).or_default().events.push((received.player, received.event))
        });
        if let Some((id, (tick, hunter))) = session.me.zip(client.prediction.confirmed()) {
            self.own.insert(
                tick,
                vec![Pose::of(id, hunter, view.health() as f32 / tuning.hunter[hunter.kit].health, tuning)],
            );
        }
        if self
            .states
            .last_key_value()
            .is_none_or(|(_, (scoreboard, rules))| *scoreboard != session.scoreboard || !Arc::ptr_eq(rules, current))
        {
            self.states.insert(now, (session.scoreboard.clone(), Arc::clone(current)));
        }

        let first = now.saturating_sub(BUFFER_TICKS);
        forget_before(&mut self.frames, first);
        forget_before(&mut self.others, first);
        forget_before(&mut self.own, first);
        forget_before(&mut self.states, first);
    }

    pub fn save(&self, out: Output) -> io::Result<()> {
        let state = |tick: Tick| {
            self.states.range(..=tick).next_back().or(self.states.first_key_value()).map(|(_, state)| state)
        };
        let ticks = self.others.keys().next().zip(self.others.keys().next_back());
        let (first, last, (_, rules)) = ticks
            .and_then(|(first, last)| Some((*first, *last, state(*first)?)))
            .ok_or_else(|| io::Error::other("nothing has been played yet"))?;
        let mut writer = Writer::new(|| Ok(out), Arc::clone(rules), first, self.witness, None);
        for (tick, (scoreboard, rules)) in (first..=last).filter_map(|tick| Some((tick, state(tick)?))) {
            let others = poses_at(&self.others, tick).into_iter().filter(|pose| Some(pose.id) != self.witness);
            let poses = others.chain(poses_at(&self.own, tick)).collect();
            let frame = Frame { poses, ..self.frames.get(&tick).cloned().unwrap_or_default() };
            writer.push(
                frame,
                None,
                rules,
                scoreboard.roster.values(),
                &scoreboard.state,
                scoreboard.areas.values().copied(),
            );
        }
        writer.finish()
    }
}

/// Keeps the last entry before `tick`, which still holds at it.
fn forget_before<T>(map: &mut BTreeMap<Tick, T>, tick: Tick) {
    while map.keys().nth(1).is_some_and(|second| *second <= tick) {
        map.pop_first();
    }
}

fn poses_at(snapshots: &BTreeMap<Tick, Vec<Pose>>, tick: Tick) -> Vec<Pose> {
    let Some((from_tick, from)) = snapshots.range(..=tick).next_back() else { return Vec::new() };
    let (to_tick, to) = snapshots.range(tick..).next().unwrap_or((from_tick, from));
    Pose::between(from, to, (tick - from_tick) as f32 / (to_tick - from_tick).max(1) as f32)
}
