//! Takes each client's reports, gives its inputs to its own hunter, covers for what is late, and measures what goes
//! missing. An input names no hunter, and one is played a tick, so no client can move another or outrun the clock.

use bevy::prelude::*;
use swoop_net::datagram::Datagrams;
use swoop_net::protocol::Report;
use swoop_net::screen::Screen;
use swoop_shared::input::Input;
use swoop_shared::time::{TICK_HZ, Tick};

use crate::client::{LAPSE_TICKS, Seat, Stream, Uplink};
use crate::play::{Game, Play};

/// Inputs for ticks further ahead than this are dropped.
const MAX_AHEAD_TICKS: Tick = TICK_HZ;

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
        let Some((player, (input, age))) = seat.player.zip(uplink.due(now)) else { continue };
        if age > 0 {
            game.game.note_late_input(player);
        }
        game.game.set_input(player, if age <= LAPSE_TICKS { input } else { Input::default() });
    }
}
