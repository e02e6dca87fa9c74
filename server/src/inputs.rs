//! Takes each client's input packets, and gives its inputs to its own hunter. An input names no hunter, and none is
//! played before its tick, so no client can move another or outrun the clock.

use bevy::prelude::*;
use lightyear::prelude::{MessageReceiver, MessageSystems};
use swoop_net::protocol::InputPacket;
use swoop_net::workarounds::round_trip::RoundTrip;
use swoop_replay::LinkSample;

use crate::authority::{Authority, Play};
use crate::client::{ClientSlot, Corrections, InputBuffer, SnapshotStream};

/// What a link has once it has been let in.
type Admitted<'a> = (&'a ClientSlot, &'a mut InputBuffer, &'a mut SnapshotStream, &'a mut Corrections);

pub fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_packets.after(MessageSystems::Receive))
        .add_systems(FixedUpdate, (give, note_links).before(Play));
}

fn take_packets(
    time: Res<Time<Real>>,
    authority: Res<Authority>,
    mut links: Query<(&mut MessageReceiver<InputPacket>, &mut RoundTrip, Option<Admitted>)>,
) {
    for (mut receiver, mut round_trip, mut admitted) in &mut links {
        for received in receiver.receive_with_tick() {
            let Some((slot, buffer, stream, corrections)) = &mut admitted else { continue };
            let InputPacket { ping, ack, inputs } = received.data;
            round_trip.hear(ping.as_ref().map(|(ping, _)| ping), time.elapsed());
            // A packet that was overtaken has an older count.
            let is_newer = |count: &u8| count.wrapping_sub(corrections.reported).cast_signed() > 0;
            corrections.reported = ping.map(|(_, count)| count).filter(is_newer).unwrap_or(corrections.reported);
            stream.acknowledge(&ack);
            if let Some((run, checksum)) = inputs.filter(|_| slot.player.is_some()) {
                buffer.take(received.remote_tick.0, run, checksum, authority.game.now());
            }
        }
    }
}

fn give(mut authority: ResMut<Authority>, mut slots: Query<(&ClientSlot, &mut InputBuffer)>) {
    let game = &mut authority.game;
    for (slot, mut buffer) in &mut slots {
        let Some(player) = slot.player.and_then(|id| game.player(id)) else { continue };
        let (id, batch) = (player.id(), buffer.due(player, game.now()));
        if batch.has_stand_ins {
            game.note_late_input(id);
        }
        game.give_inputs(id, &batch.inputs);
    }
}

fn note_links(mut authority: ResMut<Authority>, mut slots: Query<(&ClientSlot, &RoundTrip, &mut Corrections)>) {
    authority.links.clear();
    for (slot, round_trip, mut counts) in &mut slots {
        let Some((player, rtt)) = slot.player.zip(round_trip.get()) else { continue };
        let corrections = counts.reported.wrapping_sub(counts.recorded);
        counts.recorded = counts.reported;
        authority.links.push(LinkSample {
            player,
            rtt_ms: rtt.as_millis() as u16,
            corrections,
            ..LinkSample::default()
        });
    }
}
