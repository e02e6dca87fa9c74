//! Screens each decrypted packet before lightyear reads it.
//!
//! Lightyear trusts whoever has a session: it allocates for as many fragments as a packet claims, buffers reliable
//! messages of any size, and takes messages meant for the other direction. Only what an honest peer sends gets through.

use std::any::TypeId;

use bevy::prelude::*;
use bytes::Bytes;
use lightyear::prelude::*;
use lightyear::transport::channel::ChannelKind;
use lightyear::transport::packet::message::MessageId;
use lightyear::transport::plugin::TransportSystems;
use lightyear_messages::registry::MessageKind;
use lightyear_replication::channels::RepliconMutationAcksChannel;
use lightyear_replication::metadata::MetadataChannel;
use lightyear_serde::ToBytes;
use lightyear_serde::reader::{ReadInteger, ReadVarInt, Reader};

use super::Toward;
use super::clock::Beat;
use super::protocol::{PackedRules, Reliable, Report, Request, Unreliable};

/// The length of the transport's header, and the kinds of packet that its first byte names.
pub const HEADER_BYTES: usize = 13;
const DATA: u8 = 0;
const FRAGMENT: u8 = 1;
const ACK_ONLY: u8 = 4;

/// The most packets that the server takes from a client in a frame. More are a backlog, of which the newest count.
const MAX_PACKETS: usize = 32;
const MAX_MESSAGES: usize = 96;
/// A reliable message may be buffered until those before it come, so a client's must be small.
const MAX_RELIABLE_BYTES: usize = 128;
/// The largest message that a server sends is the rules.
const MAX_FRAGMENTS: u64 = PackedRules::MAX_BYTES as u64 / 1000;

/// Where packets are screened, in `PreUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Screen;

/// A channel that a client may use.
pub struct Lane {
    pub channel: u16,
    pub reliable: bool,
    /// The kinds of message allowed on it. Replication's channel has its own format, and no kinds.
    pub messages: Vec<u16>,
}

pub(super) fn plugin(end: Toward) -> impl Plugin {
    move |app: &mut App| {
        let screen = match end {
            Toward::Server => screen_clients.into_configs(),
            Toward::Client => screen_server.into_configs(),
        };
        app.add_systems(
            PreUpdate,
            screen.in_set(Screen).after(ConnectionSystems::Receive).before(TransportSystems::Receive),
        );
    }
}

fn retain(link: &mut Link, most: usize, keep: impl Fn(&[u8]) -> bool) {
    for older in (0..link.recv.len()).rev() {
        if let Some(packet) = link.recv.pop().filter(|packet| older < most && keep(packet)) {
            link.recv.push_raw(packet);
        }
    }
}

fn screen_clients(
    channels: Res<ChannelRegistry>,
    messages: Res<MessageRegistry>,
    mut lanes: Local<Vec<Lane>>,
    mut links: Query<&mut Link>,
) {
    if lanes.is_empty() {
        let lane = |channel: TypeId, reliable: bool, kinds: &[MessageKind]| {
            let messages = kinds.iter().filter_map(|kind| messages.kind_map.net_id(kind).copied()).collect();
            Some(Lane { channel: *channels.get_net_from_kind(&ChannelKind(channel))?, reliable, messages })
        };
        lanes.extend(
            [
                lane(TypeId::of::<Unreliable>(), false, &[MessageKind::of::<Beat>(), MessageKind::of::<Report>()]),
                lane(TypeId::of::<PingChannel>(), false, &[MessageKind::of::<Ping>()]),
                lane(TypeId::of::<Reliable>(), true, &[MessageKind::of::<Request>()]),
                lane(TypeId::of::<MetadataChannel>(), true, &[MessageKind::of::<SenderMetadata>()]),
                lane(TypeId::of::<RepliconMutationAcksChannel>(), true, &[]),
            ]
            .into_iter()
            .flatten(),
        );
    }
    for mut link in &mut links {
        retain(&mut link, MAX_PACKETS, |packet| check_client_packet(packet, &lanes).is_some());
    }
}

pub fn check_client_packet(packet: &[u8], lanes: &[Lane]) -> Option<()> {
    let body = packet.get(HEADER_BYTES..).filter(|_| matches!(packet[0], DATA | ACK_ONLY))?;
    let (mut reader, mut count) = (Reader::from(Bytes::copy_from_slice(body)), 0);
    while reader.has_remaining() {
        let channel = u16::from_bytes(&mut reader).ok()?;
        let lane = lanes.iter().find(|lane| lane.channel == channel)?;
        for _ in 0..reader.read_u8().ok()? {
            let (id, message) =
                (Option::<MessageId>::from_bytes(&mut reader).ok()?, Bytes::from_bytes(&mut reader).ok()?);
            let sized = !lane.reliable || message.len() <= MAX_RELIABLE_BYTES;
            let known =
                lane.messages.is_empty() || lane.messages.contains(&u16::from_bytes(&mut Reader::from(message)).ok()?);
            count += 1;
            (sized && known && id.is_some() == lane.reliable && count <= MAX_MESSAGES).then_some(())?;
        }
    }
    Some(())
}

fn screen_server(mut links: Query<&mut Link>) {
    for mut link in &mut links {
        retain(&mut link, usize::MAX, |packet| check_server_packet(packet).is_some());
    }
}

pub fn check_server_packet(packet: &[u8]) -> Option<()> {
    let mut reader = Reader::from(Bytes::copy_from_slice(packet.get(HEADER_BYTES..)?));
    match packet[0] {
        DATA | ACK_ONLY => Some(()),
        FRAGMENT => {
            u16::from_bytes(&mut reader).and_then(|_| MessageId::from_bytes(&mut reader)).ok()?;
            let (index, count) = (reader.read_varint().ok()?, reader.read_varint().ok()?);
            (index < count && count <= MAX_FRAGMENTS).then_some(())
        }
        _ => None,
    }
}
