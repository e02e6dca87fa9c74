//! Who gets in: tokens on joining, a slot on connecting, and its removal on leaving.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy::prelude::*;
use lightyear::netcode::{ConnectToken, Key};
use lightyear::prelude::*;
use swoop_net::TIMEOUT;
use swoop_net::join::{Answer, Hello, Refusal, Welcome, check_name};
use swoop_net::protocol::{ClientMessage, Reliable, ServerMessage, VERSION};
use swoop_shared::game::Entry;
use swoop_shared::time::{TICK, TICK_HZ, Tick};
use swoop_shared::tuning::PartId;

use crate::authority::Authority;
use crate::client::{ClientSlot, Upload};
use crate::names;

/// How long a token holds a place. A window may take a while to open between asking and connecting.
const TOKEN_LIFE: Duration = Duration::from_secs(30);
/// How long a link may live without a slot: to finish connecting, or to hear that it was kicked.
pub const GRACE_TICKS: Tick = 10 * TICK_HZ;

/// The tick on which a link that has no slot is dropped.
#[derive(Component)]
pub struct Deadline(pub Tick);

#[derive(Resource)]
pub struct Admission {
    key: Key,
    /// Who has a token and has yet to connect, by client id.
    expected: HashMap<u64, Reservation>,
    last_client_id: u64,
}

struct Reservation {
    hello: Hello,
    kit: Option<PartId>,
    since: Tick,
    /// The number of the rules that it was welcomed with.
    edition: u64,
    is_waiting: Presence,
}

/// Says whether someone who has asked to join is still there.
pub type Presence = Box<dyn Fn() -> bool + Send + Sync>;

impl Admission {
    pub fn new(key: Key) -> Self {
        Self { key, expected: HashMap::new(), last_client_id: 0 }
    }

    pub fn expects_anyone(&self) -> bool {
        !self.expected.is_empty()
    }

    /// The numbers of the rules that those who may yet connect were welcomed with.
    pub fn editions(&self, now: Tick) -> impl Iterator<Item = u64> {
        self.expected
            .values()
            .filter(move |reservation| TICK * (now - reservation.since) < 2 * TOKEN_LIFE)
            .map(|reservation| reservation.edition)
    }

    pub fn admit(&mut self, hello: Hello, is_waiting: Presence, authority: &Authority, admitted: usize) -> Answer {
        let (config, now) = (&authority.config, authority.game.now());
        check_name(&hello.name).map_err(Refusal::Invalid)?;
        let kit = hello
            .hunter
            .as_ref()
            .map(|name| authority.game.rules().tuning.find_playable(name))
            .transpose()
            .map_err(Refusal::Invalid)?;
        self.expected
            .retain(|_, reservation| TICK * (now - reservation.since) < TOKEN_LIFE && (reservation.is_waiting)());
        if admitted + self.expected.len() >= config.max_players {
            return Err(Refusal::Full(config.max_players));
        }

        let edition = authority.editions.in_force(now);
        self.last_client_id += 1;
        self.expected
            .insert(self.last_client_id, Reservation { hello, kit, since: now, edition: edition.number, is_waiting });
        // A token must name an address, but clients send to the one that they joined at.
        let token =
            ConnectToken::build(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), VERSION, self.last_client_id, self.key)
                .timeout_seconds(TIMEOUT.as_secs() as i32)
                .expire_seconds(TOKEN_LIFE.as_secs() as i32)
                .generate()
                .expect("the address and the key are valid");
        let token = token.try_into_bytes().expect("a token fits its own size").to_vec();
        Ok(Welcome { token, rules: edition.whole(), snapshot_hz: config.snapshot_hz, tick: now })
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(slot).add_observer(free_slot).add_systems(PreUpdate, take_requests.after(MessageSystems::Receive));
}

/// Takes a client's slot away. Its link stays long enough to tell it so.
pub fn kick(link: Entity, world: &mut World) {
    let deadline = Deadline(world.resource::<Authority>().game.now() + GRACE_TICKS);
    let mut link = world.entity_mut(link);
    if let Some(mut sender) = link.get_mut::<MessageSender<ServerMessage>>() {
        sender.send::<Reliable>(ServerMessage::Kicked);
    }
    link.remove::<ClientSlot>().insert(deadline);
}

/// A token admits one client once. A second use of it is sent nothing, controls nothing, and is dropped.
fn slot(
    added: On<Add, Connected>,
    ids: Query<&RemoteId>,
    slots: Query<&ClientSlot>,
    mut admission: ResMut<Admission>,
    mut authority: ResMut<Authority>,
    mut commands: Commands,
) {
    let Ok(&RemoteId(PeerId::Netcode(client_id))) = ids.get(added.entity) else { return };
    let Some(Reservation { hello: Hello { name, spectate, .. }, kit, edition, .. }) =
        admission.expected.remove(&client_id)
    else {
        return;
    };
    let players = authority.game.profiles().map(|profile| profile.name.as_str());
    let name = names::distinct(&name, players.chain(slots.iter().map(|slot| slot.name.as_str())));
    info!(name, spectate, "joined");
    let player = (!spectate).then(|| {
        // A live change may have removed it since.
        let kit = kit.filter(|kit| authority.game.rules().tuning.playable().any(|playable| playable == *kit));
        let kit = kit.unwrap_or_else(|| authority.game.rarest_hunter());
        authority.join(Entry { name: name.clone(), kit, ..default() })
    });
    let slot = ClientSlot { name, player, focus: player };
    // The round trip is measured by `RoundTrip`, so lightyear's own pings would only be wasted bytes.
    commands.entity(added.entity).insert((
        slot,
        Upload::new(edition),
        PingManager::new(PingConfig { ping_interval: Duration::MAX }),
    ));
}

fn free_slot(removed: On<Remove, ClientSlot>, slots: Query<&ClientSlot>, mut authority: ResMut<Authority>) {
    let Ok(slot) = slots.get(removed.entity) else { return };
    info!(name = slot.name, "left");
    if let Some(player) = slot.player {
        authority.leave(player);
    }
}

fn take_requests(
    mut authority: ResMut<Authority>,
    mut links: Query<(Option<(&mut ClientSlot, &mut Upload)>, &mut MessageReceiver<ClientMessage>)>,
) {
    for (mut admitted, mut requests) in &mut links {
        // Each kind replaces the last, so of several in a frame only the newest matters.
        let mut wanted = None;
        for request in requests.receive() {
            let Some((slot, upload)) = &mut admitted else { continue };
            match request {
                ClientMessage::Hunter(kit) => wanted = slot.player.zip(Some(kit)),
                ClientMessage::Watch(player) => slot.focus = slot.player.or(Some(player)),
                ClientMessage::Progress { pieces, rules } => upload.note_progress(pieces, rules),
            }
        }
        if let Some((player, kit)) = wanted {
            authority.game.choose_hunter(player, kit);
        }
    }
}
