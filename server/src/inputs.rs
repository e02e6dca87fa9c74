//! Takes each client's input packets, gives its inputs to its own hunter, covers for what is late, and measures what goes
//! missing. An input names no hunter, and one is played a tick, so no client can move another or outrun the clock.

use bevy::prelude::*;
use swoop_net::datagram::Datagrams;
use swoop_net::filter::FilterSystems;
use swoop_net::protocol::InputPacket;
use swoop_shared::input::Input;
use swoop_shared::time::{TICK_HZ, Tick};

use crate::authority::{Authority, Play};
use crate::client::{ClientSlot, InputBuffer, LAPSE_TICKS, SnapshotStream};

/// Inputs for ticks further ahead than this are dropped.
const MAX_AHEAD_TICKS: Tick = TICK_HZ;

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_packets.after(FilterSystems)).add_systems(FixedUpdate, apply.before(Play));
}

fn take_packets(
    time: Res<Time<Real>>,
    authority: Res<Authority>,
    mut links: Query<(&ClientSlot, &mut InputBuffer, &mut SnapshotStream, &mut Datagrams)>,
) {
    let limit = authority.game.now() + MAX_AHEAD_TICKS;
    for (slot, mut buffer, mut stream, mut datagrams) in &mut links {
        for (end, InputPacket { ack, inputs }) in datagrams.receive(time.elapsed()) {
            stream.acknowledge(&ack);
            if let Some((run, checksum)) = inputs.filter(|_| end <= limit && slot.player.is_some()) {
                buffer.take(end, run, checksum);
            }
        }
    }
}

fn apply(mut authority: ResMut<Authority>, mut slots: Query<(&ClientSlot, &mut InputBuffer)>) {
    let now = authority.game.now() + 1;
    for (slot, mut inputs) in &mut slots {
        let Some((player, (input, age))) = slot.player.zip(inputs.due(now)) else { continue };
        if age > 0 {
            authority.game.note_late_input(player);
        }
        authority.game.set_input(player, if age <= LAPSE_TICKS { input } else { Input::default() });
    }
}
