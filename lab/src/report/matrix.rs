//! Runs every drill on one link, many times over one connection, as a player would.

use std::sync::Arc;

use anyhow::Result;
use serde::Serialize;
use swoop_server::Config;
use swoop_shared::game::{Entry, Hit, MatchMode};
use swoop_shared::hunter::Mode;
use swoop_shared::input::Input;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use super::drills::{Drill, DrillTick, HIT_TICK, TRIAL_TICKS};
use crate::driver::Reflex;
use crate::meter::WRONG;
use crate::probe::WARM_UP_TICKS;
use crate::stage::{Network, Stage};

/// Longer than any client predicts ahead, so that each trial's start is predicted.
const NOTICE: u16 = 56;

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
    /// The worst trial, tick by tick: where the client had the hunter, and where the server did.
    #[serde(skip)]
    pub worst_path: Vec<[Vec3; 2]>,
}

impl Cell {
    fn add(&mut self, succeeded: bool, path: Vec<[Vec3; 2]>) {
        let error = path.iter().map(|[predicted, actual]| predicted.distance(*actual)).fold(0.0, f32::max);
        self.trials += 1;
        self.succeeded += u32::from(succeeded);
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
        stage.run(NOTICE.into());
        let mut results = vec![(false, Vec::new()); drills.len()];
        for tick in 0..TRIAL_TICKS {
            for (lane, hit) in drills
                .iter()
                .enumerate()
                .filter_map(|(lane, drill)| Some((lane, drill.hit.filter(|_| tick == HIT_TICK)?)))
            {
                let victim = stage.ids[lane];
                stage.authority_mut().game.deal(Hit { victim, ..hit });
            }
            stage.tick();
            for (lane, (succeeded, path)) in results.iter_mut().enumerate() {
                let (game, id) = (stage.game(), stage.ids[lane]);
                *succeeded |= game.events().contains(&(id, drills[lane].goal));
                let predicted = stage.peers().get(lane).and_then(|peer| peer.drift.predicted);
                path.extend(predicted.zip(game.player(id)).map(|(predicted, player)| {
                    [predicted, player.hunter.pos].map(|pos| pos - drills[lane].start(lane).with_y(0.0))
                }));
            }
        }
        cells.iter_mut().zip(results).for_each(|(cell, (succeeded, path))| cell.add(succeeded, path));
    }
    Ok(cells)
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
