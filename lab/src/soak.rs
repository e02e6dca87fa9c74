//! Hours of virtual time, with players joining and leaving on every kind of link.

use std::fmt::{self, Display};
use std::sync::Arc;
use swoop_bots::Role;

use anyhow::Result;
use indicatif::ProgressBar;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use swoop_bots::{Bot, Routes};
use swoop_net::client::Status;
use swoop_net::join::Hello;
use swoop_net::link::PRESETS;
use swoop_server::Config;
use swoop_shared::time::TICK_HZ;

use crate::driver::BotDriver;
use crate::invariants::Invariants;
use crate::process::resident_mb;
use crate::rig::Rig;

/// How often one player leaves and another joins.
const TURNOVER_TICKS: u32 = 30 * TICK_HZ;
const SAMPLES: u32 = 12;

#[derive(Default, Serialize)]
pub struct Soak {
    joins: usize,
    samples: Vec<Reading>,
    pub violations: Vec<String>,
}

#[derive(Serialize)]
struct Reading {
    minutes: f32,
    /// Of the server and its clients together.
    resident_mb: f64,
    server_entities: u32,
}

impl Soak {
    pub fn run(config: Config, players: usize, ticks: u32, progress: &ProgressBar) -> Result<Self> {
        let (routes, skill) = (Arc::new(Routes::survey(&config.rules)), config.skill()?.clone());
        let (mut rng, mut rig) = (Pcg32::seed_from_u64(config.seed), Rig::new(config));
        let (mut soak, mut invariants) = (Self::default(), Invariants::default());
        for tick in 1..=ticks {
            if tick.is_multiple_of(TURNOVER_TICKS) {
                rig.leave(rng.random_range(0..players));
            }
            while rig.peers.len() < players {
                soak.joins += 1;
                let bot = BotDriver(Some(Bot::new(Arc::clone(&routes), skill.clone(), Role::Hunter, rng.random())));
                let hello = Hello { name: format!("Player {}", soak.joins), ..Hello::default() };
                rig.join(hello, bot, PRESETS[soak.joins % PRESETS.len()].1.clone())?;
            }
            rig.tick();
            let game = rig.server.game();
            for peer in &rig.peers {
                let number = peer.address.port().into();
                invariants.check_client(tick, number, &peer.client);
                let playing = peer.id().filter(|_| peer.session().status == Status::Playing);
                if let Some(player) = playing.and_then(|id| game.player(id)) {
                    invariants.check_hunter(tick, number, &player.hunter, game.moment_of(player));
                    invariants.check_drift(tick, number, &peer.drift);
                }
            }
            if tick.is_multiple_of(ticks.div_ceil(SAMPLES)) {
                let (minutes, server_entities) = (tick as f32 / (60 * TICK_HZ) as f32, rig.server.entity_count());
                soak.samples.push(Reading { minutes, resident_mb: resident_mb(std::process::id())?, server_entities });
            }
            progress.inc(1);
        }
        Ok(Self { violations: invariants.violations(), ..soak })
    }
}

impl Display for Soak {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "minutes  memory MB  server's entities")?;
        for Reading { minutes, resident_mb, server_entities } in &self.samples {
            writeln!(out, "{minutes:7.1}  {resident_mb:9.1}  {server_entities:17}")?;
        }
        write!(out, "{} joins, {} violations", self.joins, self.violations.len())
    }
}
