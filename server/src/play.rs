//! The match inside the server: one tick of it for each of lightyear's, with bots in the empty places.

use std::collections::VecDeque;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use bevy::prelude::*;
use swoop_shared::bots::{Crew, Routes};
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::{Command, Entry, Match, MatchMode, Player};
use swoop_shared::net::protocol::PackedRules;
use swoop_shared::rules::{Rules, RulesText};
use swoop_shared::time::{TICK_HZ, Tick};

use crate::channels::MAX_WAIT_TICKS;
use crate::{Config, Recording};

/// The longest notice of a change of rules.
const MAX_NOTICE_TICKS: Tick = 2 * TICK_HZ;

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Play;

#[derive(Resource)]
pub struct Game {
    pub game: Match,
    /// Its rules and mode are the newest announced.
    pub config: Config,
    pub recording: Option<Recording>,
    /// The newest rules, as joining clients are given them.
    pub(crate) rules_text: Arc<RulesText>,
    /// The changes of rules that have been announced: the last to begin, and those that have yet to.
    pub(crate) changes: VecDeque<Change>,
    crew: Crew,
    /// Whether the bots' routes are not those of the current rules, and no survey of those has begun.
    unsurveyed: bool,
    /// On its own thread, so that it holds up no tick.
    survey: Option<JoinHandle<Routes>>,
    clients: usize,
}

pub(crate) struct Change {
    pub from: Tick,
    pub packed: PackedRules,
    rules: Arc<Rules>,
    new_match: bool,
}

impl Game {
    pub fn new(config: Config) -> Self {
        let mut game = Self {
            game: Match::new(config.rules.clone(), config.mode, config.seed),
            crew: Crew::new(config.seed, config.routes.clone()),
            unsurveyed: config.routes.as_deref().is_some_and(Routes::is_empty),
            rules_text: Arc::new(config.rules.text()),
            config,
            recording: None,
            changes: VecDeque::new(),
            survey: None,
            clients: 0,
        };
        game.fill_places();
        game
    }

    /// In `practice`, adds the arena's dummies and grunts.
    pub fn add_npcs(&mut self) {
        self.crew.add_npcs(&mut self.game, &self.config.skill);
    }

    pub fn tick(&mut self) {
        self.begin_change();
        self.follow_survey();
        self.crew.think(&mut self.game);
        self.game.tick();
        self.recording = self.recording.take().and_then(|recording| recording.record(&self.game));
    }

    /// The clients that play, and the bots.
    pub fn head_count(&self) -> [usize; 2] {
        [self.clients, self.crew.bot_count()]
    }

    /// A bot gives up its place first, so that the newcomer joins the team that it left.
    pub fn join(&mut self, entry: Entry) -> PlayerId {
        self.clients += 1;
        self.fill_places();
        self.game.join(entry)
    }

    pub fn leave(&mut self, id: PlayerId) {
        self.game.leave(id);
        self.clients -= 1;
        self.fill_places();
    }

    /// Announces new rules for a tick that every client will hear of before it predicts it, and returns that tick.
    pub fn change_rules(&mut self, rules: Rules, new_match: bool) -> Result<Tick, FileError> {
        if !rules.tuning.has_parts_of(&self.config.rules.tuning) {
            return Err(FileError(
                "a running match cannot gain or lose a hunter, a dash or an attack; restart the server".to_owned(),
            ));
        }
        let text = rules.text();
        let packed = PackedRules::new(&text)?;
        // Time for the announcement to be lost twice, and sent again.
        let lead = self.game.players().map(Player::lead).max().map_or(0, Tick::from);
        let earliest = self.game.now() + (4 * lead + 2 + 3 * MAX_WAIT_TICKS).min(MAX_NOTICE_TICKS);
        let from = self.changes.back().map_or(earliest, |last| earliest.max(last.from + 1));
        (self.config.rules, self.rules_text) = (Arc::new(rules), Arc::new(text));
        self.changes.push_back(Change { from, packed, rules: Arc::clone(&self.config.rules), new_match });
        Ok(from)
    }

    /// Ends the match, and starts one in `mode` after the pause.
    pub fn new_match(&mut self, mode: MatchMode) {
        self.config.mode = mode;
        self.fill_places();
        self.game.command(Command::NewMatch(mode));
        self.add_npcs();
    }

    fn begin_change(&mut self) {
        let tick = self.game.now() + 1;
        let Some(index) = self.changes.iter().position(|change| change.from == tick) else { return };
        self.changes.drain(..index);
        self.game.command(Command::ChangeRules(Arc::clone(&self.changes[0].rules)));
        if self.changes[0].new_match {
            self.new_match(self.config.mode);
        }
        self.unsurveyed = true;
    }

    fn follow_survey(&mut self) {
        if let Some(Ok(routes)) = self.survey.take_if(|survey| survey.is_finished()).map(JoinHandle::join) {
            self.crew.set_routes(Arc::new(routes));
        }
        if self.unsurveyed && self.survey.is_none() && self.crew.needs_routes() {
            let rules = Arc::clone(self.game.rules());
            (self.unsurveyed, self.survey) = (false, Some(thread::spawn(move || Routes::survey(&rules))));
        }
    }

    fn fill_places(&mut self) {
        let config = &self.config;
        let teams = 2 * usize::from(config.rules.tuning.rounds.team_size.get());
        let rounds = config.mode == MatchMode::Rounds;
        let places = if rounds { teams.min(config.max_players) } else { config.max_players };
        let bots = config.bots.unwrap_or(if rounds { teams } else { 0 });
        self.crew.fill(&mut self.game, bots.min(places.saturating_sub(self.clients)), &config.skill);
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (|mut game: ResMut<Game>| game.tick()).in_set(Play));
}
