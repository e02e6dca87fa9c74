//! Tells clients who is playing, how the match stands and when the rules change: all of it on joining, then the news.

use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use swoop_net::HasNews;
use swoop_net::protocol::{Reliable, ServerMessage};
use swoop_shared::game::Scoreboard;

use crate::authority::Authority;
use crate::client::{ClientSlot, Informed};
use crate::snapshots::SendSnapshots;

pub fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        send.after(SendSnapshots).before(MessageSystems::Send).run_if(resource_equals(HasNews(true))),
    );
}

fn send(
    authority: Res<Authority>,
    mut told: Local<Scoreboard>,
    mut slots: Query<(&ClientSlot, &mut Informed, &mut MessageSender<ServerMessage>)>,
) {
    let news = told.follow(authority.game.profiles(), authority.game.state(), authority.game.areas());
    for (slot, mut informed, mut sender) in &mut slots {
        if informed.0.is_none() {
            sender.send::<Reliable>(ServerMessage::You(slot.player));
        }
        for update in if informed.0.is_none() { told.updates() } else { news.clone() } {
            sender.send::<Reliable>(ServerMessage::ScoreboardUpdate(update));
        }
        // A newcomer gets the last change too: it may have come between its welcome and its connecting.
        let known = informed.0.get_or_insert(0);
        for change in authority.changes.iter().filter(|change| change.from > *known).collect::<Vec<_>>() {
            change.packed.messages(change.from).for_each(|message| sender.send::<Reliable>(message));
            *known = change.from;
        }
    }
}
