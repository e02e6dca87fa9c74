//! The match inside the server: one tick of it for each of lightyear's, with bots in the empty places.

use bevy::prelude::*;
use swoop_shared::bots::Crew;
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Entry, Match, MatchMode};
use swoop_shared::net::protocol::{OwnHunter, OwnTally};

use crate::admission::Seat;
use crate::{Config, Recording};

#[derive(SystemSet, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Play;

#[derive(Resource)]
pub struct Game {
    pub game: Match,
    pub config: Config,
    pub recording: Option<Recording>,
    crew: Crew,
    clients: usize,
}

impl Game {
    pub fn new(config: Config) -> Self {
        let game = Match::new(config.rules.clone(), config.mode, config.seed);
        let mut game =
            Self { game, crew: Crew::new(config.seed, config.routes.clone()), config, recording: None, clients: 0 };
        game.fill_places();
        game
    }

    /// In `practice`, adds the arena's dummies and grunts.
    pub fn add_npcs(&mut self) {
        self.crew.add_npcs(&mut self.game, &self.config.skill);
    }

    pub fn tick(&mut self) {
        self.crew.think(&mut self.game);
        self.game.tick();
        self.recording = self.recording.take().and_then(|recording| recording.record(&self.game));
    }

    pub fn clients(&self) -> usize {
        self.clients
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

    fn fill_places(&mut self) {
        let config = &self.config;
        let teams = 2 * usize::from(config.rules.tuning.rounds.team_size.get());
        let places = if config.mode == MatchMode::Rounds { teams.min(config.max_players) } else { config.max_players };
        self.crew.fill(&mut self.game, config.bots.min(places.saturating_sub(self.clients)), &config.skill);
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, (|mut game: ResMut<Game>| game.tick(), publish_hunters).chain().in_set(Play));
}

fn publish_hunters(game: Res<Game>, seats: Query<&Seat>, mut hunters: Query<(&mut OwnHunter, &mut OwnTally)>) {
    for seat in &seats {
        if let (Some(player), Ok((mut hunter, mut tally))) =
            (game.game.player(seat.player), hunters.get_mut(seat.hunter))
        {
            hunter.set_if_neq(OwnHunter(player.hunter));
            tally.set_if_neq(OwnTally(player.tally));
        }
    }
}
