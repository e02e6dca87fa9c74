//! The authority's tick: every hunter's step, then hits, their consequences and the score.
//!
//! The server, offline traces and bot leagues all call [`Match::tick`].

mod board;
mod cause;
mod command;
mod downed;
mod hits;
mod player;
mod referee;
mod snapshot;
mod standing;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::board::{Board, Bulletin};
pub use self::cause::{Cause, Tally};
pub use self::command::Command;
pub use self::hits::Hit;
pub use self::player::{Entry, Player, Profile};
pub use self::standing::{Circle, MatchMode, Phase, Standing, Winner};
use crate::combat::Effect;
use crate::event::{Event, Events, PlayerId};
use crate::input::Input;
use crate::movement::step;
use crate::rules::Rules;
use crate::time::Tick;
use crate::tuning::PartId;

/// The most players and bots in a match. Practice enemies take ids beyond these.
pub const MAX_PLAYERS: usize = 128;

/// It serializes as a snapshot: all that [`Match::resume`] needs, besides the rules, to play on to the same bits.
#[derive(Serialize, Deserialize)]
pub struct Match {
    #[serde(skip)]
    rules: Arc<Rules>,
    tick: Tick,
    players: BTreeMap<PlayerId, Player>,
    standing: Standing,
    shots: Vec<hits::Flying>,
    /// The hits that this tick has yet to apply.
    #[serde(skip)]
    hits: Vec<Hit>,
    /// The commands since the last tick, and those that came before it.
    #[serde(skip)]
    commands: [Vec<Command>; 2],
    #[serde(skip)]
    events: Vec<(PlayerId, Event)>,
    /// How many of `events` have had their consequences.
    #[serde(skip)]
    settled: usize,
    /// How many of `events` the last tick reported. Those after them came from joining, between ticks.
    #[serde(skip)]
    reported: usize,
    last_id: PlayerId,
    seed: u64,
}

impl Match {
    pub fn new(rules: Arc<Rules>, mode: MatchMode, seed: u64) -> Self {
        Self {
            rules,
            tick: 0,
            players: BTreeMap::new(),
            standing: Standing::new(mode),
            shots: Vec::new(),
            hits: Vec::new(),
            commands: Default::default(),
            events: Vec::new(),
            settled: 0,
            reported: 0,
            last_id: PlayerId::MAX,
            seed,
        }
    }

    pub fn tick(&mut self) {
        self.tick += 1;
        self.commands = [Vec::new(), std::mem::take(&mut self.commands[0])];
        self.events.drain(..self.reported);
        self.settled -= self.reported;

        self.move_hunters();
        self.tend_downed();
        self.fly_shots();
        self.apply_hits();
        self.burn_outside_circle();
        self.settle_events();
        self.referee();

        for player in self.players.values_mut() {
            player.remember(&self.rules.tuning);
        }
        self.reported = self.events.len();
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The number of the last tick played.
    pub fn now(&self) -> Tick {
        self.tick
    }

    pub fn standing(&self) -> &Standing {
        &self.standing
    }

    /// What happened on the last tick, and to whom.
    pub fn events(&self) -> &[(PlayerId, Event)] {
        &self.events[..self.reported]
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> + Clone {
        self.players.values()
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> + Clone {
        self.players().map(|player| &player.profile)
    }

    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.players.get(&id)
    }

    /// The hunter for a newcomer who names none: the one that its team, and then the match, has fewest of.
    pub fn rarest_hunter(&self) -> PartId {
        let team = self.smaller_team();
        let count = |kit: PartId| {
            let same = self.players().filter(move |player| player.next_kit == kit);
            (same.clone().filter(|player| player.profile.team == team).count(), same.count())
        };
        self.rules.tuning.playable().min_by_key(|kit| count(*kit)).expect("a tuning has a playable hunter")
    }

    /// Leaves what has happened since the last tick out of the next tick's events and commands.
    pub fn forget_events(&mut self) {
        self.settle_events();
        self.reported = self.events.len();
        self.commands[0].clear();
    }

    /// Sets the input that the next ticks use.
    pub fn set_input(&mut self, id: PlayerId, input: Input) {
        if let Some(player) = self.players.get_mut(&id) {
            player.input = input;
        }
    }

    /// Notes that the next tick uses a guess, because the player's input has not arrived.
    pub fn note_late_input(&mut self, id: PlayerId) {
        if let Some(player) = self.players.get_mut(&id) {
            player.tally.add(Cause::LateInput);
        }
    }

    /// Begins an effect on a player, `delay` ticks from now.
    fn impose(&mut self, id: PlayerId, effect: Effect, delay: u16) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let mut events = Events::new();
        if player.hunter.impose(effect, delay, &self.rules.arena, &self.rules.tuning, &mut events) == 0 {
            player.overruled_at = Some(self.tick);
        }
        player.tally.add(Cause::of(effect));
        self.events.extend(events.into_iter().map(|event| (id, event)));
    }

    fn move_hunters(&mut self) {
        let Rules { tuning, arena } = &*self.rules;
        for (id, player) in &mut self.players {
            let mut events = Events::new();
            step(&mut player.hunter, player.input, arena, tuning, &mut events);
            player.vitals.tick(tuning);
            player.note_lead(self.tick);
            for event in events {
                if let Event::Strike(strike) = event {
                    self.shots.push(hits::Flying::new(player, strike, tuning));
                }
                self.events.push((*id, event));
            }
        }
        // A hunter who has just respawned has its health before anything can hit it.
        self.settle_events();
    }

    /// Gives each new event its consequences, which may be further events.
    fn settle_events(&mut self) {
        while let Some(&(id, event)) = self.events.get(self.settled) {
            let index = self.settled;
            self.settled += 1;
            let Some(player) = self.players.get_mut(&id) else { continue };
            match event {
                Event::Respawn => player.start_life(&self.rules.tuning),
                Event::Revive => player.finish_revival(&self.rules.tuning),
                Event::Death { by } => {
                    let by = by.or(player.blame(self.tick, &self.rules.tuning));
                    self.events[index].1 = Event::Death { by };
                    self.score_death(id, by);
                }
                _ => {}
            }
        }
    }
}
