//! Takes the datagrams out of the decrypted packets, and screens the rest before lightyear reads them.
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
use lightyear_serde::ToBytes;
use lightyear_serde::reader::{ReadInteger, Reader};

use crate::datagram::{Datagrams, is_datagram};
use crate::packet::{MAX_BACKLOG, MAX_PACKET_BYTES, Toward};
use crate::protocol::{ClientMessage, Reliable, ServerMessage};

/// The length of the header of a packet of lightyear's channels, and the kinds that its first byte may name.
const CHANNEL_HEADER_BYTES: usize = 13;
const DATA: u8 = 0;
const ACK_ONLY: u8 = 4;

/// The server holds a reliable message until those before it come, so a client's must be few and small.
const MAX_CLIENT_MESSAGES: usize = 96;
const MAX_CLIENT_MESSAGE_BYTES: usize = 16;

/// Where packets are screened, in `PreUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct FilterSystems;

/// What the other end may send.
pub struct PacketFilter {
    pub rules: [MessageRule; 2],
    /// In a packet.
    pub max_messages: usize,
    pub max_message_bytes: usize,
}

/// One kind of message on one channel.
#[derive(PartialEq)]
pub struct MessageRule {
    pub channel: u16,
    pub message: u16,
    pub reliable: bool,
}

impl MessageRule {
    fn of<C: 'static, M: 'static>(world: &World) -> Self {
        let channel = world.resource::<ChannelRegistry>().get_net_from_kind(&ChannelKind(TypeId::of::<C>()));
        let message = world.resource::<MessageRegistry>().kind_map.net_id(&MessageKind::of::<M>());
        let (&channel, &message) = channel.zip(message).expect("the protocol has registered both");
        Self { channel, message, reliable: TypeId::of::<C>() == TypeId::of::<Reliable>() }
    }
}

impl PacketFilter {
    fn new(toward: Toward, world: &World) -> Self {
        match toward {
            Toward::Server => Self {
                rules: [MessageRule::of::<PingChannel, Ping>(world), MessageRule::of::<Reliable, ClientMessage>(world)],
                max_messages: MAX_CLIENT_MESSAGES,
                max_message_bytes: MAX_CLIENT_MESSAGE_BYTES,
            },
            Toward::Client => Self {
                rules: [MessageRule::of::<PingChannel, Pong>(world), MessageRule::of::<Reliable, ServerMessage>(world)],
                max_messages: usize::MAX,
                max_message_bytes: MAX_PACKET_BYTES,
            },
        }
    }

    /// `None` for a packet that no honest peer sent. Every message fits a packet, so a fragment is one of those.
    pub fn check(&self, packet: &[u8]) -> Option<()> {
        let body = packet.get(CHANNEL_HEADER_BYTES..).filter(|_| matches!(packet[0], DATA | ACK_ONLY))?;
        let (mut reader, mut count) = (Reader::from(Bytes::copy_from_slice(body)), 0);
        while reader.has_remaining() {
            let channel = u16::from_bytes(&mut reader).ok()?;
            for _ in 0..reader.read_u8().ok()? {
                let id = Option::<MessageId>::from_bytes(&mut reader).ok()?;
                let bytes = Bytes::from_bytes(&mut reader).ok()?;
                let (length, message) = (bytes.len(), u16::from_bytes(&mut Reader::from(bytes)).ok()?);
                count += 1;
                let known = self.rules.contains(&MessageRule { channel, message, reliable: id.is_some() });
                (known && length <= self.max_message_bytes && count <= self.max_messages).then_some(())?;
            }
        }
        Some(())
    }
}

/// Add it after the messages.
pub(super) fn plugin(end: Toward) -> impl Plugin {
    move |app: &mut App| {
        app.register_required_components::<Link, Datagrams>();
        let filter = PacketFilter::new(end, app.world());
        let filter = move |mut links: Query<(&mut Link, &mut Datagrams)>| {
            for (mut link, mut datagrams) in &mut links {
                datagrams.inbox.clear();
                for newer in (0..link.recv.len()).rev() {
                    match link.recv.pop().filter(|_| newer < MAX_BACKLOG) {
                        Some(packet) if is_datagram(&packet) => datagrams.inbox.push(packet),
                        Some(packet) if filter.check(&packet).is_some() => link.recv.push_raw(packet),
                        _ => {}
                    }
                }
            }
        };
        app.add_systems(
            PreUpdate,
            filter.in_set(FilterSystems).after(ConnectionSystems::Receive).before(TransportSystems::Receive),
        );
    }
}
