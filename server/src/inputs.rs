//! Takes each client's input for its own hunter only, covers for what is late, and measures what goes missing.

use std::ops::Range;

use bevy::prelude::*;
use lightyear::input::input_message::{ActionStateSequence, InputMessage, message_start_tick};
use lightyear::input::server::{InputValidationAppExt, authorize_controlled_targets};
use lightyear::prelude::{LocalTimeline, MessageReceiver, MessageSystems, Ping};
use lightyear_sync::ping::plugin::PingSystems;
use swoop_shared::input::Input;
use swoop_shared::net::inputs::{InputRun, Inputs};
use swoop_shared::time::{TICK_HZ, Tick};

use crate::admission::Seat;
use crate::play::{Game, Play};

/// The last input stands in for missing ones this long. After that the hunter lets go of everything.
const LAPSE_TICKS: Tick = TICK_HZ / 2;
/// A gap is remembered for between one and two of these.
const GAP_WINDOW_TICKS: Tick = 30 * TICK_HZ;

/// How a client's inputs are arriving.
#[derive(Component, Default)]
pub struct Uplink {
    /// The tick of the newest input.
    newest: Option<Tick>,
    /// The longest run of missing packets in this window, and in the one before.
    gaps: [u8; 2],
    /// The ticks whose inputs were lost in every copy. Lightyear fills them with the input before.
    lost: Range<Tick>,
}

impl Uplink {
    pub fn longest_gap(&self) -> Option<u8> {
        self.newest.map(|_| self.gaps[0].max(self.gaps[1]))
    }

    fn note(&mut self, first_tick: Tick, end_tick: Tick) {
        if let Some(newest) = self.newest.filter(|newest| first_tick > newest + 1) {
            self.lost = if self.lost.is_empty() { newest + 1 } else { self.lost.start }..first_tick;
        }
        let gap = self.newest.map_or(0, |newest| end_tick.saturating_sub(newest + 1));
        // A longer silence is a stall, which no margin would cover.
        if gap < LAPSE_TICKS {
            self.gaps[0] = self.gaps[0].max(gap as u8);
        }
        self.newest = self.newest.max(Some(end_tick));
    }
}

pub fn plugin(app: &mut App) {
    app.add_input_validator((authorize_controlled_targets::<InputRun>, measure_gaps).chain())
        .add_systems(PreUpdate, ignore_pings.after(MessageSystems::Receive).before(PingSystems::Receive))
        .add_systems(FixedUpdate, apply.before(Play));
}

fn measure_gaps(
    timeline: Res<LocalTimeline>,
    mut links: Query<(&mut Uplink, &mut MessageReceiver<InputMessage<InputRun>>)>,
) {
    let now = timeline.tick();
    for (mut uplink, mut messages) in &mut links {
        messages.retain_messages(|message| {
            if let Some(inputs) = message.inputs.first().filter(|_| message.end_tick - now <= TICK_HZ as i32) {
                uplink.note(message_start_tick(message.end_tick, inputs.states.len()).0, message.end_tick.0);
            }
            true
        });
    }
}

fn apply(
    timeline: Res<LocalTimeline>,
    mut game: ResMut<Game>,
    mut seats: Query<(&Seat, &mut Uplink)>,
    buffers: Query<&Inputs>,
) {
    let now = timeline.tick();
    for (seat, mut uplink) in &mut seats {
        if now.0.is_multiple_of(GAP_WINDOW_TICKS) {
            uplink.gaps = [0, uplink.gaps[0]];
        }
        let Some((player, hunter)) = seat.playing else { continue };
        if uplink.lost.contains(&now.0) {
            game.game.note_late_input(player);
        }
        uplink.lost.start = uplink.lost.start.max(now.0 + 1);
        let Ok(buffer) = buffers.get(hunter) else { continue };
        let input = buffer.get(now).or_else(|| {
            let (tick, last) = buffer.get_last_with_tick().filter(|(tick, _)| *tick < now)?;
            game.game.note_late_input(player);
            (now.0 - tick.0 <= LAPSE_TICKS).then_some(last)
        });
        game.game.set_input(player, input.map_or_else(Input::default, |action| action.0));
    }
}

/// A client needs answers to lightyear's pings only to start. Once it sends inputs, they would be packets for nothing.
fn ignore_pings(mut links: Query<(&Uplink, &mut MessageReceiver<Ping>)>) {
    for (_, mut pings) in links.iter_mut().filter(|(uplink, _)| uplink.newest.is_some()) {
        pings.receive().for_each(drop);
    }
}
