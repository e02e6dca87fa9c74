//! What `match` and `swarm` print: JSON for scripts, a table for people.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde::Serialize;
use swoop_net::client::{Delays, Session, Status};
use swoop_net::headless::Headless;
use swoop_net::link::LinkSpec;
use swoop_shared::time::{TICK_HZ, Tick};

use crate::by_player::{Figures, Groups, NO_LINK, PlayerFigures};
use crate::lag::LagCosts;
use crate::match_stats::Outcomes;
use crate::meter::Meter;
use crate::stats::{mean, quantile, ratio};

/// The most corrections that a summary lists.
const MAX_LISTED: usize = 1000;

#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    pub ticks: u32,
    pub players: usize,
    pub connected: usize,
    pub events: BTreeMap<&'static str, u64>,
    pub corrections: Corrections,
    pub rtt_ms: f64,
    pub down_bytes_per_s: f64,
    pub up_bytes_per_s: f64,
    pub starved_frames: f64,
    /// The share of hunters' ticks on which the server waited for an input.
    pub waiting_share: f64,
    /// The means over the clients' frames.
    pub delays: Delays,
    pub by_player: Vec<PlayerFigures>,
    #[serde(flatten)]
    pub groups: Groups,
    #[serde(flatten)]
    pub server: Option<ServerSide>,
    pub violations: Vec<String>,
}

/// What only the server knows.
#[derive(Debug, Clone, Serialize)]
pub struct ServerSide {
    pub state_hash: String,
    pub server_tick_us: Percentiles,
    pub speedup: f64,
    /// The furthest that a client's first prediction of a tick lay from the server's position.
    pub prediction_error_max_m: f32,
    #[serde(flatten)]
    pub lag: LagCosts,
    #[serde(flatten)]
    pub outcomes: Outcomes,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Corrections {
    pub count: usize,
    pub p99_m: f64,
    pub max_m: f64,
    pub by_cause: BTreeMap<&'static str, usize>,
    /// The largest, largest first.
    pub list: Vec<Explained>,
}

/// One correction, and where it came from.
#[derive(Debug, Clone, Serialize)]
pub struct Explained {
    pub player: usize,
    /// The first of the server's ticks that differed from the prediction, counted like the match's, and the first field.
    pub tick: i64,
    pub field: &'static str,
    pub cause: &'static str,
    pub metres: f64,
}

impl Percentiles {
    pub fn of(values: &mut [f64]) -> Self {
        Self { p50: quantile(values, 0.5), p99: quantile(values, 0.99) }
    }
}

impl Corrections {
    fn of(first_tick: Tick, clients: &[(&Headless, &Meter)]) -> Self {
        let (mut list, mut by_cause) = (Vec::new(), BTreeMap::new());
        for (player, (_, meter)) in clients.iter().enumerate() {
            for correction in &meter.corrections {
                let (tick, cause) = (i64::from(correction.tick) - i64::from(first_tick), correction.cause.name());
                list.push(Explained {
                    player,
                    tick,
                    field: correction.field,
                    cause,
                    metres: correction.shift.length().into(),
                });
                *by_cause.entry(cause).or_default() += 1;
            }
        }
        let mut sizes: Vec<f64> = list.iter().map(|correction| correction.metres).collect();
        list.sort_by(|a, b| b.metres.total_cmp(&a.metres));
        list.truncate(MAX_LISTED);
        Self { count: sizes.len(), p99_m: quantile(&mut sizes, 0.99), max_m: quantile(&mut sizes, 1.0), by_cause, list }
    }
}

impl Summary {
    /// Nothing, for a swarm.
    pub fn outcomes(&self) -> Outcomes {
        self.server.as_ref().map(|server| server.outcomes.clone()).unwrap_or_default()
    }

    pub fn with_players(self, by_player: Vec<PlayerFigures>) -> Self {
        Self { groups: Groups::of(by_player.iter()), by_player, ..self }
    }

