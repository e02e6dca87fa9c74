//! Runs every drill on one link, many times over one connection, as a player would.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use swoop_net::client::{FrameLog, TimedEvent};
use swoop_server::Config;
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Entry, Hit, Match, MatchMode};
use swoop_shared::hunter::Mode;
use swoop_shared::input::Input;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use super::drills::{Drill, DrillTick, HIT_TICK, TRIAL_TICKS};
use crate::driver::Reflex;
use crate::meter::WRONG;
use crate::probe::WARM_UP_TICKS;
use crate::stage::{NOTICE, Network, Stage};
use crate::stats::milliseconds;

/// One mechanic on one link.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Cell {
    pub trials: u32,
    /// The trials in which the server made the intended move.
    pub succeeded: u32,
    /// The trials in which the client's prediction was over 1 cm off.
    pub corrected: u32,
    /// The furthest that a first prediction lay from the server's position.
    pub worst_error_m: f32,
    /// The mean time from a move or a hit on the player's screen until the server plays it, or from a hit on the
    /// player until its effect begins.
    pub delay_ms: f64,
    /// The worst trial, tick by tick: where the client had the hunter, and where the server did.
    #[serde(skip)]
    pub worst_path: Vec<[Vec3; 2]>,
}

#[derive(Clone, Default)]
struct Trial {
    /// The server's ticks on which the mechanic began, at the client or with a hit, and on which the server made it.
    began: Option<Tick>,
    made: Option<Tick>,
    path: Vec<[Vec3; 2]>,
}

impl Cell {
    fn add(&mut self, Trial { began, made, path }: Trial) {
        let error = path.iter().map(|[predicted, actual]| predicted.distance(*actual)).fold(0.0, f32::max);
        self.trials += 1;
        if let Some(made) = made {
            self.succeeded += 1;
            let delay = milliseconds(made.saturating_sub(began.unwrap_or(made)));
            self.delay_ms += (delay - self.delay_ms) / f64::from(self.succeeded);
        }
        self.corrected += u32::from(error > WRONG);
        if error > self.worst_error_m || self.trials == 1 {
            (self.worst_error_m, self.worst_path) = (error, path);
        }
    }
}

/// A cell for each drill. Without a network it shows what the tuning allows at all.
pub fn column(
    drills: &[Drill],
    rules: &Arc<Rules>,
    network: Option<Network>,
    trials: u32,
    seed: u64,
) -> Result<Vec<Cell>> {
    let warm_up = if network.is_some() { WARM_UP_TICKS } else { 0 };
    let mut stage = Stage::<Reflex>::new(
        Config { seed, ..Config::new(Arc::clone(rules), MatchMode::Practice) },
        drills.len(),
        network,
    )?;
    cast(&mut stage, drills);
    stage.run(warm_up);

    let mut cells = vec![Cell::default(); drills.len()];
    for _ in 0..trials {
        let start = cast(&mut stage, drills);
        (0..drills.len()).for_each(|lane| *stage.driver(lane) = player(drills[lane].clone(), start));
        let trials = play(&mut stage, drills, start..start + TRIAL_TICKS);
        cells.iter_mut().zip(trials).for_each(|(cell, trial)| cell.add(trial));
    }
    Ok(cells)
}

/// Runs until the server has played everyone's inputs of these ticks.
fn play(stage: &mut Stage<Reflex>, drills: &[Drill], ticks: Range<Tick>) -> Vec<Trial> {
    let mut trials = vec![Trial::default(); drills.len()];
    let is_under_way =
        |game: &Match, id: PlayerId| game.player(id).is_some_and(|player| player.played(game.now()) + 1 < ticks.end);
    loop {
        let lanes: Vec<usize> = (0..drills.len()).filter(|lane| is_under_way(stage.game(), stage.ids[*lane])).collect();
        if lanes.is_empty() {
            return trials;
        }
        let now = stage.game().now() + 1;
        for &lane in &lanes {
            if let Some(hit) = drills[lane].hit.filter(|_| now == ticks.start + HIT_TICK) {
                let victim = stage.ids[lane];
                stage.authority_mut().game.deal(Hit { victim, ..hit });
                trials[lane].began = Some(now);
            }
        }
        stage.tick();
        for lane in lanes {
            let (drill, trial, id) = (&drills[lane], &mut trials[lane], stage.ids[lane]);
            if now >= ticks.start && stage.game().events().contains(&(id, drill.goal)) {
                trial.made.get_or_insert(now);
            }
            let Some(peer) = stage.peers().get(lane) else { continue };
            let is_goal =
                |timed: &TimedEvent| timed.player == id && timed.event == drill.goal && timed.tick >= ticks.start;
            if peer.client.get::<FrameLog>().events.iter().any(is_goal) {
                trial.began.get_or_insert(now);
            }
            for compared in peer.drift.compared.iter().filter(|compared| ticks.contains(&compared.tick)) {
                let ends = compared.predicted.map(|predicted| [predicted, compared.actual]);
                trial.path.extend(ends.map(|ends| ends.map(|pos| pos - drill.start(lane).with_y(0.0))));
            }
        }
    }
}

/// Has everyone spawn at the start of its lane, and returns the first tick after that.
fn cast(stage: &mut Stage<Reflex>, drills: &[Drill]) -> Tick {
    for (lane, drill) in drills.iter().enumerate() {
        let (id, entry) =
            (stage.ids[lane], Entry { kit: drill.kit, home: Some(drill.start(lane)), ..Entry::default() });
        stage.authority_mut().game.recast(id, entry, Vec3::X * drill.speed, NOTICE);
    }
    stage.game().now() + Tick::from(NOTICE) + 1
}

fn player(drill: Drill, start: Tick) -> Reflex {
    let mut airborne = 0;
    Reflex::new(move |senses| {
        let Some(tick) = senses.now.checked_sub(start).filter(|tick| *tick < TRIAL_TICKS) else {
            return Input::default();
        };
        airborne += u32::from(senses.hunter.mode != Mode::Ground);
        (drill.play)(&DrillTick { tick, airborne, hunter: senses.hunter, tuning: &senses.rules.tuning })
    })
}
