//! Tells clients who is playing, how the match stands and when the rules change: all of it on joining, then the news.

use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use swoop_net::protocol::{Notice, Reliable};
use swoop_shared::game::Board;

use crate::channels::are_awake;
use crate::client::{Informed, Seat};
use crate::play::Game;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, send.before(MessageSystems::Send).run_if(are_awake));
}

fn send(game: Res<Game>, mut told: Local<Board>, mut seats: Query<(&Seat, &mut Informed, &mut MessageSender<Notice>)>) {
    let news = told.follow(game.game.profiles(), game.game.standing());
    for (seat, mut informed, mut sender) in &mut seats {
        if informed.0.is_none() {
            sender.send::<Reliable>(Notice::You(seat.player));
        }
        for bulletin in if informed.0.is_none() { told.bulletins() } else { news.clone() } {
            sender.send::<Reliable>(Notice::Bulletin(bulletin));
        }
        // A newcomer gets the last change too: it may have come between its welcome and its connecting.
        let known = informed.0.get_or_insert(0);
        for change in game.changes.iter().filter(|change| change.from > *known).collect::<Vec<_>>() {
            change.packed.notices(change.from).for_each(|notice| sender.send::<Reliable>(notice));
            *known = change.from;
        }
    }
}
