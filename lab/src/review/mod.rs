//! What happened in a playtest, from its replays' frames. Nothing is simulated again, so a replay of any release will do.

mod death;
mod page;
mod player;

use std::collections::{BTreeMap, HashMap};
use std::fmt::{self, Display};

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;
use swoop_replay::{Frame, Replay};
use swoop_shared::arena::Arena;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::file::FileError;
use swoop_shared::game::Scoreboard;
use swoop_shared::math::Vec3;
use swoop_shared::pose::Pose;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

pub use self::death::Death;
pub use self::player::Player;
use crate::by_player::Groups;

/// Paths are sampled this many ticks apart, in squares of this many metres.
const PATH_TICKS: Tick = 6;
const PATH_GRAIN: f32 = 0.5;
/// This many stretches are unpacked at once, on every core.
const BATCH: usize = 32;

#[derive(Default, Serialize)]
pub struct Review {
    pub findings: Vec<String>,
    pub replays: Vec<String>,
    /// Of all the replays together.
    pub ticks: u64,
    /// One for each name, in order of arrival.
    pub players: Vec<Player>,
    #[serde(flatten)]
    pub groups: Groups,
    pub deaths: Vec<Death>,
    #[serde(skip)]
    grounds: Vec<Ground>,
    #[serde(skip)]
    numbers: HashMap<String, usize>,
}

/// An arena, and how often someone stood in each of its squares.
struct Ground {
    arena: Arena,
    visits: BTreeMap<[i32; 2], u32>,
}

/// One tick of one replay.
struct Moment<'a> {
    replay: &'a Replay,
    tick: Tick,
    rules: &'a Rules,
    frame: &'a Frame,
    /// The poses of the tick before.
    before: &'a [Pose],
    scoreboard: &'a Scoreboard,
    /// Each id's place among the players, and the arena's among the grounds.
    numbers: &'a [Option<usize>; 1 << PlayerId::BITS],
    ground: usize,
}

impl Review {
    /// It moves the progress bar on by one whole replay's `steps`.
    pub fn add(&mut self, replay: &Replay, progress: &ProgressBar, steps: u64) -> Result<(), FileError> {
        let (mut before, mut numbers, start) = (Vec::new(), [None; 1 << PlayerId::BITS], progress.position());
        for stretches in replay.stretches.chunks(BATCH) {
            let unpacked = stretches.par_iter().map(|stretch| replay.frames(stretch)).collect::<Result<Vec<_>, _>>()?;
            for (stretch, frames) in stretches.iter().zip(unpacked) {
                let (rules, mut scoreboard, ground) =
                    (&*stretch.rules, Scoreboard::default(), self.ground_of(&stretch.rules.arena));
                for (tick, mut frame) in stretch.ticks.clone().zip(frames) {
                    if !frame.updates.is_empty() {
                        frame.updates.drain(..).for_each(|update| scoreboard.apply(update));
                        scoreboard
                            .roster
                            .values()
                            .for_each(|profile| numbers[usize::from(profile.id)] = Some(self.number_of(&profile.name)));
                    }
                    self.read(&Moment {
                        replay,
                        tick,
                        rules,
                        frame: &frame,
                        before: &before,
                        scoreboard: &scoreboard,
                        numbers: &numbers,
                        ground,
                    });
                    before = frame.poses;
                }
                progress.set_position(start + steps * u64::from(stretch.ticks.end) / u64::from(replay.ticks()));
            }
        }
        self.replays.push(replay.name.clone());
        Ok(())
    }

    /// Once every replay has been added.
    pub fn finish(mut self) -> Self {
        self.players.iter_mut().for_each(Player::finish);
        self.groups = Groups::of(self.players.iter().map(|player| &player.figures));
        Self { findings: self.find(), ..self }
    }

    fn read(&mut self, now: &Moment) {
        let number = |id: PlayerId| now.numbers[usize::from(id)];
        for pose in &now.frame.poses {
            number(pose.id).into_iter().for_each(|number| self.players[number].count_tick(pose, now.rules));
            if now.tick.is_multiple_of(PATH_TICKS) && pose.stance.is_standing() {
                let square = [pose.pos.x, pose.pos.z].map(|part| (part / PATH_GRAIN).round() as i32);
                *self.grounds[now.ground].visits.entry(square).or_default() += 1;
            }
        }
        for &(subject, event) in &now.frame.events {
            let by = if let Event::Hit { by, .. } | Event::Death { by } = event {
                by.filter(|by| *by != subject)
            } else {
                None
            };
            for (id, number) in [subject].into_iter().chain(by).filter_map(|id| Some((id, number(id)?))) {
                self.players[number].count(id, subject, event, now.rules);
            }
            self.deaths.extend(Death::of(subject, event, now));
        }
        for sample in &now.frame.links {
            number(sample.player)
                .into_iter()
                .for_each(|number| self.players[number].note_link(sample, self.ticks / u64::from(TICK_HZ)));
        }
        self.ticks += 1;
    }

    fn number_of(&mut self, name: &str) -> usize {
        let next = self.players.len();
        let number = *self.numbers.entry(name.to_owned()).or_insert(next);
        self.players.extend((number == next).then(|| Player::new(number, name)));
        number
    }

    fn ground_of(&mut self, arena: &Arena) -> usize {
        let known = self.grounds.iter().position(|ground| ground.arena == *arena).unwrap_or(self.grounds.len());
        self.grounds
            .extend((known == self.grounds.len()).then(|| Ground { arena: arena.clone(), visits: BTreeMap::new() }));
        // The copy that is kept is the newest, which makes the next comparison quick.
        self.grounds[known].arena = arena.clone();
        known
    }
}

impl Ground {
    fn visited(&self) -> impl Iterator<Item = (Vec3, u32)> + Clone {
        self.visits.iter().map(|([x, z], count)| (Vec3::new(*x as f32, 0.0, *z as f32) * PATH_GRAIN, *count))
    }
}

impl Display for Review {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Player { name, figures, .. } in &self.players {
            writeln!(
                out,
                "{:<24} {}: {}",
                name.escape_debug().to_string(),
                figures.hunter.escape_debug(),
                figures.figures
            )?;
        }
        write!(out, "\n{}", self.findings.join("\n"))
    }
}
