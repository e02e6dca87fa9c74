//! Takes each client's reports, gives its inputs to its own hunter, covers for what is late, and measures what goes
//! missing. An input names no hunter, and one is played a tick, so no client can move another or outrun the clock.

use std::collections::BTreeMap;

use bevy::prelude::*;
use swoop_shared::input::Input;
use swoop_shared::net::datagram::Datagrams;
use swoop_shared::net::inputs::InputRun;
use swoop_shared::net::protocol::Report;
use swoop_shared::net::screen::Screen;
use swoop_shared::net::truth::{Guess, Truth};
use swoop_shared::time::{TICK_HZ, Tick};

use crate::admission::Seat;
use crate::frames::Stream;
use crate::play::{Game, Play};

/// The last input stands in for missing ones this long. After that the hunter lets go of everything.
const LAPSE_TICKS: Tick = TICK_HZ / 2;
/// Inputs for ticks further ahead than this are dropped.
const MAX_AHEAD_TICKS: Tick = TICK_HZ;
/// A gap is remembered for between one and two of these.
const GAP_WINDOW_TICKS: Tick = 60 * TICK_HZ;

/// A client's inputs, and how they are arriving.
#[derive(Component, Default)]
pub struct Uplink {
    /// From the newest that is not in the future. The last input of each report has a guess.
    inputs: BTreeMap<Tick, (Input, Option<Guess>)>,
    /// The longest run of missing packets in this window, and in the one before.
    gaps: [u8; 2],
}

impl Uplink {
    /// `None` until the first input.
    pub fn longest_gap(&self) -> Option<u8> {
        (!self.inputs.is_empty()).then_some(self.gaps[0].max(self.gaps[1]))
    }

    /// Whether the client predicted that this would be its state after a tick.
    pub fn guessed(&self, tick: Tick, truth: &Truth) -> bool {
        self.inputs.get(&tick).is_some_and(|(_, guess)| *guess == Some(truth.guess(tick)))
    }

    fn take(&mut self, end: Tick, run: InputRun, guess: Guess) {
        let gap = self.inputs.last_key_value().map_or(0, |(newest, _)| end.saturating_sub(newest + 1));
        // A longer silence is a stall, which no margin would cover.
        if gap < LAPSE_TICKS {
            self.gaps[0] = self.gaps[0].max(gap as u8);
        }
        for (tick, input) in (0..=end).rev().zip(run.0.into_iter().rev()) {
            let (_, guessed) = self.inputs.entry(tick).or_insert((input, None));
            *guessed = (tick == end).then_some(guess).or(*guessed);
        }
    }

    /// The newest input that is not for a later tick, and its age.
    fn due(&mut self, now: Tick) -> Option<(Input, Tick)> {
        let (&tick, &(input, _)) = self.inputs.range(..=now).next_back()?;
        self.inputs.retain(|other, _| *other >= tick);
        Some((input, now - tick))
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_reports.after(Screen)).add_systems(FixedUpdate, apply.before(Play));
}

fn take_reports(
    time: Res<Time<Real>>,
    game: Res<Game>,
    mut links: Query<(&Seat, &mut Uplink, &mut Stream, &mut Datagrams)>,
) {
    let limit = game.game.now() + MAX_AHEAD_TICKS;
    for (seat, mut uplink, mut stream, mut datagrams) in &mut links {
        for (end, Report { ack, inputs }) in datagrams.receive(time.elapsed()) {
            stream.acknowledge(&ack);
            if let Some((run, guess)) = inputs.filter(|_| end <= limit && seat.player.is_some()) {
                uplink.take(end, run, guess);
            }
        }
    }
}

fn apply(mut game: ResMut<Game>, mut seats: Query<(&Seat, &mut Uplink)>) {
    let now = game.game.now() + 1;
    for (seat, mut uplink) in &mut seats {
        if now.is_multiple_of(GAP_WINDOW_TICKS) {
            uplink.gaps = [0, uplink.gaps[0]];
        }
        let Some((player, (input, age))) = seat.player.zip(uplink.due(now)) else { continue };
        if age > 0 {
            game.game.note_late_input(player);
        }
        game.game.set_input(player, if age <= LAPSE_TICKS { input } else { Input::default() });
    }
}
