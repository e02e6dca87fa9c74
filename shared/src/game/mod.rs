//! The authority's tick: every hunter's step, then hits, their consequences and the score.
//!
//! The server, offline traces and bot leagues all call [`Match::tick`].

mod cause;
mod command;
mod downed;
mod hits;
mod interventions;
mod live_change;
mod modes;
mod moves;
mod onset;
mod player;
mod saved;
mod scoreboard;
mod shots;
mod spawn;
mod state;
mod timeline;
mod world;

use std::mem::take;
use std::sync::Arc;

pub use self::cause::Cause;
pub use self::command::Command;
pub use self::interventions::Intervention;
pub use self::onset::MAX_SCHEDULED;
pub use self::player::{Entry, Player, Profile};
pub use self::scoreboard::{Scoreboard, ScoreboardUpdate};
pub use self::shots::Hit;
pub use self::state::{Circle, MatchMode, MatchState, Phase, Winner};
pub use self::timeline::LateStep;
use self::world::World;
use crate::combat::Area;
use crate::event::{Event, PlayerId};
use crate::hunter::Hunter;
use crate::input::Input;
use crate::math::Vec3;
use crate::rules::{Moment, Rules};
use crate::time::Tick;
use crate::tuning::PartId;

/// The most players and bots in a match. Practice enemies take ids beyond these.
pub const MAX_PLAYERS: usize = 128;

pub struct Match {
    world: World,
    /// What the last tick was given and what it brought, and the same so far for the next.
    last: Log,
    next: Log,
}

#[derive(Default)]
struct Log {
    commands: Vec<Command>,
    events: Vec<(PlayerId, Event)>,
}

impl Match {
    pub fn new(rules: Arc<Rules>, mode: MatchMode, seed: u64) -> Self {
        Self::of(World::new(rules, mode, seed))
    }

    /// Plays on from what [`Match::save`] wrote, in this release or an earlier one.
    pub fn resume(saved: &str, rules: Arc<Rules>) -> Result<Self, String> {
        saved::read(saved, rules).map(Self::of)
    }

    /// The match between two ticks, as JSON: all that it takes, besides the rules, to play on to the same bits.
    pub fn save(&self) -> String {
        saved::write(&self.world)
    }

    pub fn tick(&mut self) {
        self.world.tick += 1;
        moves::play_all(&mut self.world);
        // A hunter who has just respawned has its health before anything can hit it.
        self.settle_events();
        downed::tend(&mut self.world);
        hits::resolve(&mut self.world);
        hits::burn_in_hazards(&mut self.world);
        modes::burn_outside_circle(&mut self.world);
        self.settle_events();
        modes::referee(&mut self.world);
        self.settle_events();

        for player in self.world.players.values_mut() {
            player.remember(&self.world.rules.tuning);
            player.interventions.end_tick(self.world.tick);
        }
        self.last = take(&mut self.next);
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.world.rules
    }

    /// The rules and the movers that a player's true state is among: those of the last input played.
    pub fn moment_of<'a>(&'a self, player: &'a Player) -> Moment<'a> {
        let played = player.played(self.now());
        player.timeline.rules_at(played + 1, self.rules()).at(played)
    }

    /// The number of the last tick played.
    pub fn now(&self) -> Tick {
        self.world.tick
    }

    pub fn state(&self) -> &MatchState {
        &self.world.state
    }

    /// How many matches have followed the first.
    pub fn number(&self) -> u32 {
        self.world.number
    }

    /// Whether a round is under way that newcomers and the dead sit out.
    pub fn is_round_closed(&self) -> bool {
        modes::is_round_closed(&self.world)
    }

    /// What happened on the last tick, and to whom.
    pub fn events(&self) -> &[(PlayerId, Event)] {
        &self.last.events
    }

    /// For each of the last tick's hits on a victim that was behind cover by then, how far it had gone since it was seen.
    pub fn hits_past_cover(&self) -> &[f32] {
        &self.world.past_cover
    }

    /// The areas that lie in the arena.
    pub fn areas(&self) -> impl Iterator<Item = Area> + Clone {
        self.world.shots.areas(&self.world.rules.tuning)
    }

