//! The chase and the ambush: whether someone who only wants to get away does so.

use std::sync::Arc;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;
use swoop_bots::{Bot, Role, Routes};
use swoop_server::Config;
use swoop_shared::game::{Command, Entry, MatchMode};
use swoop_shared::input::Input;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::{PartId, Seconds, Skill, Tuning};

use crate::driver::Reflex;
use crate::stage::{NOTICE, Network, Stage};
use crate::stats::Estimate;

/// In metres.
const APART: std::ops::Range<f32> = 4.0..12.0;
/// Both have seen each other for this long when a trial starts.
const WATCH_TICKS: Tick = TICK_HZ * 2 / 3;
/// A victim has got away once it is out of sight or regains health, and at the latest after this long.
const SAFE_SECONDS: u32 = 20;
/// An ambushed victim stands still for this long after the first hit.
const SURPRISE_SECONDS: u32 = 1;
const LONGEST_KILL_SECONDS: u32 = 120;
/// A time to kill is the mean of this many.
const KILLS: u64 = 8;
const SKILL: &str = "normal";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pursuit {
    /// Of a runner at half health.
    Chase,
    /// Of one at full health who reacts late.
    Ambush,
    /// Of one who never moves, by a bot that never misses.
    Standing,
}

/// The seeds that make about this many trials of all the pairs of hunters.
pub fn seeds_for(trials: u32, tuning: &Tuning) -> u32 {
    trials.div_ceil(tuning.playable().count().pow(2) as u32)
}

/// In seconds from the first hit, on a victim who stands still. `None` if it ever takes over two minutes.
pub fn time_to_kill(tuning: &Tuning, kits: [PartId; 2]) -> Result<Option<f64>> {
    let rules = Arc::new(Rules { tuning: tuning.clone(), arena: level_ground() });
    let mut stage = Stage::<Reflex>::new(Config::new(rules, MatchMode::Practice), 2, None)?;
    let ticks: Option<Tick> = (0..KILLS).map(|seed| Pursuit::Standing.trial(&mut stage, kits, seed)).sum();
    Ok(ticks.map(|ticks| f64::from(ticks) / f64::from(TICK_HZ) / KILLS as f64))
}

impl Pursuit {
    /// The share of victims who are killed. Each hunter attacks each, `seeds` times.
    pub fn kills(self, tuning: &Tuning, network: Option<&Network>, seeds: u32, seed: u64) -> Result<Estimate> {
        let rules = Arc::new(Rules { tuning: tuning.clone(), arena: level_ground() });
        let kits: Vec<PartId> = tuning.playable().collect();
        let play = |attacker: &PartId| {
            let config = Config { seed, ..Config::new(Arc::clone(&rules), MatchMode::Practice) };
            let mut stage = Stage::<Reflex>::new(config, 2, network.cloned())?;
            let mut rng = Pcg32::new(seed, u64::from(*attacker));
            let victims = kits.iter().flat_map(|victim| (0..seeds).map(move |_| *victim));
            Ok(victims.filter(|victim| self.trial(&mut stage, [*attacker, *victim], rng.random()).is_some()).count())
        };
        let killed = kits.par_iter().map(play).sum::<Result<usize>>()?;
        Ok(Estimate::of_share(killed, kits.len().pow(2) * seeds as usize))
    }

    /// The ticks from the first hit to the kill, if there is one.
    fn trial(self, stage: &mut Stage<Reflex>, kits: [PartId; 2], seed: u64) -> Option<Tick> {
        let (mut rng, rules) = (Pcg32::seed_from_u64(seed), Arc::clone(stage.game().rules()));
        let (ids, notice) = ([stage.ids[0], stage.ids[1]], if stage.rig().is_some() { NOTICE } else { 0 });
        let start = stage.game().now() + Tick::from(notice) + WATCH_TICKS;
        let mut skill = rules.tuning.find_skill(SKILL).unwrap_or(&rules.tuning.skill[0]).clone();
        if self == Pursuit::Standing {
            skill = Skill { reaction: Seconds::default(), aim_error: 0.0, lead: 1.0, finesse: 1.0 };
        }
        for (number, x) in [0.0, rng.random_range(APART)].into_iter().enumerate() {
            let entry = Entry { kit: kits[number], home: Some(Vec3::X * x), ..Entry::default() };
            stage.authority_mut().game.recast(ids[number], entry, Vec3::ZERO, notice);
            let role = [Role::Chaser, Role::Runner][number];
            let mut bot = Bot::new(Arc::new(Routes::empty()), skill.clone(), role, rng.random());
            let mut wakes = (role == Role::Chaser || self == Pursuit::Chase).then_some(start);
            *stage.driver(number) = Reflex::new(move |senses| {
                if senses.now > start && senses.health < 1.0 && self != Pursuit::Standing {
                    wakes.get_or_insert(senses.now + SURPRISE_SECONDS * TICK_HZ);
                }
                let input = bot.think(senses);
                if wakes.is_some_and(|tick| senses.now >= tick) { input } else { Input::default() }
            });
        }
        // What the last trial left lying or flying goes.
        stage.authority_mut().game.command(Command::ClearShots);
        stage.run(start - stage.game().now());
        let (mut health, mut first_hit) = (f32::INFINITY, None);
        if self == Pursuit::Chase {
            stage.authority_mut().game.command(Command::Wound(ids[1], rules.tuning.hunter[kits[1]].health / 2.0));
        }
        for tick in 0..if self == Pursuit::Standing { LONGEST_KILL_SECONDS } else { SAFE_SECONDS } * TICK_HZ {
            stage.tick();
            let [Some(attacker), Some(victim)] = ids.map(|id| stage.game().player(id)) else { break };
            first_hit = first_hit.or((victim.vitals.health < rules.tuning.hunter[kits[1]].health).then_some(tick));
            if !victim.is_standing() {
                return Some(tick - first_hit.unwrap_or(tick));
            }
            let regains = victim.vitals.health > std::mem::replace(&mut health, victim.vitals.health);
            if regains || attacker.hunter.pos.distance(victim.hunter.pos) > rules.tuning.bots.sight {
                break;
            }
        }
        None
    }
}
