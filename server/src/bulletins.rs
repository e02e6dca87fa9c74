//! Tells clients who is playing and how the match stands: all of it on joining, then each change.

use std::collections::BTreeMap;

use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Match, Profile, Standing};
use swoop_shared::net::protocol::{Bulletin, Reliable};

use crate::admission::Seat;
use crate::play::Game;

/// Whether a client has had the whole picture.
#[derive(Component, Default)]
pub struct Informed(bool);

/// What clients have been told.
#[derive(Default)]
struct Told {
    roster: BTreeMap<PlayerId, Profile>,
    standing: Option<Standing>,
}

impl Told {
    /// The bulletins that bring this up to date.
    fn update(&mut self, game: &Match) -> Vec<Bulletin> {
        let gone = self.roster.extract_if(.., |id, _| game.player(*id).is_none());
        let mut bulletins: Vec<Bulletin> = gone.map(|(id, _)| Bulletin::Left(id)).collect();
        for profile in game.players().map(|player| &player.profile) {
            if self.roster.get(&profile.id) != Some(profile) {
                self.roster.insert(profile.id, profile.clone());
                bulletins.push(Bulletin::Player(profile.clone()));
            }
        }
        if self.standing.replace(*game.standing()) != Some(*game.standing()) {
            bulletins.push(Bulletin::Standing(*game.standing()));
        }
        bulletins
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, send.before(MessageSystems::Send));
}

fn send(
    game: Res<Game>,
    mut told: Local<Told>,
    mut seats: Query<(&Seat, &mut Informed, &mut MessageSender<Bulletin>)>,
) {
    let changes = told.update(&game.game);
    for (seat, mut informed, mut sender) in &mut seats {
        let bulletins = if std::mem::replace(&mut informed.0, true) {
            changes.clone()
        } else {
            [vec![Bulletin::You(seat.player)], Told::default().update(&game.game)].concat()
        };
        bulletins.into_iter().for_each(|bulletin| sender.send::<Reliable>(bulletin));
    }
}
