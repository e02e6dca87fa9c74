//! Players with drivers in a match: straight on the simulation, or each as a real client behind a link.

use std::sync::Arc;

use anyhow::{Context, Result};
use swoop_net::join::Hello;
use swoop_net::link::LinkSpec;
use swoop_server::{Authority, Config};
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Entry, Match};
use swoop_shared::rules::Rules;

use crate::driver::Driver;
use crate::meter::Meter;
use crate::rig::{Peer, Rig};

/// Longer than any client predicts ahead, so that a spawn with this much notice is predicted.
pub const NOTICE: u16 = 56;

/// The network between the players and the server.
#[derive(Clone)]
pub struct Network {
    /// The players take them in turn. There is at least one.
    pub links: Vec<LinkSpec>,
    /// See [`Rig::client_rules`].
    pub client_rules: Option<Arc<Rules>>,
}

impl From<LinkSpec> for Network {
    fn from(link: LinkSpec) -> Self {
        Self { links: vec![link], client_rules: None }
    }
}

impl Network {
    /// `None` without links.
    pub fn of(links: Vec<LinkSpec>) -> Option<Self> {
        (!links.is_empty()).then_some(Self { links, client_rules: None })
    }

    pub fn link_of(&self, player: usize) -> &LinkSpec {
        &self.links[player % self.links.len()]
    }
}

pub struct Stage<D> {
    /// Each player's id in the match.
    pub ids: Vec<PlayerId>,
    backend: Backend<D>,
}

enum Backend<D> {
    Direct(Box<Authority>, Vec<D>),
    Networked(Box<Rig>),
}

impl<D: Driver + Default> Stage<D> {
    /// On return every player is in the match, with a default driver, and every client is in sync.
    pub fn new(config: Config, players: usize, network: Option<Network>) -> Result<Self> {
        let names = (1..=players).map(|number| format!("Player {number}"));
        let Some(network) = network else {
            let mut authority = Authority::new(config);
            let ids = names
                .map(|name| authority.join(Entry { name, kit: authority.game.rarest_hunter(), ..Entry::default() }))
                .collect();
            return Ok(Self {
                ids,
                backend: Backend::Direct(Box::new(authority), (0..players).map(|_| D::default()).collect()),
            });
        };
        let mut rig = Rig::new(config);
        rig.client_rules = network.client_rules.clone();
        for (player, name) in names.enumerate() {
            rig.join(Hello { name, ..Hello::default() }, D::default(), network.link_of(player).clone())?;
            // Hunters and teams go by the order of arrival, in which the faster links would always be first.
            if network.links.iter().any(|link| *link != network.links[0]) {
                rig.sync()?;
            }
        }
        rig.sync()?;
        let ids = rig.peers.iter().map(Peer::id).collect::<Option<_>>().context("a client plays without an id")?;
        Ok(Self { ids, backend: Backend::Networked(Box::new(rig)) })
    }

    /// A match that is already under way, with no network.
    pub fn resume(config: Config, game: Match, ids: Vec<PlayerId>) -> Self {
        let (mut authority, drivers) = (Authority::new(config), ids.iter().map(|_| D::default()).collect());
        authority.game = game;
        Self { ids, backend: Backend::Direct(Box::new(authority), drivers) }
    }

    pub fn game(&self) -> &Match {
        match &self.backend {
            Backend::Direct(authority, _) => &authority.game,
            Backend::Networked(rig) => rig.server.game(),
        }
    }

    pub fn authority_mut(&mut self) -> &mut Authority {
        match &mut self.backend {
            Backend::Direct(authority, _) => authority,
            Backend::Networked(rig) => rig.server.authority_mut(),
        }
    }

    pub fn driver(&mut self, player: usize) -> &mut D {
        match &mut self.backend {
            Backend::Direct(_, drivers) => &mut drivers[player],
            Backend::Networked(rig) => rig.peers[player].client.get_mut(),
        }
    }

    pub fn rig(&self) -> Option<&Rig> {
        match &self.backend {
            Backend::Direct(..) => None,
            Backend::Networked(rig) => Some(rig),
        }
    }

    pub fn rig_mut(&mut self) -> Option<&mut Rig> {
        match &mut self.backend {
            Backend::Direct(..) => None,
            Backend::Networked(rig) => Some(rig),
        }
    }

    /// The clients, in the order of the players. There are none without a network.
    pub fn peers(&self) -> &[Peer] {
        self.rig().map_or(&[], |rig| &rig.peers)
    }

    /// Forgets what has been measured so far.
    pub fn reset_meters(&mut self) {
        if let Some(rig) = self.rig_mut() {
            rig.peers.iter_mut().for_each(|peer| peer.meter = Meter::default());
        }
    }

    pub fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick());
    }

    pub fn tick(&mut self) {
        match &mut self.backend {
            Backend::Direct(authority, drivers) => {
                for (id, driver) in self.ids.iter().zip(drivers) {
                    swoop_bots::drive(&mut authority.game, *id, |senses| driver.input(senses));
                }
                authority.tick();
            }
            Backend::Networked(rig) => rig.tick(),
        }
    }
}
