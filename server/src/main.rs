//! `swoop-server`: the dedicated server.

mod signals;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{env, thread};

use anyhow::{Result, ensure};
use swoop_net::join::{AdminCommand, Endpoint};
use swoop_server::settings::{AdminArgs, ServerSettings, Subcommands};
use swoop_server::{Agones, Config, Host, console, exit};
use swoop_shared::file::{FileError, Source};

const DEFAULT_AGONES_PORT: u16 = 9358;

/// A tick makes hundreds of small, short-lived buffers, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    console::start_log();
    exit::finish(ServerSettings::load().map_err(Into::into).and_then(|mut settings| match settings.subcommand.take() {
        Some(Subcommands::Admin { connect, command }) => {
            give(command, &Endpoint { address: connect.unwrap_or(settings.bind), secret: settings.admin_secret })
        }
        None => serve(settings),
    }))
}

fn serve(settings: ServerSettings) -> Result<()> {
    let reused = settings.admin_secret.is_some() && settings.admin_secret == settings.password;
    ensure!(!reused, FileError("the admin secret must differ from the password, which every player has".to_owned()));
    let config = settings.serve.config()?;
    let config = Config {
        bots: settings.bots,
        max_players: settings.max_players,
        record: settings.record,
        seed: rand::random(),
        ..config
    };
    let mut host = Host::bind(&settings.bind)?;
    let generated = host.secrets.password.take().filter(|_| !settings.no_password && settings.password.is_none());
    let invitation =
        invitation(host.address(), generated.as_deref().or(settings.password.as_ref().map(|_| "PASSWORD")));
    (host.secrets.password, host.secrets.admin) = (settings.password.or(generated), settings.admin_secret);

    let stop = signals::stop_flag()?;
    let metrics = settings.metrics.map(|address| host.monitor.publish(&address)).transpose()?;
    let (address, monitor) = (host.address(), Arc::clone(&host.monitor));
    let port = env::var("AGONES_SDK_HTTP_PORT").ok().and_then(|port| port.parse().ok()).unwrap_or(DEFAULT_AGONES_PORT);
    let agones = settings.agones.map(|seconds| Agones { port, linger: Duration::from_secs(seconds.into()) });
    let stopped = Arc::clone(&stop);
    let agones = agones.map(|agones| thread::spawn(move || agones.report(&monitor, &stopped)));

    let served = host.serve(config, &stop, || {
        let metrics =
            metrics.as_ref().map_or(String::new(), |http| format!("\nmetrics at http://{}/metrics", http.address()));
        console::say(&format!("listening on {address}\n{invitation}{metrics}"));
    });
    stop.store(true, Ordering::Relaxed);
    drop(agones.map(thread::JoinHandle::join));
    Ok(served?)
}

/// A password that the operator gave stays out of the output, which may be a log.
fn invitation(address: SocketAddr, password: Option<&str>) -> String {
    let password = password.map_or(String::new(), |password| format!(" --password {password}"));
    if address.ip().is_unspecified() {
        format!(
            "join with: swoop --connect HOST:{}{password}\n(HOST is this machine's address, as players reach it)",
            address.port()
        )
    } else {
        format!("join with: swoop --connect {address}{password}")
    }
}

fn give(command: AdminArgs, server: &Endpoint) -> Result<()> {
    ensure!(
        server.secret.is_some(),
        FileError("give the server's secret with --admin-secret or SWOOP_ADMIN_SECRET".to_owned())
    );
    // Files are checked here first, where an error can name them.
    let command = match command {
        AdminArgs::Players => AdminCommand::Players,
        AdminArgs::Kick { name } => AdminCommand::Kick(name),
        AdminArgs::Mode { mode } => AdminCommand::Mode(mode),
        AdminArgs::Arena { arena } => {
            AdminCommand::Arena(swoop_levels::open_for_match(&arena)?.arena.to_toml().to_owned())
        }
        AdminArgs::Tune { file } => {
            let source = Source::read(&file)?;
            source.table().map(|_| AdminCommand::Tune(source.text().to_owned()))?
        }
    };
    Ok(writeln!(io::stdout(), "{}", server.command(&command)?)?)
}
