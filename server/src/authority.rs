//! The match inside the server: one tick of it for each of lightyear's, with bots in the empty places.

use std::collections::VecDeque;
use std::sync::Arc;

use bevy::prelude::*;
use swoop_bots::{BotRoster, Routes, Surveyor};
use swoop_net::protocol::PackedRules;
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::{Command, Entry, Match, MatchMode, Player};
use swoop_shared::rules::{Rules, RulesText};
use swoop_shared::time::{TICK_HZ, Tick};
use swoop_shared::tuning::Skill;

use crate::{Config, Recording};

/// The longest notice of a change of rules.
const MAX_NOTICE_TICKS: Tick = 2 * TICK_HZ;

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Play;

#[derive(Resource)]
pub struct Authority {
    pub game: Match,
    /// Its rules and mode are the newest announced.
    pub config: Config,
    pub recording: Option<Recording>,
    /// The rules in force, as joining clients are given them.
    pub(crate) rules_text: Arc<RulesText>,
    /// The changes of rules that have been announced: the last to begin, and those that have yet to.
    pub(crate) changes: VecDeque<RuleChange>,
    /// For how many ticks hunters have been waited for, since the monitor last took the count.
    pub(crate) waited_ticks: u64,
    bots: BotRoster,
    surveyor: Option<Surveyor>,
    clients: usize,
}

pub(crate) struct RuleChange {
    pub from: Tick,
    pub packed: PackedRules,
    rules: Arc<Rules>,
    text: Arc<RulesText>,
    new_match: bool,
}

impl Authority {
    pub fn new(config: Config) -> Self {
        let none_yet = || config.surveys_in_background.then(|| Arc::new(Routes::empty()));
        let mut authority = Self {
            game: Match::new(config.rules.clone(), config.mode, config.seed),
            bots: BotRoster::new(config.seed, config.routes.clone().or_else(none_yet)),
            surveyor: config.surveys_in_background.then(Surveyor::default),
            rules_text: Arc::new(config.rules.text()),
            config,
            recording: None,
            changes: VecDeque::new(),
            waited_ticks: 0,
            clients: 0,
        };
        authority.fill_places();
        authority
    }

    /// In `practice`, adds the arena's dummies and grunts.
    pub fn add_npcs(&mut self) {
        let skill = self.skill();
        self.bots.add_npcs(&mut self.game, &skill);
    }

    pub fn tick(&mut self) {
        self.begin_change();
        // Bots that played a round out leave here.
        self.fill_places();
        self.follow_survey();
        self.bots.think(&mut self.game);
        self.game.tick();
        self.waited_ticks += self.game.players().filter(|player| player.behind() > 0).count() as u64;
        if let Some(recording) = &mut self.recording {
            recording.record(&self.game);
        }
    }

    /// The clients that play, and the bots.
    pub fn head_count(&self) -> [usize; 2] {
        [self.clients, self.bots.bot_count()]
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
        let rules = Rules { tuning: rules.tuning.keeping_ids_of(&self.config.rules.tuning), ..rules }.checked()?;
        rules.tuning.find_skill(&self.config.skill)?;
        let text = rules.text();
        let packed = PackedRules::new(&text)?;
        // Time for the announcement to be lost twice, and sent again.
        let lead = self.game.players().map(Player::lead).max().map_or(0, Tick::from);
        let interval = TICK_HZ.div_ceil(self.config.snapshot_hz.into());
        let earliest = self.game.now() + (4 * lead + 8 + 3 * interval).min(MAX_NOTICE_TICKS);
        let from = self.changes.back().map_or(earliest, |last| earliest.max(last.from + 1));
        self.config.rules = Arc::new(rules);
        let (rules, text) = (Arc::clone(&self.config.rules), Arc::new(text));
        self.changes.push_back(RuleChange { from, packed, rules, text, new_match });
        Ok(from)
    }

    /// Ends the match, and starts one in `mode` after the pause.
    pub fn new_match(&mut self, mode: MatchMode) {
        self.config.mode = mode;
        self.game.command(Command::NewMatch(mode));
        self.fill_places();
        self.add_npcs();
    }

    fn begin_change(&mut self) {
        let tick = self.game.now() + 1;
        let Some(index) = self.changes.iter().position(|change| change.from == tick) else { return };
        self.changes.drain(..index);
        let (old, new) = (Arc::clone(self.game.rules()), Arc::clone(&self.changes[0].rules));
        self.rules_text = Arc::clone(&self.changes[0].text);
        self.game.command(Command::ChangeRules(Arc::clone(&new)));

        let (before, after) = (&old.arena.layout, &new.arena.layout);
        if self.surveyor.is_none() {
            self.bots.survey(&new);
        } else if before != after {
            // The old routes may lead off a cliff.
            self.bots.set_routes(Arc::new(Routes::empty()));
        }
        self.bots.set_skill(&self.skill());
        if self.changes[0].new_match {
            self.new_match(self.config.mode);
        } else if (&before.dummy, &before.grunt) != (&after.dummy, &after.grunt) {
            self.add_npcs();
        }
    }

    fn follow_survey(&mut self) {
        if let Some(surveyor) = &mut self.surveyor
            && self.bots.needs_routes()
            && let Some(routes) = surveyor.follow(self.game.rules())
        {
            self.bots.set_routes(routes);
        }
    }

    fn skill(&self) -> Skill {
        self.game.rules().tuning.find_skill(&self.config.skill).expect("rules that lack it are refused").clone()
    }

    fn fill_places(&mut self) {
        let config = &self.config;
        let teams = 2 * usize::from(self.game.rules().tuning.rounds.team_size.get());
        let rounds = config.mode == MatchMode::Rounds;
        let room = config.max_players.saturating_sub(self.clients);
        let places = if rounds { room.min(teams.saturating_sub(self.clients)) } else { room };
        let bots = config.bots.unwrap_or(if rounds { teams } else { 0 }).min(places);
        if bots != self.bots.bot_count() {
            let skill = self.skill();
            self.bots.fill(&mut self.game, bots, room, &skill);
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (|mut authority: ResMut<Authority>| authority.tick()).in_set(Play));
}
