//! The command line.

use std::path::PathBuf;

use bevy::prelude::*;
use swoop_net::join::{Address, Endpoint, Hello, check_name};
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_server::{Config, ServeArgs};
use swoop_shared::file::FileError;
use swoop_shared::game::MatchMode;

use crate::plan::{Destination, Plan};
use crate::settings::Settings;

const EMBEDDED_ONLY: [&str; 6] = ["bots", "mode", "arena", "tuning", "skill", "snapshot_hz"];

/// Play Swoop: against bots on an embedded server, or on a server that you connect to.
#[derive(Resource, Clone, clap::Parser)]
#[command(name = "swoop", version)]
pub struct Args {
    /// The server to join
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with_all = EMBEDDED_ONLY)]
    connect: Option<Address>,
    /// That server's password
    #[arg(long, value_name = "P", env = "SWOOP_PASSWORD", hide_env_values = true)]
    pub password: Option<String>,
    /// That server's admin secret, which lets you edit its tuning
    #[arg(long, value_name = "S", env = "SWOOP_ADMIN_SECRET", hide_env_values = true)]
    admin_secret: Option<String>,
    /// Watch a replay
    #[arg(long, value_name = "FILE", conflicts_with = "connect", conflicts_with_all = EMBEDDED_ONLY)]
    pub replay: Option<PathBuf>,
    /// Open the replay paused at this tick
    #[arg(long, value_name = "TICK", requires = "replay")]
    pub tick: Option<u32>,
    /// The player of the replay to follow
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, requires = "replay")]
    pub follow: Option<String>,
    /// The name that other players see [default: from the settings]
    #[arg(long, value_name = "N", value_parser = check_name)]
    name: Option<String>,
    /// shiv, elluna, kai, rudra, bramble, or another hunter of the tuning [default: from the settings]
    #[arg(long, value_name = "H")]
    hunter: Option<String>,
    /// Watch without playing
    #[arg(long)]
    spectate: bool,
    #[arg(long, help = LINK_HELP, default_value = "perfect")]
    link: LinkSpec,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// How many bots play on the embedded server [default: 7; 0 in practice]
    #[arg(long, value_name = "N", value_parser = ServeArgs::players(0))]
    pub bots: Option<usize>,
    #[command(flatten)]
    pub serve: ServeArgs,
}

impl Args {
    /// What the command line asks to play.
    pub fn plan(&self, settings: &Settings) -> Result<Plan, FileError> {
        let destination = match &self.connect {
            Some(address) => self.server(address.clone()),
            None => self.embedded(None)?,
        };
        if let (Destination::Embedded { config, .. }, Some(hunter)) = (&destination, &self.hunter) {
            config.rules.tuning.with_extra_hunter(hunter)?.find_playable(hunter).map_err(FileError)?;
        }
        let mut plan = self.plan_for(destination, settings, self.spectate);
        plan.hello.hunter = self.hunter.clone();
        Ok(plan)
    }

    pub fn plan_for(&self, destination: Destination, settings: &Settings, spectate: bool) -> Plan {
        let hello = Hello { name: self.name.clone().unwrap_or(settings.name.clone()), hunter: None, spectate };
        Plan { destination, hello, favourite: settings.hunter.clone(), link: self.link.clone() }
    }

    pub fn server(&self, address: Address) -> Destination {
        Destination::Server {
            contact: Endpoint { address, secret: self.password.clone() },
            admin_secret: self.admin_secret.clone(),
        }
    }

    pub fn bot_count(&self) -> usize {
        self.bots.unwrap_or(if self.serve.game.mode == MatchMode::Practice { 0 } else { 7 })
    }

    /// With an address, others can join it there.
    pub fn embedded(&self, bind: Option<Address>) -> Result<Destination, FileError> {
        let config = self.serve.config()?;

        Ok(Destination::Embedded {
            config: Box::new(Config { bots: Some(self.bot_count()), seed: rand::random(), ..config }),
            bind,
        })
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (160..=8192).contains(pixels));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "expected a size such as 1280x720, with each side from 160 to 8192".to_owned())
}
