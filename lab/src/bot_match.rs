//! A bot match in virtual time.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow};
use indicatif::ProgressBar;
use swoop_bots::{Bot, Role, Routes};
use swoop_net::client::FrameLog;
use swoop_output::cannot_write;
use swoop_replay::{LinkSample, Recorder};
use swoop_server::Config;
use swoop_shared::event::PlayerId;
use swoop_shared::time::{TICK, TICK_HZ};
use swoop_shared::tuning::Skill;
use xxhash_rust::xxh3::Xxh3;

use crate::by_player::Figures;
use crate::driver::BotDriver;
use crate::invariants::Invariants;
use crate::lag::LagMeter;
use crate::match_stats::MatchStats;
use crate::rig::Peer;
use crate::stage::{Network, Stage};
use crate::summary::{Percentiles, ServerSide, Summary, player_figures};

#[derive(Clone)]
pub struct BotMatch {
    pub config: Config,
    pub players: usize,
    /// Without one, the bots play straight on the simulation.
    pub network: Option<Network>,
    pub ticks: u32,
    /// Whether to stop early, at the first match's end.
    pub until_won: bool,
    /// The skill of team 1, if not the config's.
    pub rival_skill: Option<Skill>,
    /// The file to record a replay in.
    pub record: Option<PathBuf>,
}

impl BotMatch {
    pub fn new(mut config: Config, players: usize, network: Option<Network>, ticks: u32) -> Self {
        config.routes.get_or_insert_with(|| Arc::new(Routes::survey(&config.rules)));
        Self { config, players, network, ticks, until_won: false, rival_skill: None, record: None }
    }

    /// One whole match. One that has no winner after an hour is given up.
    pub fn to_the_end(config: Config, players: usize, network: Option<Network>) -> Self {
        Self { until_won: true, ..Self::new(config, players, network, 3600 * TICK_HZ) }
    }

    pub fn with_seed(&self, seed: u64) -> Self {
        Self { config: Config { seed, ..self.config.clone() }, ..self.clone() }
    }

    pub fn run(&self, progress: &ProgressBar) -> Result<Summary> {
        let mut stage = self.stage()?;
        let mut recording = None;
        if let Some(path) = &self.record {
            let out = swoop_replay::create(path)?;
            recording = Some((Recorder::new(|| Ok(out), stage.game()), path));
        }
        let (mut match_stats, mut invariants, mut hash) = (MatchStats::default(), Invariants::default(), Xxh3::new());
        let (mut frame_times, mut worst_error, mut ticks, began) = (Vec::new(), 0.0_f32, 0, Instant::now());
        let (mut lag, mut figures) = (LagMeter::default(), vec![Figures::default(); self.players]);
        while ticks < self.ticks && (!self.until_won || match_stats.outcomes.winners.is_empty()) {
            stage.tick();
            let game = stage.game();
            match_stats.read(game);
            lag.read(game, &stage.ids);
            if let Some((recorder, path)) = &mut recording {
                recorder.record(game, &self.links(&stage));
                recorder.0.catch_up().map_err(|error| anyhow!(cannot_write(path, &error).0))?;
            }
            for player in game.players() {
                postcard::to_io(&(&player.hunter, &player.vitals), &mut hash)?;
            }
            for (number, player) in
                stage.ids.iter().enumerate().filter_map(|(number, id)| Some((number, game.player(*id)?)))
            {
                invariants.check_hunter(ticks, number, &player.hunter, game.moment_of(player));
                figures[number].count_tick(player.published());
                game.events().iter().for_each(|(subject, event)| figures[number].count(player.id(), *subject, *event));
            }
            for (number, peer) in stage.peers().iter().enumerate() {
                invariants.check_client(ticks, number, &peer.client);
                invariants.check_drift(ticks, number, &peer.drift);
                worst_error = worst_error.max(peer.drift.error);
            }
            frame_times.extend(stage.rig().map(|rig| rig.frame_time.as_secs_f64() * 1e6));
            ticks += 1;
            progress.inc(1);
        }

        if let Some((recorder, path)) = recording {
            recorder.0.finish().map_err(|error| anyhow!(cannot_write(path, &error).0))?;
        }

        let clients: Vec<_> = stage.peers().iter().map(|peer| (&peer.client, &peer.meter)).collect();
        let waiting_share = lag.waiting_share();
        let server = ServerSide {
            state_hash: format!("{:016x}", hash.digest()),
            speedup: (TICK * ticks).div_duration_f64(began.elapsed()),
            server_tick_us: Percentiles::of(&mut frame_times),
            prediction_error_max_m: worst_error,
            lag: lag.costs(),
            outcomes: match_stats.outcomes,
        };
        let summary = Summary::of_clients(stage.game().now() + 1 - ticks, ticks, self.players, &clients);
        let game = stage.game();
        let by_player = figures.into_iter().enumerate().map(|(player, figures)| {
            let kit = game.player(stage.ids[player]).map_or(0, |player| player.profile.kit);
            let link = self.network.as_ref().map(|network| network.link_of(player));
            let meter = stage.peers().get(player).map(|peer| &peer.meter);
            player_figures(player, game.rules().tuning.hunter.name(kit), link, figures, meter)
        });
        let (events, violations) = (match_stats.events, invariants.violations());
        Ok(Summary { events, waiting_share, server: Some(server), violations, ..summary }
            .with_players(by_player.collect()))
    }

    /// The lab has each client at hand, so a correction is recorded on its own tick.
    fn links(&self, stage: &Stage<BotDriver>) -> Vec<LinkSample> {
        let sample = |(number, (peer, id)): (usize, (&Peer, &PlayerId))| LinkSample {
            player: *id,
            name: self.network.as_ref().map(|network| network.link_of(number).to_string()).unwrap_or_default(),
            rtt_ms: (peer.session().round_trip.unwrap_or_default().as_secs_f64() * 1000.0).round() as u16,
            is_waited_for: stage.game().player(*id).is_some_and(|player| player.behind() > 0),
            corrections: peer.client.get::<FrameLog>().correction.is_some().into(),
        };
        stage.peers().iter().zip(&stage.ids).enumerate().map(sample).collect()
    }

    /// Connects everyone, and only then starts the bots and the match's clock.
    pub(crate) fn stage(&self) -> Result<Stage<BotDriver>> {
        let config = &self.config;
        let routes = config.routes.clone().unwrap_or_else(|| Arc::new(Routes::survey(&config.rules)));
        let mut stage = Stage::<BotDriver>::new(config.clone(), self.players, self.network.clone())?;
        for number in 0..self.players {
            let rival = stage.game().player(stage.ids[number]).is_some_and(|player| player.profile.team == Some(1));
            let skill = self.rival_skill.as_ref().filter(|_| rival).unwrap_or(config.skill()?).clone();
            stage.driver(number).0 =
                Some(Bot::new(Arc::clone(&routes), skill, Role::Hunter, config.seed.rotate_left(8) ^ number as u64));
        }
        stage.authority_mut().game.restart(config.mode);
        stage.authority_mut().add_npcs();
        stage.authority_mut().game.forget_events();
        stage.reset_meters();
        Ok(stage)
    }
}