    /// The part that the clients measured, over `ticks` ticks. The caller adds events, players, violations and the server's side.
    pub fn of_clients(first_tick: Tick, ticks: u32, players: usize, clients: &[(&Headless, &Meter)]) -> Self {
        let per_client = |value: &dyn Fn(&Meter) -> f64| mean(clients.iter().map(|(_, meter)| value(meter)));
        let seconds = f64::from(ticks) / f64::from(TICK_HZ);
        Self {
            ticks,
            players,
            connected: clients.iter().filter(|(client, _)| client.get::<Session>().status == Status::Playing).count(),
            events: BTreeMap::new(),
            corrections: Corrections::of(first_tick, clients),
            rtt_ms: per_client(&|meter| ratio(meter.rtt_ms, meter.frames.into())),
            down_bytes_per_s: per_client(&|meter| meter.bytes_down as f64 / seconds),
            up_bytes_per_s: per_client(&|meter| meter.bytes_up as f64 / seconds),
            starved_frames: per_client(&|meter| ratio(meter.starved_frames.into(), meter.frames.into())),
            waiting_share: per_client(&|meter| ratio(meter.waiting_frames.into(), meter.frames.into())),
            delays: clients.iter().fold(Delays::default(), |mean, (_, meter)| {
                mean.combine(meter.delays, |mean, sum| mean + ratio(sum, meter.frames.into()) / clients.len() as f64)
            }),
            by_player: Vec::new(),
            groups: Groups::default(),
            server: None,
            violations: Vec::new(),
        }
    }
}

/// Adds what a player's client has measured, if it has one.
pub fn player_figures(
    player: usize,
    hunter: &str,
    link: Option<&LinkSpec>,
    mut figures: Figures,
    meter: Option<&Meter>,
) -> PlayerFigures {
    if let Some(meter) = meter {
        figures.rtt_ms = ratio(meter.rtt_ms, meter.frames.into());
        figures.corrections = meter.corrections.len() as u64;
    }
    let link = link.map_or_else(|| NO_LINK.to_owned(), LinkSpec::to_string);
    PlayerFigures { player, hunter: hunter.to_owned(), link, figures }
}

/// `jump 12, land 30`, leaving out zeros.
pub fn list_counts<N: Display + Default + PartialEq>(counts: &BTreeMap<impl Display, N>) -> String {
    let items: Vec<String> = counts
        .iter()
        .filter(|(_, count)| **count != N::default())
        .map(|(name, count)| format!("{name} {count}"))
        .collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

impl Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Corrections { count, p99_m, max_m, by_cause, list } = &self.corrections;
        writeln!(out, "played       {} ticks, {} of {} clients connected", self.ticks, self.connected, self.players)?;
        writeln!(out, "round trip   {:.1} ms", self.rtt_ms)?;
        writeln!(
            out,
            "each client  {:.1} kB/s down, {:.1} kB/s up",
            self.down_bytes_per_s / 1e3,
            self.up_bytes_per_s / 1e3
        )?;
        let Delays { lead_ms, interpolation_ms, onset_ms, rewind_ms } = self.delays;
        writeln!(
            out,
            "delays       lead {lead_ms:.0}, interpolation {interpolation_ms:.0}, onset {onset_ms:.0}, rewind {rewind_ms:.0} ms"
        )?;
        writeln!(out, "waiting      {:.2}% of hunters' ticks", self.waiting_share * 100.0)?;
        writeln!(out, "starved      {:.2}% of frames", self.starved_frames * 100.0)?;
        writeln!(
            out,
            "corrections  {count}, p99 {p99_m:.3} m, largest {max_m:.3} m; causes: {}",
            list_counts(by_cause)
        )?;
        for Explained { player, tick, field, cause, metres } in list.iter().take(3) {
            writeln!(
                out,
                "             {metres:.3} m: player {player} from tick {tick}, first in `{field}`, by {cause}"
            )?;
        }
        if let Some(server) = &self.server {
            let Percentiles { p50, p99 } = server.server_tick_us;
            writeln!(
                out,
                "server       p50 {p50:.0} µs, p99 {p99:.0} µs a frame; {:.1} times real time",
                server.speedup
            )?;
            let (share, metres) = (server.lag.hits_behind_cover * 100.0, server.lag.behind_cover_max_m);
            writeln!(out, "behind cover {share:.1}% of hits, by at most {metres:.1} m")?;
            writeln!(out, "state hash   {}", server.state_hash)?;
        }
        for PlayerFigures { player, hunter, link, figures } in &self.by_player {
            writeln!(out, "player {player:<5} {} on {}: {figures}", hunter.escape_debug(), link.escape_debug())?;
        }
        write!(out, "{}", self.groups)?;
        writeln!(out, "events       {}", list_counts(&self.events))?;
        write!(out, "violations   {}", self.violations.len())
    }
}
