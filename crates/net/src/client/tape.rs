//! Keeps the last half minute that a client saw, to save as a replay.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use swoop_output::Output;
use swoop_replay::{Moment, Writer};
use swoop_shared::event::PlayerId;
use swoop_shared::game::Board;
use swoop_shared::pose::Pose;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

use super::state::ClientState;

const TAPE_TICKS: Tick = 30 * TICK_HZ;

#[derive(Default)]
pub struct Tape {
    witness: Option<PlayerId>,
    /// The events and the predicted path.
    moments: BTreeMap<Tick, Moment>,
    /// The poses of the frames that came, and one's own as the server had it.
    others: BTreeMap<Tick, Vec<Pose>>,
    own: BTreeMap<Tick, Vec<Pose>>,
    /// Each from the tick on which it changed.
    states: BTreeMap<Tick, (Board, Arc<Rules>)>,
}

impl Tape {
    /// Takes in the client's last frame.
    pub fn read(&mut self, client: &ClientState) {
        let (session, journal, view) = (&client.session, &client.log, &client.view);
        let now = view.tick() as Tick;
        let current = session.rules_at(now);
        let tuning = &current.tuning;
        self.witness = session.me;
        self.others.extend(journal.frames.iter().cloned());
        journal.path.iter().for_each(|(tick, pos)| self.moments.entry(*tick).or_default().predicted = Some(*pos));
        journal
            .heard
            .iter()
            .for_each(|heard| self.moments.entry(heard.tick).or_default().events.push((heard.player, heard.event)));
        if let Some((id, (tick, hunter))) = session.me.zip(client.prediction.confirmed()) {
            self.own.insert(
                tick,
                vec![Pose::of(id, hunter, view.health() as f32 / tuning.hunter[hunter.kit].health, tuning)],
            );
        }
        if self
            .states
            .last_key_value()
            .is_none_or(|(_, (board, rules))| *board != session.board || !Arc::ptr_eq(rules, current))
        {
            self.states.insert(now, (session.board.clone(), Arc::clone(current)));
        }

        let first = now.saturating_sub(TAPE_TICKS);
        forget_before(&mut self.moments, first);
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
        for (tick, (board, rules)) in (first..=last).filter_map(|tick| Some((tick, state(tick)?))) {
            let others = poses_at(&self.others, tick).into_iter().filter(|pose| Some(pose.id) != self.witness);
            let poses = others.chain(poses_at(&self.own, tick)).collect();
            let moment = Moment { poses, ..self.moments.get(&tick).cloned().unwrap_or_default() };
            writer.push(moment, None, rules, board.roster.values(), &board.standing);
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

fn poses_at(frames: &BTreeMap<Tick, Vec<Pose>>, tick: Tick) -> Vec<Pose> {
    let Some((from_tick, from)) = frames.range(..=tick).next_back() else { return Vec::new() };
    let (to_tick, to) = frames.range(tick..).next().unwrap_or((from_tick, from));
    Pose::between(from, to, (tick - from_tick) as f32 / (to_tick - from_tick).max(1) as f32)
}
