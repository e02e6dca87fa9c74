//! Tells clients who is playing, how the match stands and when the rules change: all of it on joining, then the news.

use bevy::prelude::*;
use lightyear::prelude::{MessageSender, MessageSystems};
use swoop_net::HasNews;
use swoop_net::protocol::{Reliable, ServerMessage};
use swoop_shared::game::Scoreboard;

use crate::admission::Admission;
use crate::authority::Authority;
use crate::client::{ClientSlot, Upload};
use crate::snapshots::SendSnapshots;

pub fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        send.after(SendSnapshots).before(MessageSystems::Send).run_if(resource_equals(HasNews(true))),
    );
}

fn send(
    mut authority: ResMut<Authority>,
    admission: Res<Admission>,
    mut told: Local<Scoreboard>,
    mut slots: Query<(&ClientSlot, &mut Upload, &mut MessageSender<ServerMessage>)>,
) {
    let news = told.follow(authority.game.profiles(), authority.game.state(), authority.game.areas());
    for (slot, mut upload, mut sender) in &mut slots {
        upload.send(&authority.editions, |message| sender.send::<Reliable>(message));
        let is_new = !std::mem::replace(&mut upload.is_introduced, true);
        if is_new {
            sender.send::<Reliable>(ServerMessage::You(slot.player));
        }
        for update in if is_new { told.updates() } else { news.clone() } {
            sender.send::<Reliable>(ServerMessage::ScoreboardUpdate(update));
        }
    }
    let (now, uploads) = (authority.game.now(), || slots.iter().map(|(_, upload, _)| upload));
    let needed = uploads().map(|upload| upload.dated).chain(admission.editions(now)).min().unwrap_or(u64::MAX);
    authority.read_by_all = uploads().map(|upload| upload.read).min().unwrap_or(u64::MAX);
    authority.editions.forget(needed, now);
}
