//! Tells clients who is playing and how the match stands: all of it on joining, then each change.

use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use swoop_shared::game::Board;
use swoop_shared::net::protocol::{Notice, Reliable};

use crate::admission::Seat;
use crate::play::Game;

/// Whether a client has had the whole picture.
#[derive(Component, Default)]
pub struct Informed(bool);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, send.before(MessageSystems::Send));
}

fn send(game: Res<Game>, mut told: Local<Board>, mut seats: Query<(&Seat, &mut Informed, &mut MessageSender<Notice>)>) {
    let changes = told.follow(game.game.profiles(), game.game.standing());
    for (seat, mut informed, mut sender) in &mut seats {
        let newcomer = !std::mem::replace(&mut informed.0, true);
        if newcomer {
            sender.send::<Reliable>(Notice::You(seat.player));
        }
        for bulletin in if newcomer { told.bulletins() } else { changes.clone() } {
            sender.send::<Reliable>(Notice::Bulletin(bulletin));
        }
    }
}
