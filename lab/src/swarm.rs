//! Bot clients against a running server, over UDP and in real time.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use swoop_shared::bots::{Bot, Routes};
use swoop_shared::net::client::{Prediction, Remote, Session, Status};
use swoop_shared::net::join::{Contact, Hello};
use swoop_shared::net::link::LinkSpec;
use swoop_shared::time::TICK;

use crate::bout::BotDriver;
use crate::meter::Meter;
use crate::summary::Summary;
use crate::tally::no_events;
use crate::watch::Watch;

const SYNC_TIME: Duration = Duration::from_secs(30);

pub struct Swarm {
    pub server: Contact,
    pub players: usize,
    pub ticks: u32,
    pub link: LinkSpec,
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
        let mut members = Vec::new();
        let summary = self.join(&mut members).map(|()| in_sync()).map(|()| self.play(&mut members, progress));
        let goodbyes: Vec<_> = members.into_iter().map(|member| member.remote.leave()).collect();
        goodbyes.into_iter().for_each(|goodbye| drop(goodbye.join()));
        summary
    }

    fn join(&self, members: &mut Vec<Member>) -> Result<()> {
        let mut routes = None;
        for number in 0..self.players {
            let hello = Hello { name: format!("Swarm {}", number + 1), ..Hello::default() };
            let seed = self.seed.rotate_left(8) ^ number as u64;
            let remote = Remote::join(&self.server, &hello, self.link, seed, |ticket| {
                let routes = routes.get_or_insert_with(|| Arc::new(Routes::survey(&ticket.rules)));
                let skill = ticket.rules.tuning.find_skill(&self.skill)?.clone();
                anyhow::Ok(BotDriver(Some(Bot::new(Arc::clone(routes), skill, false, seed))))
            })?;
            members.push(Member { remote, meter: Meter::default() });
        }
        let began = Instant::now();
        while let Some(status) = members.iter().map(Member::status).find(|status| *status != Status::Playing) {
            match status {
                Status::Lost(reason) => bail!("cannot play at {}: {reason}", self.server.address),
                _ if began.elapsed() > SYNC_TIME => {
                    bail!("the clients could not sync with {} in {SYNC_TIME:?}", self.server.address)
                }
                _ => next_frame(members, began),
            };
        }
        Ok(())
    }

    fn play(&self, members: &mut [Member], progress: &ProgressBar) -> Summary {
        members.iter_mut().for_each(|member| member.meter = Meter::default());
        let first_tick = members.first().map_or(0, |member| member.remote.client.get::<Prediction>().tick());
        let (mut watch, mut tick, began) = (Watch::default(), 0, Instant::now());
        while tick < self.ticks
            && (members.is_empty() || members.iter().any(|member| member.status() == Status::Playing))
        {
            tick = next_frame(members, began).min(self.ticks);
            for (number, Member { remote: Remote { client, .. }, .. }) in members.iter().enumerate() {
                watch.check_client(tick, number, client);
                if let Some(hunter) = client.get::<Prediction>().hunter() {
                    watch.check_hunter(tick, number, hunter, &client.get::<Session>().rules);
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
        Summary {
            events,
            violations: watch.violations(),
            ..Summary::of_clients(first_tick, tick, self.players, &clients)
        }
    }
}

/// Waits for the next whole tick since `began`, runs a frame of each client, and returns that tick.
fn next_frame(members: &mut [Member], began: Instant) -> u32 {
    let tick = began.elapsed().div_duration_f64(TICK) as u32 + 1;
    thread::sleep((TICK * tick).saturating_sub(began.elapsed()));
    members.iter_mut().for_each(Member::frame);
    tick
}
