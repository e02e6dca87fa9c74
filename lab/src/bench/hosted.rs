//! The real server's process, over loopback UDP: what it uses, and how long it keeps people waiting.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use swoop_net::client::{Session, Status};
use swoop_net::headless::Remote;
use swoop_net::join::{AdminCommand, Endpoint, Hello};
use swoop_net::link::LinkSpec;
use swoop_net::udp::Connection;
use swoop_server::generate_secret;
use swoop_shared::arena::built_in;
use swoop_shared::time::{TICK, TICK_HZ};

use super::large_arena::tiled_expanse;
use crate::process::{cpu_time, resident_mb};
use crate::swarm::Swarm;

const UDP_TICKS: u32 = 15 * TICK_HZ;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize)]
pub struct ProcessCost {
    pub clients: usize,
    pub start_ms: f64,
    pub cpu_ms_a_tick: f64,
    pub resident_mb: f64,
}

#[derive(Serialize)]
pub struct Wait {
    pub arena: &'static str,
    /// From an admin command to a client that has the arena.
    pub reload_ms: f64,
    /// From asking to join to playing.
    pub join_ms: f64,
}

/// A server's process, which ends when this is dropped.
struct Running(Child);

impl Running {
    /// Returns once it listens, with how to reach it as an admin.
    fn start(program: &Path, arena: &str) -> Result<(Self, Endpoint)> {
        let (mut command, secret) = (Command::new(program), generate_secret());
        command.args(["--bind", "127.0.0.1:0", "--arena", arena]).env_clear().env("SWOOP_ADMIN_SECRET", &secret);
        let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Self(child.with_context(|| format!("cannot start {}", program.display()))?);
        let line = BufReader::new(server.0.stdout.as_mut().context("it is piped")?).lines().next().transpose()?;
        let address = line.and_then(|line| line.strip_prefix("listening on ")?.parse().ok());
        Ok((server, Endpoint { address: address.context("the server did not start")?, secret: Some(secret) }))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

/// The server has no password, and a client that is given one refuses it.
fn as_player(admin: &Endpoint) -> Endpoint {
    Endpoint { address: admin.address.clone(), secret: None }
}

fn ms_since(began: Instant) -> f64 {
    began.elapsed().as_secs_f64() * 1e3
}

pub fn cost(program: &Path, arena: &str, clients: usize, link: &LinkSpec) -> Result<ProcessCost> {
    let began = Instant::now();
    let (server, contact) = Running::start(program, arena)?;
    let (start_ms, id) = (ms_since(began), server.0.id());

    let swarm = Swarm {
        server: as_player(&contact),
        players: clients,
        ticks: UDP_TICKS,
        network: link.clone().into(),
        skill: "normal".to_owned(),
        seed: 0,
    };
    let mut start = (Instant::now(), cpu_time(id));
    swarm.run(&ProgressBar::hidden(), || start = (Instant::now(), cpu_time(id)))?;
    let cpu_ms_a_tick = (cpu_time(id)? - start.1?).as_secs_f64() * 1e3 / start.0.elapsed().div_duration_f64(TICK);
    Ok(ProcessCost { clients, start_ms, cpu_ms_a_tick, resident_mb: resident_mb(id)? })
}

pub fn waits(program: &Path, link: &LinkSpec) -> Result<Vec<Wait>> {
    let (_server, contact) = Running::start(program, "playground")?;
    let join = || {
        let hello = Hello { name: "Bench".to_owned(), ..Hello::default() };
        let mut remote = Remote::new(Connection::open(&as_player(&contact), &hello, link, 0)?);
        play_until(&mut remote, |session| session.status == Status::Playing).map(|()| remote)
    };
    let (mut player, mut waits) = (join()?, Vec::new());
    for (arena, source) in
        [("islands", built_in("islands").context("it is built in")?), ("10x expanse", tiled_expanse(10))]
    {
        let (old, began) = (Arc::clone(player.client.get::<Session>().announced()), Instant::now());
        contact.command(&AdminCommand::Arena(source.text().to_owned()))?;
        play_until(&mut player, |session| !Arc::ptr_eq(session.announced(), &old))?;
        let (reload_ms, began) = (ms_since(began), Instant::now());
        player = join()?;
        waits.push(Wait { arena, reload_ms, join_ms: ms_since(began) });
    }
    Ok(waits)
}

fn play_until(remote: &mut Remote, done: impl Fn(&Session) -> bool) -> Result<()> {
    let began = Instant::now();
    while !done(remote.client.get()) {
        ensure!(began.elapsed() < PATIENCE, "the server kept a client waiting for {PATIENCE:?}");
        thread::sleep(TICK);
        remote.update();
    }
    Ok(())
}
