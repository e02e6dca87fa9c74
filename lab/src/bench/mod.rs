//! What Swoop costs: bot matches in virtual time, a rollback, and the real server's process over loopback UDP.

mod hosted;
mod large_arena;

use std::fmt::{self, Display};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use lightyear::prelude::{PredictionManager, PredictionMetrics, RollbackMode};
use serde::Serialize;
use swoop_net::link::LinkSpec;
use swoop_server::Config;
use swoop_shared::game::MatchMode;
use swoop_shared::time::{TICK, TICK_HZ};

pub use self::hosted::waits;
use self::hosted::{ProcessCost, Wait};
pub use self::large_arena::tiled_expanse;
use crate::bot_match::BotMatch;
use crate::stats::{quantile, ratio};
use crate::summary::Percentiles;

/// Players, and snapshots a second.
const MATCHES: [(usize, u8); 6] = [(8, 60), (16, 60), (16, 20), (32, 60), (64, 60), (128, 60)];
const MATCH_TICKS: u32 = 60 * TICK_HZ;
const UDP_CLIENTS: [usize; 3] = [0, 16, 128];
/// A round trip that puts a client 30 ticks ahead of the newest state that it has.
const ROLLBACK_RTT_MS: f64 = 484.0;

#[derive(Serialize)]
pub struct Bench {
    matches: Vec<MatchCost>,
    rollback: RollbackCost,
    processes: Vec<ProcessCost>,
    waits: Vec<Wait>,
    pub violations: Vec<String>,
}

#[derive(Serialize)]
struct MatchCost {
    players: usize,
    snapshot_hz: u8,
    arena: &'static str,
    down_bytes_per_s: f64,
    up_bytes_per_s: f64,
    server_tick_us: Percentiles,
    speedup: f64,
}

#[derive(Serialize)]
struct RollbackCost {
    ticks: f64,
    /// The median of a client's whole frame, with the rollback in it.
    frame_us: f64,
}

fn arena_for(players: usize) -> &'static str {
    if players <= 16 { "islands" } else { "expanse" }
}

fn bot_match(players: usize, snapshot_hz: u8, link: &LinkSpec) -> Result<BotMatch> {
    let config = Config::new(Arc::new(swoop_levels::load_rules(arena_for(players), None)?), MatchMode::Brawl);
    Ok(BotMatch::new(Config { snapshot_hz, ..config }, players, Some(link.clone().into()), MATCH_TICKS))
}

impl Bench {
    pub const STEPS: u64 = (MATCHES.len() + UDP_CLIENTS.len()) as u64;

    /// `server` is the dedicated server's program. One thing runs at a time, so that none slows another.
    pub fn run(server: &Path, link: &LinkSpec, progress: &ProgressBar) -> Result<Self> {
        let mut bench = Self {
            matches: Vec::new(),
            rollback: rollback()?,
            processes: Vec::new(),
            waits: hosted::waits(server, link)?,
            violations: Vec::new(),
        };
        for (players, snapshot_hz) in progress.wrap_iter(MATCHES.into_iter()) {
            let summary = bot_match(players, snapshot_hz, link)?.run(&ProgressBar::hidden())?;
            let server = summary.server.context("a bout has a server")?;
            bench.violations.extend(summary.violations);
            bench.matches.push(MatchCost {
                players,
                snapshot_hz,
                arena: arena_for(players),
                down_bytes_per_s: summary.down_bytes_per_s,
                up_bytes_per_s: summary.up_bytes_per_s,
                server_tick_us: server.server_tick_us,
                speedup: server.speedup,
            });
        }
        for clients in UDP_CLIENTS {
            bench.processes.push(hosted::cost(server, arena_for(clients), clients, link)?);
            progress.inc(1);
        }
        Ok(bench)
    }
}

fn rollback() -> Result<RollbackCost> {
    let mut stage = bot_match(8, 60, &LinkSpec { rtt: ROLLBACK_RTT_MS, ..LinkSpec::PERFECT })?.stage()?;
    let rig = stage.rig_mut().context("the bout has a network")?;
    rig.peers[0].client.get_mut::<PredictionManager>().rollback_policy.state = RollbackMode::Always;
    *rig.peers[0].client.get_mut() = PredictionMetrics::default();
    let frame = |_| {
        rig.wait(TICK);
        let began = Instant::now();
        rig.client_frame(0, TICK);
        let took = began.elapsed().as_secs_f64() * 1e6;
        (1..rig.peers.len()).for_each(|index| rig.client_frame(index, TICK));
        rig.server_frame();
        took
    };
    let frame_us = quantile(&mut (0..MATCH_TICKS).map(frame).collect::<Vec<f64>>(), 0.5);
    let metrics = rig.peers[0].client.get::<PredictionMetrics>();
    Ok(RollbackCost { ticks: ratio(metrics.rollback_ticks.into(), metrics.rollbacks.into()), frame_us })
}

impl Display for Bench {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "players  arena    snapshots  down kB/s  up kB/s  frame p50 ms  p99 ms  times real time")?;
        for cost in &self.matches {
            let MatchCost { players, snapshot_hz, arena, speedup, server_tick_us: Percentiles { p50, p99 }, .. } = cost;
            let [down, up, p50, p99] =
                [cost.down_bytes_per_s, cost.up_bytes_per_s, *p50, *p99].map(|value| value / 1e3);
            writeln!(
                out,
                "{players:7}  {arena}  {snapshot_hz:9}  {down:9.1}  {up:7.1}  {p50:12.2}  {p99:6.2}  {speedup:15.1}"
            )?;
        }
        writeln!(out, "\nUDP clients  start ms  CPU ms a tick  memory MB")?;
        for ProcessCost { clients, start_ms, cpu_ms_a_tick, resident_mb } in &self.processes {
            writeln!(out, "{clients:11}  {start_ms:8.0}  {cpu_ms_a_tick:13.2}  {resident_mb:9.0}")?;
        }
        writeln!(out, "\narena        reload ms  join ms")?;
        for Wait { arena, reload_ms, join_ms } in &self.waits {
            writeln!(out, "{arena:11}  {reload_ms:9.0}  {join_ms:7.0}")?;
        }
        let RollbackCost { ticks, frame_us } = self.rollback;
        write!(out, "\na client's frame with a rollback of {ticks:.0} ticks: {:.2} ms", frame_us / 1e3)
    }
}
