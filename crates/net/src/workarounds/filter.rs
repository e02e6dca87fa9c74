//! Filters the decrypted packets before lightyear reads them.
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
use lightyear_replication::metadata::{MetadataChannel, SenderMetadata};
use lightyear_serde::ToBytes;
use lightyear_serde::reader::{ReadInteger, Reader};

use crate::packet::{MAX_BACKLOG, MAX_PACKET_BYTES, Toward};
use crate::protocol::{ClientMessage, InputPacket, Reliable, ServerMessage, Unreliable};
use crate::snapshot::Snapshot;

/// The length of the header of a packet of lightyear's channels, and the kinds that its first byte may name.
const CHANNEL_HEADER_BYTES: usize = 13;
const DATA: u8 = 0;
const ACK_ONLY: u8 = 4;

/// The server holds a reliable message until those before it come, so a client's must be few and small.
const MAX_CLIENT_MESSAGES: usize = 96;
const MAX_CLIENT_MESSAGE_BYTES: usize = 16;
/// Three hashes, each of them optional.
const MAX_PROTOCOL_CHECK_BYTES: usize = 40;

/// Where packets are filtered, in `PreUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct FilterSystems;

/// What the other end may send.
pub struct PacketFilter {
    pub rules: Vec<MessageRule>,
    /// In a packet.
    pub max_messages: usize,
}

/// One kind of message on one channel.
pub struct MessageRule {
    pub channel: u16,
    pub message: u16,
    pub reliable: bool,
    pub max_bytes: usize,
}

impl MessageRule {
    fn of<C: 'static, M: 'static>(world: &World, max_bytes: usize) -> Self {
        let message = world.resource::<MessageRegistry>().kind_map.net_id(&MessageKind::of::<M>());
        Self::on::<C>(world, *message.expect("the protocol has registered it"), max_bytes)
    }

    fn on<C: 'static>(world: &World, message: u16, max_bytes: usize) -> Self {
        let (channels, kind) = (world.resource::<ChannelRegistry>(), ChannelKind(TypeId::of::<C>()));
        let (channel, settings) =
            channels.get_net_from_kind(&kind).zip(channels.settings(kind)).expect("it is registered");
        Self { channel: *channel, message, reliable: settings.mode.is_reliable(), max_bytes }
    }

    /// Lightyear's check that both ends have one protocol. Its type is private, so it is found by name.
    fn of_protocol_check(world: &World) -> Self {
        let kinds = &world.resource::<MessageRegistry>().kind_map;
        let is_check = |id: &u16| {
            kinds.kind(*id).and_then(|kind| kinds.name(kind)).is_some_and(|name| name.contains("ProtocolCheck"))
        };
        let message = (0..u16::from(u8::MAX)).find(is_check).expect("lightyear's plugins register it");
        Self::on::<MetadataChannel>(world, message, MAX_PROTOCOL_CHECK_BYTES)
    }
}

impl PacketFilter {
    fn new(toward: Toward, world: &World) -> Self {
        match toward {
            Toward::Server => Self {
                rules: vec![
                    MessageRule::of::<Unreliable, InputPacket>(world, MAX_PACKET_BYTES),
                    MessageRule::of::<PingChannel, Ping>(world, MAX_CLIENT_MESSAGE_BYTES),
                    MessageRule::of::<Reliable, ClientMessage>(world, MAX_CLIENT_MESSAGE_BYTES),
                ],
                max_messages: MAX_CLIENT_MESSAGES,
            },
            Toward::Client => Self {
                rules: vec![
                    MessageRule::of::<Unreliable, Snapshot>(world, MAX_PACKET_BYTES),
                    MessageRule::of::<PingChannel, Pong>(world, MAX_PACKET_BYTES),
                    MessageRule::of::<Reliable, ServerMessage>(world, MAX_PACKET_BYTES),
                    MessageRule::of_protocol_check(world),
                ],
                max_messages: usize::MAX,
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
                let rule = self.rules.iter().find(|rule| (rule.channel, rule.message) == (channel, message))?;
                (rule.reliable == id.is_some() && length <= rule.max_bytes && count <= self.max_messages)
                    .then_some(())?;
            }
        }
        Some(())
    }
}

/// Replication introduces itself on connecting, even with nothing to replicate. Its receiver keeps every such message,
/// so the filter lets none in, and this takes it back before it is sent.
fn unsend_sender_metadata(connected: On<Add, Connected>, mut commands: Commands) {
    commands.entity(connected.entity).try_insert(EventSender::<SenderMetadata>::default());
}

/// Add it after the messages.
pub(crate) fn plugin(end: Toward) -> impl Plugin {
    move |app: &mut App| {
        let filter = PacketFilter::new(end, app.world());
        let filter = move |mut links: Query<&mut Link>| {
            for mut link in &mut links {
                for newer in (0..link.recv.len()).rev() {
                    if let Some(packet) =
                        link.recv.pop().filter(|packet| newer < MAX_BACKLOG && filter.check(packet).is_some())
                    {
                        link.recv.push_raw(packet);
                    }
                }
            }
        };
        app.add_observer(unsend_sender_metadata).add_systems(
            PreUpdate,
            filter.in_set(FilterSystems).after(ConnectionSystems::Receive).before(TransportSystems::Receive),
        );
    }
}
