//! The latency report: what each mechanic does on each link. Every figure comes from running the shipped netcode.

mod drills;
mod figures;
mod findings;
mod matrix;
mod page;

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use swoop_net::link::{LinkSpec, PRESETS};
use swoop_server::Config;
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::{AttackKind, Policy, Tuning};

use self::drills::Drill;
pub use self::figures::{FightCount, Fights, LinkReport, Mechanic, MechanicKind, Pursuits, Report, SlowOnAndOff};
pub use self::matrix::Cell;
use crate::bot_match::BotMatch;
use crate::league;
use crate::measure::{self, Pursuit, seeds_for};
use crate::probe::{Blow, attack_a_strafer, hit_a_runner};
use crate::stage::Network;
use crate::stats::Estimate;
use crate::summary::Summary;

const PLAYERS: usize = 8;
const MATCH_SECONDS: u32 = 30;
const ATTACK_ROWS: [(&str, AttackKind); 3] = [
    ("Shots landing", AttackKind::Projectile),
    ("Hitscan landing", AttackKind::Hitscan),
    ("Melee landing", AttackKind::Melee),
];

pub struct ReportPlan {
    /// The tuning, and the arena of the bot matches.
    pub rules: Arc<Rules>,
    /// A tuning for the clients that differs from the server's: a planted fault.
    pub client_tuning: Option<Tuning>,
    pub links: Vec<LinkSpec>,
    pub trials: u32,
    pub seed: u64,
}

impl ReportPlan {
    pub fn new(rules: Rules, trials: u32, seed: u64) -> Self {
        let links = PRESETS.map(|(_, spec)| spec).into();
        Self { rules: Arc::new(rules), client_tuning: None, links, trials, seed }
    }

    /// How many times `run` advances its progress bar.
    pub fn steps(&self) -> u64 {
        3 * self.links.len() as u64 + 2
    }

    pub fn run(&self, progress: &ProgressBar) -> Result<Report> {
        let (mechanics, (links, fights)) =
            rayon::join(|| self.mechanics(progress), || rayon::join(|| self.links(progress), || self.fights(progress)));
        let (links, violations): (_, Vec<Vec<String>>) = links?.into_iter().unzip();
        let tuning = self.rules.tuning.clone();
        let report = Report {
            findings: Vec::new(),
            mechanics: mechanics?,
            links,
            fights: fights?,
            pursuits: self.pursuits(None, (self.trials * 50).min(measure::TRIALS))?,
            violations: violations.concat(),
            tuning,
        };
        Ok(Report { findings: findings::write(&report), ..report })
    }

    /// The rows of the matrix.
    pub fn mechanics(&self, progress: &ProgressBar) -> Result<Vec<Mechanic>> {
        let tuning = &self.rules.tuning;
        let drills = drills::all(tuning);
        let rules = Arc::new(Rules { tuning: tuning.clone(), arena: drills::arena(&drills) });
        let client_rules =
            self.client_tuning.clone().map(|tuning| Arc::new(Rules { tuning, arena: rules.arena.clone() }));
        let column = |link: &LinkSpec| {
            matrix::column(
                &drills,
                &rules,
                Some(Network { client_rules: client_rules.clone(), ..link.clone().into() }),
                self.trials,
                self.seed,
            )
        };
        let columns: Vec<Vec<Cell>> =
            self.links.par_iter().with_max_len(1).map(column).inspect(|_| progress.inc(1)).collect::<Result<_>>()?;
        let offline = matrix::column(&drills, &rules, None, 1, self.seed)?;
        let row = |(index, drill): (usize, &Drill)| Mechanic {
            name: drill.name.clone(),
            possible: offline[index].succeeded > 0,
            kind: if drill.hit.is_some() { MechanicKind::Imposed } else { MechanicKind::Move },
            cells: columns.iter().map(|column| column[index].clone()).collect(),
        };
        Ok(drills.iter().enumerate().map(row).chain(self.attacks(progress)?).collect())
    }

    fn attacks(&self, progress: &ProgressBar) -> Result<Vec<Mechanic>> {
        let tuning = &self.rules.tuning;
        let mut rows = Vec::new();
        for (name, kind) in ATTACK_ROWS {
            let uses =
                |kit: &u8| tuning.hunter[*kit].primary.id().is_some_and(|attack| tuning.attack[attack].kind == kind);
            let Some(kit) = tuning.playable().find(uses) else { continue };
            let cell = |link: &LinkSpec| {
                let landings = attack_a_strafer(tuning, kit, link.clone().into(), 2 * self.trials, self.seed)?;
                Ok(Cell {
                    trials: landings.hit_on_screen,
                    succeeded: landings.also_on_server,
                    delay_ms: landings.delay_ms,
                    worst_path: landings.path,
                    ..Cell::default()
                })
            };
            let cells: Vec<Cell> = self.links.par_iter().map(cell).collect::<Result<_>>()?;
            rows.push(Mechanic {
                name: name.to_owned(),
                possible: cells.iter().any(|cell| cell.trials > 0),
                kind: MechanicKind::Attack,
                cells,
            });
        }
        progress.inc(self.links.len() as u64);
        Ok(rows)
    }

