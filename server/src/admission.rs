//! Who gets in: tokens at the door, a seat on connecting, and its removal on leaving.

use std::collections::HashMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use bevy::prelude::*;
use lightyear::netcode::{ConnectToken, Key};
use lightyear::prelude::*;
use swoop_shared::event::PlayerId;
use swoop_shared::game::Entry;
use swoop_shared::net::TIMEOUT;
use swoop_shared::net::clock::RoundTrip;
use swoop_shared::net::join::{Answer, Hello, Refusal, Welcome, check_name};
use swoop_shared::net::protocol::{Inputs, OwnHunter, OwnTally, Request, VERSION};
use swoop_shared::rules::RulesText;
use swoop_shared::time::{TICK, Tick};
use swoop_shared::tuning::PartId;

use crate::Config;
use crate::bulletins::Informed;
use crate::frames::EventQueue;
use crate::inputs::Uplink;
use crate::play::Game;

/// How long a token holds a place. A window may take a while to open between asking and connecting.
const TOKEN_LIFE: Duration = Duration::from_secs(30);

/// On a client's link.
#[derive(Component)]
#[require(RoundTrip, Uplink, EventQueue, Informed)]
pub struct Seat {
    pub player: PlayerId,
    /// The entity that carries the client's inputs in and its hunter out.
    pub hunter: Entity,
}

#[derive(Resource)]
pub struct Door {
    key: Key,
    rules: RulesText,
    /// Who has a token and has yet to connect, by client id.
    expected: HashMap<u64, Guest>,
    last_client_id: u64,
}

struct Guest {
    name: String,
    kit: Option<PartId>,
    since: Tick,
}

impl Door {
    pub fn new(key: Key, config: &Config) -> Self {
        Self { key, rules: config.rules.text(), expected: HashMap::new(), last_client_id: 0 }
    }

    pub fn admit(&mut self, hello: Hello, game: &Game) -> Answer {
        let (config, now) = (&game.config, game.game.now());
        let name = check_name(&hello.name).map_err(Refusal::Invalid)?;
        let kit =
            hello.hunter.map(|name| config.rules.tuning.find_playable(&name)).transpose().map_err(Refusal::Invalid)?;
        self.expected.retain(|_, guest| TICK * (now - guest.since) < TOKEN_LIFE);
        if game.clients() + self.expected.len() >= config.max_players {
            return Err(Refusal::Full(config.max_players));
        }

        self.last_client_id += 1;
        self.expected.insert(self.last_client_id, Guest { name, kit, since: now });
        // A token must name an address, but clients send to the one that they joined at.
        let token =
            ConnectToken::build(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)), VERSION, self.last_client_id, self.key)
                .timeout_seconds(TIMEOUT.as_secs() as i32)
                .expire_seconds(TOKEN_LIFE.as_secs() as i32)
                .generate()
                .expect("the address and the key are valid");
        let token = token.try_into_bytes().expect("a token fits its own size").to_vec();
        Ok(Welcome { token, rules: self.rules.clone(), snapshot_hz: config.snapshot_hz })
    }
}

pub fn plugin(app: &mut App) {
    app.add_observer(seat).add_observer(unseat).add_systems(PreUpdate, take_requests.after(MessageSystems::Receive));
}

/// A token seats one client once. A second use of it connects, but is sent nothing and controls nothing.
fn seat(
    added: On<Add, Connected>,
    ids: Query<&RemoteId>,
    mut door: ResMut<Door>,
    mut game: ResMut<Game>,
    mut commands: Commands,
) {
    let Ok(&RemoteId(peer @ PeerId::Netcode(client_id))) = ids.get(added.entity) else { return };
    let Some(Guest { name, kit, .. }) = door.expected.remove(&client_id) else { return };
    info!("{name:?} joined");
    let kit = kit.unwrap_or_else(|| game.game.rarest_hunter());
    let player = game.join(Entry { name, kit, ..default() });
    let hunter = commands.spawn((
        OwnHunter(game.game.player(player).map(|player| player.hunter).unwrap_or_default()),
        OwnTally::default(),
        Inputs::default(),
        Replicate::to_clients(NetworkTarget::Single(peer)),
        PredictionTarget::to_clients(NetworkTarget::Single(peer)),
        ControlledBy { owner: added.entity, lifetime: Lifetime::SessionBased },
    ));
    let seat = Seat { player, hunter: hunter.id() };
    // The round trip is measured by `RoundTrip`, so lightyear's own pings would only be wasted bytes.
    commands.entity(added.entity).insert((seat, PingManager::new(PingConfig { ping_interval: Duration::MAX })));
}

fn unseat(removed: On<Remove, Seat>, seats: Query<&Seat>, mut game: ResMut<Game>) {
    let Ok(seat) = seats.get(removed.entity) else { return };
    if let Some(player) = game.game.player(seat.player) {
        info!("{:?} left", player.profile.name);
    }
    game.leave(seat.player);
}

fn take_requests(mut game: ResMut<Game>, mut links: Query<(&Seat, &mut MessageReceiver<Request>)>) {
    for (seat, mut requests) in &mut links {
        for Request::Hunter(kit) in requests.receive() {
            game.game.choose_hunter(seat.player, kit);
        }
    }
}
