//! `match`, `swarm` and `league`.

use std::path::PathBuf;

use anyhow::Result;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::league::{self, League};
use swoop_lab::stage::Network;
use swoop_lab::swarm::Swarm;
use swoop_net::join::{Address, Endpoint};
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_server::{Config, ServeArgs};
use swoop_shared::time::TICK_HZ;

use super::{print, progress, require_none, require_winnable, surveyed};

/// A day.
const MAX_SECONDS: f64 = 86_400.0;

/// The flags of every command that plays bots.
#[derive(clap::Args)]
pub struct BotArgs {
    /// How many bots play, each as a client
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = ServeArgs::players(1))]
    pub players: usize,
    /// Seeds the bots, the spawns and the link
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
struct Length {
    /// How long to play, once every client is in sync
    #[arg(long = "seconds", value_name = "S", default_value = "60", value_parser = seconds_as_ticks)]
    ticks: u32,
    #[arg(long, help = format!("{LINK_HELP}. Repeat it, and the players take the links in turn"), default_value = "perfect")]
    link: Vec<LinkSpec>,
}

pub fn seconds_as_ticks(text: &str) -> Result<u32, String> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0 && *seconds <= MAX_SECONDS);
    seconds
        .map(|seconds| (seconds * f64::from(TICK_HZ)).ceil() as u32)
        .ok_or(format!("expected a number above 0, up to {MAX_SECONDS}"))
}

#[derive(clap::Args)]
pub struct BotMatchArgs {
    #[command(flatten)]
    common: BotArgs,
    #[command(flatten)]
    length: Length,
    #[command(flatten)]
    serve: ServeArgs,
    /// Record the match as a replay
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

impl BotMatchArgs {
    pub fn run(self) -> Result<()> {
        let (BotArgs { players, seed, json }, Length { ticks, link }) = (self.common, self.length);
        let bot_match =
            BotMatch::new(surveyed(Config { seed, ..self.serve.config()? }), players, Network::of(link), ticks);
        let summary = BotMatch { record: self.record, ..bot_match }.run(&progress(ticks.into()))?;
        print(&summary, json)?;
        require_none(&summary.violations)
    }
}

#[derive(clap::Args)]
pub struct SwarmArgs {
    /// The server
    #[arg(long, value_name = "HOST:PORT")]
    connect: Address,
    /// The server's password
    #[arg(long, value_name = "P", env = "SWOOP_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    #[command(flatten)]
    common: BotArgs,
    #[command(flatten)]
    length: Length,
    /// The bots' skill: easy, normal, hard, or another [skill] of the server's tuning
    #[arg(long, value_name = "NAME", default_value = "normal")]
    skill: String,
}

impl SwarmArgs {
    pub fn run(self) -> Result<()> {
        let (BotArgs { players, seed, json }, Length { ticks, link }) = (self.common, self.length);
        let summary = Swarm {
            server: Endpoint { address: self.connect, secret: self.password },
            players,
            ticks,
            network: Network { links: link, client_rules: None },
            skill: self.skill,
            seed,
        }
        .run(&progress(ticks.into()), || ())?;
        print(&summary, json)?;
        require_none(&summary.violations)
    }
}

#[derive(clap::Args)]
pub struct LeagueArgs {
    /// How many matches, each with the next seed
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    matches: u64,
    #[command(flatten)]
    common: BotArgs,
    /// Play through the netcode on this link. Repeat it, and the players take the links in turn [default: straight on the simulation]
    #[arg(long)]
    link: Vec<LinkSpec>,
    /// In rounds, the skill of team 1 [default: --skill]
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    #[command(flatten)]
    serve: ServeArgs,
}

impl LeagueArgs {
    pub fn run(self) -> Result<()> {
        let BotArgs { players, seed, json } = self.common;
        let config = Config { seed, ..self.serve.config()? };
        require_winnable(config.mode)?;
        let rival_skill = self.against.map(|name| config.rules.tuning.find_skill(&name).cloned()).transpose()?;
        let bot_match =
            BotMatch { rival_skill, ..BotMatch::to_the_end(surveyed(config), players, Network::of(self.link)) };
        let league = League::of(&league::play(&bot_match, self.matches, &progress(self.matches))?, seed);
        print(&league, json)?;
        require_none(&league.violations)
    }
}