    /// The commands that came before the last tick.
    pub fn commands(&self) -> &[Command] {
        &self.last.commands
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> + Clone {
        self.world.players.values()
    }

    pub fn profiles(&self) -> impl Iterator<Item = &Profile> + Clone {
        self.players().map(|player| &player.profile)
    }

    pub fn player(&self, id: PlayerId) -> Option<&Player> {
        self.world.players.get(&id)
    }

    /// A hunter to change outside the rules, as an edited scenario does. No replay repeats that.
    pub fn hunter_mut(&mut self, id: PlayerId) -> Option<&mut Hunter> {
        self.world.players.get_mut(&id).map(|player| &mut player.hunter)
    }

    /// The hunter for a newcomer who names none: the one that its team, and then the match, has fewest of.
    pub fn rarest_hunter(&self) -> PartId {
        self.world.rarest_hunter(modes::team_for_newcomer(&self.world))
    }

    /// Sets the input that the next ticks use.
    pub fn set_input(&mut self, id: PlayerId, input: Input) {
        if let Some(player) = self.world.players.get_mut(&id).filter(|player| player.timeline.batch.is_none()) {
            player.input = input;
        }
    }

    /// Has the next tick play these, from the first input that the player has yet to play.
    pub fn give_inputs(&mut self, id: PlayerId, inputs: &[Input]) {
        match inputs {
            [input] if self.player(id).is_some_and(|player| player.behind() == 0) => self.set_input(id, *input),
            _ => self.command(Command::Play(id, inputs.to_vec())),
        }
    }

    /// Notes that the next tick uses a stand-in, because the player's input has not arrived.
    pub fn note_late_input(&mut self, id: PlayerId) {
        if let Some(player) = self.world.players.get_mut(&id) {
            player.interventions.add(Cause::LateInput);
        }
    }

    /// One that does not fit the match, such as a hunter that it lacks, does nothing.
    pub fn command(&mut self, command: Command) {
        self.next.commands.push(command.clone());
        command.apply(&mut self.world);
        self.settle_events();
    }

    /// Adds a player, who spawns as soon as the mode allows.
    pub fn join(&mut self, entry: Entry) -> PlayerId {
        self.command(Command::Join(entry));
        self.world.last_id
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.command(Command::Leave(id));
    }

    /// Changes hunter from the next life on.
    pub fn choose_hunter(&mut self, id: PlayerId, kit: PartId) {
        self.command(Command::ChooseHunter(id, kit));
    }

    /// Makes a player someone else, who spawns with `vel` in `delay` ticks.
    pub fn recast(&mut self, id: PlayerId, entry: Entry, vel: Vec3, delay: u16) {
        self.command(Command::Recast { id, entry, vel, delay });
    }

    /// Has the next tick deal a hit that no attack made.
    pub fn deal(&mut self, hit: Hit) {
        self.command(Command::Deal(hit));
    }

    /// Starts the match's clock and score afresh, in `mode`. The hunters stay as they are.
    pub fn restart(&mut self, mode: MatchMode) {
        self.command(Command::Restart(mode));
    }

    /// Leaves what has happened since the last tick out of the next tick's events and commands.
    pub fn forget_events(&mut self) {
        self.next = Log::default();
    }

    fn of(world: World) -> Self {
        Self { world, last: Log::default(), next: Log::default() }
    }

    /// Drains the queue: each event has its consequences, which may be further events, and goes into the log.
    fn settle_events(&mut self) {
        let world = &mut self.world;
        while let Some((id, mut event)) = world.queue.pop_front() {
            let Some(player) = world.players.get_mut(&id) else { continue };
            match &mut event {
                Event::Respawn => player.start_life(&world.rules.tuning),
                Event::Revive => player.get_up(&world.rules.tuning),
                Event::Death { by } => {
                    *by = by.or(player.blame(world.tick, &world.rules.tuning));
                    player.end_life();
                    modes::score_death(world, id, *by);
                }
                _ => {}
            }
            self.next.events.push((id, event));
        }
    }
}
