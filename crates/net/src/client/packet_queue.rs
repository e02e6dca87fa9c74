//! The seam between the client and whatever carries its packets.

use std::collections::VecDeque;

use bevy::prelude::*;
use bytes::Bytes;
use lightyear::link::recv_payload_from_bytes;
use lightyear::prelude::{Client, Link, LinkSystems};

use crate::packet::{MAX_BACKLOG, Toward, is_plausible};

const IP_AND_UDP_BYTES: usize = 28;

#[derive(Resource, Default)]
pub struct PacketQueue {
    inbox: VecDeque<Bytes>,
    outbox: Vec<Bytes>,
    /// Totals, with IP and UDP headers.
    pub bytes_down: usize,
    pub bytes_up: usize,
}

impl PacketQueue {
    pub fn deliver(&mut self, packet: Bytes) {
        self.bytes_down += packet.len() + IP_AND_UDP_BYTES;
        if is_plausible(&packet, Toward::Client) {
            if self.inbox.len() == MAX_BACKLOG {
                self.inbox.pop_front();
            }
            self.inbox.push_back(packet);
        }
    }

    pub fn collect(&mut self) -> impl Iterator<Item = Bytes> {
        self.outbox.drain(..)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, take_in.in_set(LinkSystems::Receive))
        .add_systems(PostUpdate, put_out.in_set(LinkSystems::Send));
}

fn take_in(mut packet_queue: ResMut<PacketQueue>, mut link: Single<&mut Link, With<Client>>) {
    for packet in packet_queue.inbox.drain(..) {
        link.recv.push_raw(recv_payload_from_bytes(packet));
    }
}

fn put_out(mut packet_queue: ResMut<PacketQueue>, mut link: Single<&mut Link, With<Client>>) {
    for packet in link.send.drain() {
        packet_queue.bytes_up += packet.len() + IP_AND_UDP_BYTES;
        packet_queue.outbox.push(packet);
    }
}
