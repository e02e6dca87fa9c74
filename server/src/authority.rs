//! The match inside the server: one tick of it for each of lightyear's, with bots in the empty places.

use std::sync::Arc;
use swoop_replay::LinkSample;

use bevy::prelude::*;
use swoop_bots::{BotRoster, Routes, Surveyor};
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::{Command, Entry, Match, MatchMode, Player};
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};
use swoop_shared::tuning::Skill;

use crate::changes::Editions;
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
    /// Of each client that plays, as of the coming tick.
    pub links: Vec<LinkSample>,
    pub(crate) editions: Editions,
    /// The number of the last edition that every client has read.
    pub(crate) read_by_all: u64,
    /// For how many ticks hunters have been waited for, since the monitor last took the count.
    pub(crate) waited_ticks: u64,
    bots: BotRoster,
    surveyor: Option<Surveyor>,
    clients: usize,
}

impl Authority {
    pub fn new(config: Config) -> Self {
        let none_yet = || config.surveys_in_background.then(|| Arc::new(Routes::empty()));
        let mut authority = Self {
            game: Match::new(config.rules.clone(), config.mode, config.seed),
            bots: BotRoster::new(config.seed, config.routes.clone().or_else(none_yet)),
            surveyor: config.surveys_in_background.then(Surveyor::default),
            editions: Editions::new(Arc::clone(&config.rules)),
            read_by_all: u64::MAX,
            config,
            recording: None,
            links: Vec::new(),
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
        self.schedule_changes();
        self.begin_change();
        // Bots that played a round out leave here.
        self.fill_places();
        self.follow_survey();
        self.bots.think(&mut self.game);
        self.game.tick();
        self.waited_ticks += self.game.players().filter(|player| player.behind() > 0).count() as u64;
        for link in &mut self.links {
            link.is_waited_for = self.game.player(link.player).is_some_and(|player| player.behind() > 0);
        }
        if let Some(recording) = &mut self.recording {
            recording.record(&self.game, &self.links);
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
    /// A level gets its tick only once the clients have it.
    pub fn change_rules(&mut self, rules: Rules, new_match: bool) -> Result<Option<Tick>, FileError> {
        let old = &self.config.rules;
        // One that is the same is kept, so that comparing them is quick from here on.
        let arena = if rules.arena == old.arena { old.arena.clone() } else { rules.arena };
        let rules = Rules { tuning: rules.tuning.keeping_ids_of(&old.tuning), arena }.checked()?;
        rules.tuning.find_skill(&self.config.skill)?;
        self.config.rules = Arc::new(rules);
        self.editions.add(Arc::clone(&self.config.rules), new_match, self.game.now());
        self.schedule_changes();
        Ok(self.editions.newest().from)
    }

    /// Ends the match, and starts one in `mode` after the pause.
    pub fn new_match(&mut self, mode: MatchMode) {
        self.config.mode = mode;
        self.game.command(Command::NewMatch(mode));
        self.fill_places();
        self.add_npcs();
    }

    fn schedule_changes(&mut self) {
        if self.editions.newest().from.is_none() {
            // Time for the announcement to be lost twice, and sent again.
            let lead = self.game.players().map(Player::lead).max().map_or(0, Tick::from);
            let (now, interval) = (self.game.now(), TICK_HZ.div_ceil(self.config.snapshot_hz.into()));
            self.editions.schedule(now + (4 * lead + 8 + 3 * interval).min(MAX_NOTICE_TICKS), self.read_by_all, now);
        }
    }

    fn begin_change(&mut self) {
        let tick = self.game.now() + 1;
        let edition = self.editions.in_force(tick);
        if edition.from != Some(tick) {
            return;
        }
        let (old, new, new_match) = (Arc::clone(self.game.rules()), Arc::clone(&edition.rules), edition.new_match);
        // A replay keeps each command, and has no need of the same arena again.
        let is_same_arena = old.arena == new.arena;
        self.game.command(if is_same_arena {
            Command::ChangeTuning(new.tuning.to_toml())
        } else {
            Command::ChangeRules(Arc::clone(&new))
        });
        let (before, after) = (&old.arena.layout, &new.arena.layout);
        if self.surveyor.is_none() {
            self.bots.survey(&new);
        } else if !is_same_arena {
            // The old routes may lead off a cliff.
            self.bots.set_routes(Arc::new(Routes::empty()));
        }
        self.bots.set_skill(&self.skill());
        if new_match {
            self.new_match(self.config.mode);
        } else if (&before.dummy, &before.grunt) != (&after.dummy, &after.grunt) {
            self.add_npcs();
        }
    }

    fn follow_survey(&mut self) {
        if let Some(surveyor) = &mut self.surveyor
            && let Some(routes) = surveyor.follow(self.game.rules(), self.bots.needs_routes())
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
