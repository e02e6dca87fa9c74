//! The command line.

use bevy::math::UVec2;
use swoop_server::{Config, ServeArgs};
use swoop_shared::file::FileError;
use swoop_shared::game::MatchMode;
use swoop_shared::net::join::{Address, Hello, check_name};
use swoop_shared::net::link::{LINK_HELP, LinkSpec};

use crate::live::{Destination, Plan};

/// Play Swoop: against bots on an embedded server, or on a server that you connect to.
#[derive(clap::Parser)]
#[command(name = "swoop", version)]
pub struct Args {
    /// The server to join
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with_all = ["bots", "mode", "arena", "tuning", "skill", "snapshot_hz"])]
    connect: Option<Address>,
    /// The name that other players see
    #[arg(long, value_name = "N", default_value = "Player", value_parser = check_name)]
    name: String,
    /// shiv, elluna, kai, rudra, or another hunter of the tuning
    #[arg(long, value_name = "H")]
    hunter: Option<String>,
    #[arg(long, help = LINK_HELP, default_value = "perfect")]
    link: LinkSpec,
    /// The window's size in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: UVec2,
    /// How many bots play on the embedded server [default: 7; 0 in practice]
    #[arg(long, value_name = "N", value_parser = ServeArgs::players(0))]
    bots: Option<usize>,
    #[command(flatten)]
    serve: ServeArgs,
}

impl Args {
    pub fn plan(&self) -> Result<Plan, FileError> {
        let destination = match &self.connect {
            Some(address) => Destination::Server(address.clone()),
            None => {
                let config = self.serve.config()?;
                self.hunter
                    .iter()
                    .try_for_each(|name| config.rules.tuning.find_playable(name).map(drop))
                    .map_err(FileError)?;
                let bots = self.bots.unwrap_or(if config.mode == MatchMode::Practice { 0 } else { 7 });
                Destination::Embedded(Box::new(Config { bots, seed: rand::random(), ..config }))
            }
        };
        Ok(Plan { destination, hello: Hello { name: self.name.clone(), hunter: self.hunter.clone() }, link: self.link })
    }
}

fn size(text: &str) -> Result<UVec2, String> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (160..=8192).contains(pixels));
    let size = text.split_once(['x', 'X']).and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| "expected a size such as 1280x720, with each side from 160 to 8192".to_owned())
}