    fn links(&self, progress: &ProgressBar) -> Result<Vec<(LinkReport, Vec<String>)>> {
        let bot_match = BotMatch::new(self.config(self.rules.tuning.clone()), PLAYERS, None, MATCH_SECONDS * TICK_HZ);
        let report = |link: &LinkSpec| {
            let name = link.to_string();
            let onsets = |blow: Blow, policy: Policy| {
                let mut tuning = self.rules.tuning.clone();
                tuning.onset.slow = policy;
                tuning.onset.spike = policy;
                hit_a_runner(&tuning, blow, link.clone().into(), self.trials as usize, self.seed)
            };
            let summary =
                BotMatch { network: Some(link.clone().into()), ..bot_match.clone() }.run(&ProgressBar::hidden())?;
            let report = LinkReport {
                name: name.clone(),
                rtt_ms: link.rtt,
                loss_percent: link.loss,
                scheduled: onsets(Blow::MajorSlow, Policy::Scheduled)?,
                immediate: onsets(Blow::MajorSlow, Policy::Immediate)?,
                scheduled_spike: onsets(Blow::Spike, Policy::Scheduled)?,
                immediate_spike: onsets(Blow::Spike, Policy::Immediate)?,
                pursuits: self.pursuits(Some(&link.clone().into()), self.trials)?,
                waiting_share: summary.waiting_share,
                delays: summary.delays,
                lag: summary.server.as_ref().map(|server| server.lag).unwrap_or_default(),
                down_bytes_per_s: summary.down_bytes_per_s,
                up_bytes_per_s: summary.up_bytes_per_s,
                server_tick_us: summary.server.as_ref().map(|server| server.server_tick_us).unwrap_or_default(),
                starved_frames: summary.starved_frames,
                corrections_a_player_a_minute: summary.corrections.count as f64 * 60.0
                    / f64::from(MATCH_SECONDS)
                    / PLAYERS as f64,
            };
            Ok((report, summary.violations.iter().map(|violation| format!("{name}: {violation}")).collect()))
        };
        self.links.par_iter().map(report).inspect(|_| progress.inc(1)).collect()
    }

    fn without_hit_slow(&self) -> Tuning {
        let mut tuning = self.rules.tuning.clone();
        tuning.hit_slow.minor = 0.0;
        tuning.hit_slow.major = 0.0;
        tuning
    }

    fn pursuits(&self, network: Option<&Network>, trials: u32) -> Result<Pursuits> {
        let (on, off) = (&self.rules.tuning, &self.without_hit_slow());
        let both = |drill: Pursuit| -> Result<SlowOnAndOff> {
            let kills = |tuning: &Tuning| drill.kills(tuning, network, seeds_for(trials, tuning), self.seed);
            Ok(SlowOnAndOff { with_hit_slow: kills(on)?, without_hit_slow: kills(off)? })
        };
        Ok(Pursuits { chase: both(Pursuit::Chase)?, ambush: both(Pursuit::Ambush)? })
    }

    fn fights(&self, progress: &ProgressBar) -> Result<Fights> {
        let play = |tuning: Tuning| {
            league::play(
                &BotMatch::to_the_end(self.config(tuning), PLAYERS, None),
                self.trials.max(2).into(),
                &ProgressBar::hidden(),
            )
            .inspect(|_| progress.inc(1))
        };
        let sides = [play(self.rules.tuning.clone())?, play(self.without_hit_slow())?];
        let shares = sides
            .each_ref()
            .map(|matches| matches.iter().map(|summary| summary.outcomes().fights_concluded()).collect::<Vec<f64>>());
        let count = |matches: &[Summary], shares: &[f64]| FightCount {
            kills: matches.iter().map(|summary| summary.outcomes().fights_ended_in_a_kill).sum(),
            escapes: matches.iter().map(|summary| summary.outcomes().fights_ended_in_an_escape).sum(),
            concluded: Estimate::of(shares),
        };
        Ok(Fights {
            with_hit_slow: count(&sides[0], &shares[0]),
            without_hit_slow: count(&sides[1], &shares[1]),
            difference: Estimate::of_differences(&shares[1], &shares[0]),
        })
    }

    fn config(&self, tuning: Tuning) -> Config {
        Config {
            seed: self.seed,
            ..Config::new(Arc::new(Rules { tuning, arena: self.rules.arena.clone() }), MatchMode::Brawl)
        }
    }
}
