//! `bench` and `soak`.

use std::env;

use anyhow::Result;
use swoop_lab::bench::Bench;
use swoop_lab::soak::Soak;
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_server::{Config, ServeArgs};

use super::bots::{BotArgs, seconds_as_ticks};
use super::{print, progress, require_none};

#[derive(clap::Args)]
pub struct BenchArgs {
    #[arg(long, help = LINK_HELP, default_value = "cable")]
    link: LinkSpec,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl BenchArgs {
    pub fn run(self) -> Result<()> {
        let server = env::current_exe()?.with_file_name("swoop-server");
        let bench = Bench::run(&server, &self.link, &progress(Bench::STEPS))?;
        print(&bench, self.json)?;
        require_none(&bench.violations)
    }
}

#[derive(clap::Args)]
pub struct SoakArgs {
    /// How long to play, in virtual time
    #[arg(long = "seconds", value_name = "S", default_value = "21600", value_parser = seconds_as_ticks)]
    ticks: u32,
    #[command(flatten)]
    common: BotArgs,
    #[command(flatten)]
    serve: ServeArgs,
}

impl SoakArgs {
    pub fn run(self) -> Result<()> {
        let BotArgs { players, seed, json } = self.common;
        let config = Config { seed, ..self.serve.config()? };
        let soak = Soak::run(config, players, self.ticks, &progress(self.ticks.into()))?;
        print(&soak, json)?;
        require_none(&soak.violations)
    }
}
