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
use lightyear_serde::ToBytes;
use lightyear_serde::reader::{ReadInteger, Reader};

use super::clock::Beat;
use super::frame::Frame;
use super::protocol::{Notice, Reliable, Report, Request, Unreliable};
use super::{MAX_PACKET_BYTES, Toward};

/// The length of the transport's header, and the kinds of packet that its first byte may name.
pub const TRANSPORT_HEADER_BYTES: usize = 13;
const DATA: u8 = 0;
const ACK_ONLY: u8 = 4;

/// The most packets that are taken from a link in a frame. More are a backlog, of which the newest count.
const MAX_PACKETS: usize = 32;
/// The server holds a reliable message until those before it come, so a client's must be few and small.
const MAX_CLIENT_MESSAGES: usize = 96;
const MAX_REQUEST_BYTES: usize = 16;

/// Where packets are screened, in `PreUpdate`.
#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Screen;

/// What the other end may send.
pub struct Customs {
    pub lanes: Vec<Lane>,
    /// In a packet.
    pub max_messages: usize,
}

/// One kind of message on one channel.
pub struct Lane {
    pub channel: u16,
    pub message: u16,
    pub reliable: bool,
    pub max_bytes: usize,
}

impl Lane {
    fn of<C: 'static, M: 'static>(world: &World, max_bytes: usize) -> Self {
        let channel = world.resource::<ChannelRegistry>().get_net_from_kind(&ChannelKind(TypeId::of::<C>()));
        let message = world.resource::<MessageRegistry>().kind_map.net_id(&MessageKind::of::<M>());
        let (&channel, &message) = channel.zip(message).expect("the protocol has registered both");
        Self { channel, message, reliable: TypeId::of::<C>() == TypeId::of::<Reliable>(), max_bytes }
    }
}

impl Customs {
    fn new(toward: Toward, world: &World) -> Self {
        let beat = Lane::of::<Unreliable, Beat>(world, MAX_PACKET_BYTES);
        match toward {
            Toward::Server => Self {
                lanes: vec![
                    Lane::of::<Unreliable, Report>(world, MAX_PACKET_BYTES),
                    beat,
                    Lane::of::<PingChannel, Ping>(world, MAX_PACKET_BYTES),
                    Lane::of::<Reliable, Request>(world, MAX_REQUEST_BYTES),
                ],
                max_messages: MAX_CLIENT_MESSAGES,
            },
            Toward::Client => Self {
                lanes: vec![
                    Lane::of::<Unreliable, Frame>(world, MAX_PACKET_BYTES),
                    beat,
                    Lane::of::<PingChannel, Pong>(world, MAX_PACKET_BYTES),
                    Lane::of::<Reliable, Notice>(world, MAX_PACKET_BYTES),
                ],
                max_messages: usize::MAX,
            },
        }
    }

    /// `None` for a packet that no honest peer sent. Every message fits a packet, so a fragment is one of those.
    pub fn check(&self, packet: &[u8]) -> Option<()> {
        let body = packet.get(TRANSPORT_HEADER_BYTES..).filter(|_| matches!(packet[0], DATA | ACK_ONLY))?;
        let (mut reader, mut count) = (Reader::from(Bytes::copy_from_slice(body)), 0);
        while reader.has_remaining() {
            let channel = u16::from_bytes(&mut reader).ok()?;
            for _ in 0..reader.read_u8().ok()? {
                let id = Option::<MessageId>::from_bytes(&mut reader).ok()?;
                let bytes = Bytes::from_bytes(&mut reader).ok()?;
                let (length, message) = (bytes.len(), u16::from_bytes(&mut Reader::from(bytes)).ok()?);
                let lane = self.lanes.iter().find(|lane| (lane.channel, lane.message) == (channel, message))?;
                count += 1;
                (length <= lane.max_bytes && id.is_some() == lane.reliable && count <= self.max_messages)
                    .then_some(())?;
            }
        }
        Some(())
    }
}

/// Add it after the messages.
pub(super) fn plugin(end: Toward) -> impl Plugin {
    move |app: &mut App| {
        let customs = Customs::new(end, app.world());
        let screen = move |mut links: Query<&mut Link>| {
            for mut link in &mut links {
                for newer in (0..link.recv.len()).rev() {
                    let passes = |packet: &[u8]| newer < MAX_PACKETS && customs.check(packet).is_some();
                    if let Some(packet) = link.recv.pop().filter(|packet| passes(packet)) {
                        link.recv.push_raw(packet);
                    }
                }
            }
        };
        app.add_systems(
            PreUpdate,
            screen.in_set(Screen).after(ConnectionSystems::Receive).before(TransportSystems::Receive),
        );
    }
}
