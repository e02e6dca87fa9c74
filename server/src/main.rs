//! `swoop-server`: the dedicated server.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy::app::App;
use bevy::log::LogPlugin;
use clap::Parser;
use swoop_server::{Config, Host, ServeArgs, exit};
use swoop_shared::game::{MAX_PLAYERS, MatchMode};
use swoop_shared::net::LOG_FILTER;
use swoop_shared::net::join::Address;

/// Swoop's dedicated server.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Where to listen, for both TCP and UDP. Port 0 picks a free one
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:5888")]
    bind: Address,
    /// The most clients and bots together
    #[arg(long, value_name = "N", default_value_t = MAX_PLAYERS, value_parser = ServeArgs::players(1))]
    max_players: usize,
    /// The most bots. They give their places up to clients [default: 0; in rounds, enough to fill the teams]
    #[arg(long, value_name = "N", value_parser = ServeArgs::players(0))]
    bots: Option<usize>,
    /// Record each match as a replay in this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    #[command(flatten)]
    serve: ServeArgs,
}

fn main() -> ExitCode {
    exit::finish(run(Args::parse()))
}

fn run(args: Args) -> anyhow::Result<()> {
    static STOP: AtomicBool = AtomicBool::new(false);
    let config = args.serve.config()?;
    let bots = args.bots.unwrap_or(if config.mode == MatchMode::Rounds { MAX_PLAYERS } else { 0 });
    let config = Config { bots, max_players: args.max_players, record: args.record, seed: rand::random(), ..config };
    let host = Host::bind(&args.bind)?;

    // The plugin installs a logger for the whole process.
    App::new().add_plugins(LogPlugin { filter: LOG_FILTER.to_owned(), ..LogPlugin::default() });
    ctrlc::set_handler(|| STOP.store(true, Ordering::Relaxed))?;
    let address = host.address();
    Ok(host.serve(config, &STOP, || println!("listening on {address}"))?)
}
