//! A client's inputs, from their arrival until they are played.

use std::collections::BTreeMap;

use bevy::prelude::*;
use swoop_net::authoritative::Checksum;
use swoop_net::inputs::InputRun;
use swoop_shared::hunter::Hunter;
use swoop_shared::input::Input;
use swoop_shared::time::{TICK_HZ, Tick};

/// The last input stands in for missing ones this long. After that the hunter lets go of everything.
pub const LAPSE_TICKS: Tick = TICK_HZ / 2;
/// A gap is remembered for between one and two of these.
const GAP_WINDOW_TICKS: Tick = 60 * TICK_HZ;

/// A client's inputs, and how they are arriving.
#[derive(Component, Default)]
pub struct InputBuffer {
    /// From the newest that is not in the future. The last input of each packet has a checksum.
    inputs: BTreeMap<Tick, (Input, Option<Checksum>)>,
    /// The longest run of missing packets in this window, and in the one before.
    gaps: [u8; 2],
}

impl InputBuffer {
    /// `None` until the first input.
    pub fn longest_gap(&self) -> Option<u8> {
        (!self.inputs.is_empty()).then_some(self.gaps[0].max(self.gaps[1]))
    }

    /// Whether the client predicted that this would be its state after a tick.
    pub fn has_predicted(&self, tick: Tick, hunter: &Hunter) -> bool {
        self.inputs.get(&tick).is_some_and(|(_, checksum)| *checksum == Some(Checksum::of(tick, hunter)))
    }

    pub fn take(&mut self, end: Tick, run: InputRun, checksum: Checksum) {
        let gap = self.inputs.last_key_value().map_or(0, |(newest, _)| end.saturating_sub(newest + 1));
        // A longer silence is a stall, which no margin would cover.
        if gap < LAPSE_TICKS {
            self.gaps[0] = self.gaps[0].max(gap as u8);
        }
        for (tick, input) in (0..=end).rev().zip(run.0.into_iter().rev()) {
            let (_, stored) = self.inputs.entry(tick).or_insert((input, None));
            *stored = (tick == end).then_some(checksum).or(*stored);
        }
    }

    /// The newest input that is not for a later tick, and its age.
    pub fn due(&mut self, now: Tick) -> Option<(Input, Tick)> {
        if now.is_multiple_of(GAP_WINDOW_TICKS) {
            self.gaps = [0, self.gaps[0]];
        }
        let (&tick, &(input, _)) = self.inputs.range(..=now).next_back()?;
        self.inputs.retain(|other, _| *other >= tick);
        Some((input, now - tick))
    }
}
