//! Plays a scenario, offline or with each player as a predicting client, and checks it.

use std::sync::Arc;

use anyhow::Result;
use swoop_net::link::LinkSpec;
use swoop_server::Config;
use swoop_shared::file::FileError;
use swoop_shared::game::{Hit, MatchMode};
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use super::file::{Scenario, ScriptedPlayer};
use super::resume::Resume;
use super::script::ScriptDriver;
use super::trace::{Line, Tracer};
use crate::stage::{Network, Stage};

/// Longer than any client predicts ahead. Staging gives this much notice, and an overruled hunter this long to recover.
const NOTICE: u16 = 64;

/// A scenario being played.
pub struct Run<'a> {
    scenario: &'a Scenario,
    pub stage: Stage<ScriptDriver>,
    /// The server's tick that is the scenario's tick 0.
    start: Tick,
    tracer: Tracer,
}

impl<'a> Run<'a> {
    pub fn new(scenario: &'a Scenario, network: Option<Network>, seed: u64) -> Result<Self> {
        let config = Config { seed, ..Config::new(Arc::clone(&scenario.rules), MatchMode::Practice) };
        let network = scenario.network(network);
        if let Some(resume) = scenario.resume.as_ref().filter(|_| network.is_none()) {
            return Self::resume(scenario, resume, config);
        }
        let mut run = Self {
            scenario,
            stage: Stage::new(config, scenario.roles.len(), network)?,
            start: 0,
            tracer: Tracer::default(),
        };
        let notice = if run.stage.rig().is_some() { NOTICE } else { 0 };

        if notice > 0 && !scenario.rules.arena.movers.is_empty() {
            run.hold_movers(3 * Tick::from(notice))?;
        }
        // Those who start at rest are placed early, so that every client already sees them there.
        run.cast(notice, |_, _| true);
        run.stage.run(2 * u32::from(notice));
        run.cast(notice, |velocity, hunter| notice > 0 && (velocity != Vec3::ZERO || hunter.mode != Mode::Ground));
        run.start = run.stage.game().now() + Tick::from(notice) + 1;
        run.hand_out_scripts(false);
        run.stage.run(notice.into());

        if let Some(mode) = scenario.mode {
            run.stage.authority_mut().game.restart(mode);
            run.stage.authority_mut().add_npcs();
        }
        run.stage.authority_mut().game.forget_events();
        run.stage.reset_meters();
        Ok(run)
    }

    fn resume(scenario: &'a Scenario, resume: &Resume, config: Config) -> Result<Self> {
        let mut game = resume.game(&scenario.rules).map_err(FileError)?;
        for (id, role) in resume.ids.iter().zip(&scenario.roles) {
            let stated = (role.entry.home.unwrap_or_default(), role.velocity);
            // Only an edit replaces them: the file does not keep the sign of a zero.
            if let Some(hunter) = game.hunter_mut(*id).filter(|hunter| (hunter.pos, hunter.vel) != stated) {
                (hunter.pos, hunter.vel) = stated;
            }
        }
        let mut run = Self {
            scenario,
            start: game.now() + 1,
            tracer: Tracer::default(),
            stage: Stage::resume(config, game, resume.ids.clone()),
        };
        run.hand_out_scripts(true);
        Ok(run)
    }

    /// Has the movers set off after this many more ticks. The clients take an unknown time to get their arena, so the
    /// first try only shows how long.
    fn hold_movers(&mut self, ticks: Tick) -> Result<()> {
        let mut allowed = 0;
        loop {
            let (began, rules) = (self.stage.game().now(), &self.scenario.rules);
            let arena =
                rules.arena.edited(|layout| layout.epoch = began + allowed + ticks).expect("any epoch is valid");
            self.stage
                .authority_mut()
                .change_rules(Rules { arena: arena.clone(), tuning: rules.tuning.clone() }, false)?;
            while self.stage.game().rules().arena.layout.epoch != arena.layout.epoch {
                self.stage.tick();
            }
            let took = self.stage.game().now() - began;
            if took <= allowed {
                self.stage.run(allowed - took);
                return Ok(());
            }
            allowed = 2 * took;
        }
    }

    fn hand_out_scripts(&mut self, exact: bool) {
        for (number, role) in self.scenario.roles.iter().enumerate() {
            *self.stage.driver(number) = ScriptDriver { script: role.script.clone(), start: self.start, exact };
        }
    }

