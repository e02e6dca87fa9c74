//! A client's inputs, from their arrival until they are played, and how long the server waits for one that is late.

use std::collections::BTreeMap;

use bevy::prelude::*;
use swoop_net::authoritative::Checksum;
use swoop_net::inputs::InputRun;
use swoop_shared::game::Player;
use swoop_shared::hunter::Hunter;
use swoop_shared::input::Input;
use swoop_shared::time::{TICK_HZ, Tick};

/// All waits draw on a store of one second, which gains a tick in every ten. So nobody can stay late to see hits coming.
const STORE_TICKS: Tick = TICK_HZ;
const TICKS_TO_EARN_ONE: Tick = 10;
/// Inputs for ticks further ahead than this are dropped.
const MAX_AHEAD_TICKS: Tick = TICK_HZ;

#[derive(Component, Default)]
pub struct InputBuffer {
    /// From the newest that is not for a tick still to play. The last input of each packet has a checksum.
    inputs: BTreeMap<Tick, (Input, Option<Checksum>)>,
    /// The ticks until the store is full again.
    debt: Tick,
}

/// What a tick plays for one hunter.
#[derive(Default)]
pub struct Batch {
    pub inputs: Vec<Input>,
    pub has_stand_ins: bool,
}

impl InputBuffer {
    /// `None` until the first input.
    pub fn newest(&self) -> Option<Tick> {
        self.inputs.keys().next_back().copied()
    }

    /// The ticks of waiting that the store lacks.
    pub fn debt_in_waits(&self) -> u8 {
        (self.debt / TICKS_TO_EARN_ONE) as u8
    }

    /// Whether the client predicted that this would be its state after a tick.
    pub fn has_predicted(&self, tick: Tick, hunter: &Hunter) -> bool {
        self.inputs.get(&tick).is_some_and(|(_, checksum)| *checksum == Some(Checksum::of(tick, hunter)))
    }

    /// `end` is the tick of the run's last input, and `now` the match's.
    pub fn take(&mut self, end: Tick, run: InputRun, checksum: Checksum, now: Tick) {
        for (tick, input) in (0..=end).rev().zip(run.0.into_iter().rev()) {
            if tick <= now + MAX_AHEAD_TICKS {
                let (_, stored) = self.inputs.entry(tick).or_insert((input, None));
                *stored = (tick == end).then_some(checksum).or(*stored);
            }
        }
    }

    /// The inputs to play on the tick after `now`.
    pub fn due(&mut self, player: &Player, now: Tick) -> Batch {
        let (mut batch, mut played, next) = (Batch::default(), player.played(now), now + 1);
        self.debt = self.debt.saturating_sub(1);
        let can_pay = self.debt + TICKS_TO_EARN_ONE <= STORE_TICKS * TICKS_TO_EARN_ONE;
        let patience = if can_pay { player.longest_wait().into() } else { 0 };
        while played < next {
            // A packet has every input that was not acknowledged, so one that is missing before a later one never comes.
            if self.newest().is_some_and(|newest| newest <= played) && next - played <= patience {
                self.debt += TICKS_TO_EARN_ONE;
                break;
            }
            played += 1;
            let last = self.inputs.range(..=played).next_back().map(|(tick, (input, _))| (played - tick, *input));
            batch.has_stand_ins |= last.is_none_or(|(age, _)| age > 0);
            batch.inputs.push(last.map_or_else(Input::default, |(age, input)| input.repeated(age)));
        }
        if let Some((&kept, _)) = self.inputs.range(..=played).next_back() {
            self.inputs.retain(|tick, _| *tick >= kept);
        }
        batch
    }
}
