//! Bot clients against a running server, over UDP and in real time.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};
use swoop_bots::Role;

use anyhow::{Result, bail, ensure};
use indicatif::ProgressBar;
use swoop_bots::{Bot, Surveyor};
use swoop_net::client::{Prediction, Session, Status};
use swoop_net::headless::Remote;
use swoop_net::join::{Endpoint, Hello};
use swoop_net::udp::Connection;
use swoop_shared::time::TICK;

use crate::driver::{BotDriver, Driver};
use crate::invariants::Invariants;
use crate::match_stats::no_events;
use crate::meter::Meter;
use crate::stage::Network;
use crate::summary::{Summary, player_figures};

const SYNC_TIME: Duration = Duration::from_secs(30);

pub struct Swarm {
    pub server: Endpoint,
    pub players: usize,
    pub ticks: u32,
    pub network: Network,
    pub skill: String,
    pub seed: u64,
}

struct Member {
    remote: Remote,
    meter: Meter,
}

impl Member {
    fn frame(&mut self) {
        self.remote.update();
        self.meter.read(&self.remote.client);
    }

    fn status(&self) -> Status {
        self.remote.client.get::<Session>().status
    }
}

impl Swarm {
    /// Calls `in_sync` once every client plays.
    pub fn run(&self, progress: &ProgressBar, in_sync: impl FnOnce()) -> Result<Summary> {
        let (mut members, mut surveyor) = (Vec::new(), Surveyor::default());
        let summary = self.join(&mut members).and_then(|()| self.await_routes(&mut members, &mut surveyor));
        let summary = summary.map(|()| in_sync()).map(|()| self.play(&mut members, &mut surveyor, progress));
        let goodbyes: Vec<_> = members.into_iter().filter_map(|member| member.remote.leave()).collect();
        goodbyes.into_iter().for_each(|goodbye| drop(goodbye.join()));
        summary
    }

    fn join(&self, members: &mut Vec<Member>) -> Result<()> {
        for number in 0..self.players {
            let hello = Hello { name: format!("Swarm {}", number + 1), ..Hello::default() };
            let connection =
                Connection::open(&self.server, &hello, self.network.link_of(number), self.seed_of(number))?;
            connection.ticket.rules.tuning.find_skill(&self.skill)?;
            let mut remote = Remote::new(connection);
            BotDriver(None).attach(&mut remote.client);
            members.push(Member { remote, meter: Meter::default() });
        }
        let began = Instant::now();
        while members.iter().any(|member| member.status() != Status::Playing) {
            self.require_connected(members)?;
            let address = &self.server.address;
            ensure!(began.elapsed() <= SYNC_TIME, "the clients could not sync with {address} in {SYNC_TIME:?}");
            next_frame(members, began);
        }
        Ok(())
    }

    /// The clients stand still and stay connected for as long as the survey takes.
    fn await_routes(&self, members: &mut [Member], surveyor: &mut Surveyor) -> Result<()> {
        let began = Instant::now();
        while !members.is_empty() && !self.follow_rules(members, surveyor) {
            self.require_connected(members)?;
            next_frame(members, began);
        }
        Ok(())
    }

    /// Gives the bots the routes and the skill of the server's rules whenever a survey ends, and says whether one did.
    fn follow_rules(&self, members: &mut [Member], surveyor: &mut Surveyor) -> bool {
        let playing = members.iter().find(|member| member.status() == Status::Playing);
        let Some(rules) = playing.map(|member| Arc::clone(&member.remote.client.get::<Session>().rules)) else {
            return false;
        };
        let Some(routes) = surveyor.follow(&rules, true) else { return false };
        if let Ok(skill) = rules.tuning.find_skill(&self.skill) {
            for (number, member) in members.iter_mut().enumerate() {
                let bot = Bot::new(Arc::clone(&routes), skill.clone(), Role::Hunter, self.seed_of(number));
                member.remote.client.get_mut::<BotDriver>().0 = Some(bot);
            }
        }
        true
    }

    fn require_connected(&self, members: &[Member]) -> Result<()> {
        members.iter().try_for_each(|member| match member.status() {
            Status::Lost(reason) => bail!("cannot play at {}: {reason}", self.server.address),
            _ => Ok(()),
        })
    }

    fn seed_of(&self, number: usize) -> u64 {
        self.seed.rotate_left(8) ^ number as u64
    }

    fn play(&self, members: &mut [Member], surveyor: &mut Surveyor, progress: &ProgressBar) -> Summary {
        members.iter_mut().for_each(|member| member.meter = Meter::default());
        let first_tick = members.first().map_or(0, |member| member.remote.client.get::<Prediction>().tick());
        let (mut invariants, mut tick, began) = (Invariants::default(), 0, Instant::now());
        while tick < self.ticks
            && (members.is_empty() || members.iter().any(|member| member.status() == Status::Playing))
        {
            tick = next_frame(members, began).min(self.ticks);
            self.follow_rules(members, surveyor);
            for (number, Member { remote: Remote { client, .. }, .. }) in members.iter().enumerate() {
                invariants.check_client(tick, number, client);
                if let Some(hunter) = client.get::<Prediction>().hunter() {
                    invariants.check_hunter(
                        tick,
                        number,
                        hunter,
                        client.get::<Session>().rules.at(client.get::<Prediction>().tick()),
                    );
                }
            }
            progress.set_position(tick.into());
        }

        let mut events = no_events();
        members
            .iter()
            .flat_map(|member| &member.meter.events)
            .for_each(|(name, count)| *events.entry(name).or_default() += count);
        let clients: Vec<_> = members.iter().map(|member| (&member.remote.client, &member.meter)).collect();
        let by_player = clients.iter().enumerate().map(|(player, (client, meter))| {
            let session = client.get::<Session>();
            let hunter = session.profile().map_or("", |profile| session.rules.tuning.hunter.name(profile.kit));
            player_figures(player, hunter, Some(self.network.link_of(player)), meter.figures, Some(meter))
        });
        Summary {
            events,
            violations: invariants.violations(),
            ..Summary::of_clients(first_tick, tick, self.players, &clients)
        }
        .with_players(by_player.collect())
    }
}

/// Waits for the next whole tick since `began`, runs a frame of each client, and returns that tick.
fn next_frame(members: &mut [Member], began: Instant) -> u32 {
    let tick = began.elapsed().div_duration_f64(TICK) as u32 + 1;
    thread::sleep((TICK * tick).saturating_sub(began.elapsed()));
    members.iter_mut().for_each(Member::frame);
    tick
}