    /// Plays the next tick, and returns the lines that are complete by now. `None` after the last.
    pub fn next_tick(&mut self) -> Option<Vec<Line>> {
        let tick = self.stage.game().now() + 1 - self.start;
        // The server waits for less than that. In a resumed match it is the file that waits, and may go on.
        if tick >= self.scenario.ticks + if self.tracer.is_empty() { 0 } else { NOTICE.into() } {
            return None;
        }
        for (number, role) in self.scenario.roles.iter().enumerate() {
            let (victim, due) = (self.stage.ids[number], role.damage.partition_point(|(when, _)| *when < tick));
            for (_, hit) in role.damage[due..].iter().take_while(|(when, _)| *when == tick) {
                self.stage.authority_mut().game.deal(Hit { victim, ..*hit });
            }
        }
        let commands =
            self.scenario.resume.iter().filter(|_| self.stage.rig().is_none()).flat_map(|resume| &resume.commands);
        for (_, command) in commands.filter(|(when, _)| *when == tick).collect::<Vec<_>>() {
            self.stage.authority_mut().game.command(command.clone());
        }
        self.stage.tick();
        let (game, peers) = (self.stage.game(), self.stage.peers());
        let traced = (tick < self.scenario.ticks).then_some(tick);
        for (number, id) in self.stage.ids.iter().enumerate() {
            if let Some(player) = game.player(*id) {
                self.tracer.read(traced, number, player, game, peers.get(number).map(|peer| &peer.drift));
            }
        }
        Some(self.tracer.take_finished())
    }

    /// Whether the server has lately changed this player's hunter with no warning, so that its client must be wrong.
    fn was_overruled(&self, number: usize) -> bool {
        let game = self.stage.game();
        let overruled_at = game.player(self.stage.ids[number]).and_then(|player| player.overruled_at);
        overruled_at.is_some_and(|at| at >= self.start && game.now() - at <= Tick::from(NOTICE))
    }

    /// Spawns the players that `wanted` picks, by their role's velocity and their hunter as it first spawns.
    fn cast(&mut self, delay: u16, wanted: impl Fn(Vec3, &Hunter) -> bool) {
        let rules = &self.scenario.rules;
        for (number, role) in self.scenario.roles.iter().enumerate() {
            let id = self.stage.ids[number];
            let fresh =
                Hunter::spawned(role.entry.kit, role.entry.home.unwrap_or_default(), rules.arena.at(0), &rules.tuning);
            let moved = self.stage.game().player(id).is_none_or(|player| player.hunter.pos != fresh.pos);
            if wanted(role.velocity, &fresh) || (delay > 0 && moved) {
                self.stage.authority_mut().game.recast(id, role.entry.clone(), role.velocity, delay);
            }
        }
    }
}

impl Scenario {
    /// Each player has its own link, or else the `common` one, or else a perfect one. `None` if there is no link at all.
    fn network(&self, common: Option<Network>) -> Option<Network> {
        let has_links = self.roles.iter().any(|role| role.link.is_some());
        let common = common.or_else(|| has_links.then(|| LinkSpec::PERFECT.into()))?;
        let link =
            |(player, role): (usize, &ScriptedPlayer)| role.link.as_ref().unwrap_or(common.link_of(player)).clone();
        Some(Network { links: self.roles.iter().enumerate().map(link).collect(), ..common })
    }

    pub fn trace(&self, network: Option<Network>) -> Result<Vec<Line>> {
        let mut run = Run::new(self, network, 0)?;
        Ok(std::iter::from_fn(|| run.next_tick()).flatten().collect())
    }

    /// What is wrong. On a link that loses nothing, that includes any prediction that differs from the server.
    pub fn test(&self, network: Option<Network>) -> Result<Vec<String>> {
        let lossless =
            self.network(network.clone()).is_some_and(|network| network.links.iter().all(|link| link.loss == 0.0));
        let (mut run, mut trace, mut misprediction) = (Run::new(self, network, 0)?, Vec::new(), None);
        while let Some(lines) = run.next_tick() {
            let wrong = lines
                .iter()
                .find(|line| lossless && line.predicted != Some(line.pos) && !run.was_overruled(line.player));
            misprediction = misprediction.or(wrong.map(|Line { player, tick, pos, predicted, .. }| {
                let predicted = predicted.map_or("nothing".to_owned(), |pos| pos.to_string());
                format!("player {player}, tick {tick}: the client predicted {predicted}, but the server has {pos}")
            }));
            trace.extend(lines);
        }

        let mut failures: Vec<String> = self.failures(&trace).chain(misprediction).collect();
        for (index, rules) in self.controls.iter().enumerate() {
            if self.failures(&Self { rules: Arc::clone(rules), ..self.clone() }.trace(None)?).next().is_none() {
                failures.push(format!("the expectations still hold under `fails_with` entry {index}"));
            }
        }
        Ok(failures)
    }

    pub fn failures<'a>(&'a self, trace: &'a [Line]) -> impl Iterator<Item = String> + 'a {
        self.expectations.iter().filter_map(|expectation| expectation.failure(trace))
    }
}
