//! Who gets in: tokens at the door, a seat on connecting, and its removal on leaving.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use lightyear::netcode::{ConnectToken, Key};
use lightyear::prelude::*;
use swoop_net::TIMEOUT;
use swoop_net::join::{Answer, Hello, Refusal, Welcome, check_name};
use swoop_net::protocol::{Notice, Reliable, Request, VERSION};
use swoop_shared::game::Entry;
use swoop_shared::time::{TICK, TICK_HZ, Tick};
use swoop_shared::tuning::PartId;

use crate::channels::are_awake;
use crate::client::Seat;
use crate::names;
use crate::play::Game;

/// How long a token holds a place. A window may take a while to open between asking and connecting.
const TOKEN_LIFE: Duration = Duration::from_secs(30);
/// How long a link may live without a seat: to finish connecting, or to hear that it was kicked.
pub const GRACE_TICKS: Tick = 10 * TICK_HZ;

/// The tick on which a link that has no seat is dropped.
#[derive(Component)]
pub struct Deadline(pub Tick);

#[derive(Resource)]
pub struct Door {
    key: Key,
    /// Who has a token and has yet to connect, by client id.
    expected: HashMap<u64, Guest>,
    last_client_id: u64,
}

struct Guest {
    hello: Hello,
    kit: Option<PartId>,
    since: Tick,
    is_waiting: Presence,
}

/// Says whether someone who has asked to join is still there.
pub type Presence = Box<dyn Fn() -> bool + Send + Sync>;

impl Door {
    pub fn new(key: Key) -> Self {
        Self { key, expected: HashMap::new(), last_client_id: 0 }
    }

    pub fn expects_anyone(&self) -> bool {
        !self.expected.is_empty()
    }

    pub fn admit(&mut self, hello: Hello, is_waiting: Presence, game: &Game, seated: usize) -> Answer {
        let (config, now) = (&game.config, game.game.now());
        check_name(&hello.name).map_err(Refusal::Invalid)?;
        let kit = hello
            .hunter
            .as_ref()
            .map(|name| config.rules.tuning.find_playable(name))
            .transpose()
            .map_err(Refusal::Invalid)?;
        self.expected.retain(|_, guest| TICK * (now - guest.since) < TOKEN_LIFE && (guest.is_waiting)());
        if seated + self.expected.len() >= config.max_players {
            return Err(Refusal::Full(config.max_players));
        }

        self.last_client_id += 1;
        self.expected.insert(self.last_client_id, Guest { hello, kit, since: now, is_waiting });
        // A token must name an address, but clients send to the one that they joined at.
        let token =
            ConnectToken::build(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), VERSION, self.last_client_id, self.key)
                .timeout_seconds(TIMEOUT.as_secs() as i32)
                .expire_seconds(TOKEN_LIFE.as_secs() as i32)
                .generate()
                .expect("the address and the key are valid");
        let token = token.try_into_bytes().expect("a token fits its own size").to_vec();
        Ok(Welcome { token, rules: Arc::clone(&game.rules_text), snapshot_hz: config.snapshot_hz, tick: now })
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(seat)
        .add_observer(unseat)
        .add_systems(PreUpdate, take_requests.after(MessageSystems::Receive).run_if(are_awake));
}

/// Takes a client's seat away. Its link stays long enough to tell it so.
pub fn kick(link: Entity, world: &mut World) {
    let deadline = Deadline(world.resource::<Game>().game.now() + GRACE_TICKS);
    let mut link = world.entity_mut(link);
    if let Some(mut sender) = link.get_mut::<MessageSender<Notice>>() {
        sender.send::<Reliable>(Notice::Kicked);
    }
    link.remove::<Seat>().insert(deadline);
}

/// A token seats one client once. A second use of it is sent nothing, controls nothing, and is dropped.
fn seat(
    added: On<Add, Connected>,
    ids: Query<&RemoteId>,
    seats: Query<&Seat>,
    mut door: ResMut<Door>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let Ok(&RemoteId(PeerId::Netcode(client_id))) = ids.get(added.entity) else { return };
    let Some(Guest { hello: Hello { name, spectate, .. }, kit, .. }) = door.expected.remove(&client_id) else { return };
    let players = game.game.profiles().map(|profile| profile.name.as_str());
    let name = names::distinct(&name, players.chain(seats.iter().map(|seat| seat.name.as_str())));
    info!(name, spectate, "joined");
    let player = (!spectate).then(|| {
        let kit = kit.unwrap_or_else(|| game.game.rarest_hunter());
        game.join(Entry { name: name.clone(), kit, ..default() })
    });
    let seat = Seat { name, player, focus: player };
    // The round trip is measured by `RoundTrip`, so lightyear's own pings would only be wasted bytes.
    commands.entity(added.entity).insert((seat, PingManager::new(PingConfig { ping_interval: Duration::MAX })));
}

fn unseat(removed: On<Remove, Seat>, seats: Query<&Seat>, mut game: ResMut<Game>) {
    let Ok(seat) = seats.get(removed.entity) else { return };
    info!(name = seat.name, "left");
    if let Some(player) = seat.player {
        game.leave(player);
    }
}

fn take_requests(mut game: ResMut<Game>, mut links: Query<(Option<&mut Seat>, &mut MessageReceiver<Request>)>) {
    for (seat, mut requests) in &mut links {
        // Each kind replaces the last, so of several in a frame only the newest matters.
        let Some((request, mut seat)) = requests.receive().last().zip(seat) else { continue };
        match (request, seat.player) {
            (Request::Hunter(kit), Some(player)) => game.game.choose_hunter(player, kit),
            (Request::Watch(player), None) => seat.focus = Some(player),
            _ => {}
        }
    }
}
