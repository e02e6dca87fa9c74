//! Sends the server one [`InputPacket`] for each frame that has news, and the player's requests.

use bevy::prelude::*;
use lightyear::prelude::{Connected, Link, MessageSender, MessageSystems, SyncSystems, SyncedLocalTimeline};
use swoop_shared::time::Tick;

use super::lead::Lead;
use super::predict::Prediction;
use super::session::Session;
use super::view::View;
use crate::datagram::Datagrams;
use crate::inputs::MAX_INPUTS;
use crate::protocol::{ClientMessage, InputPacket, Reliable};

/// The tick that the last packet named.
#[derive(Resource, Default)]
pub(super) struct LastSent(Tick);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, send.after(SyncSystems::Sync).before(MessageSystems::Send))
        .add_systems(PostUpdate, send_requests.before(MessageSystems::Send));
}

fn send(
    time: Res<Time<Real>>,
    timeline: Option<SyncedLocalTimeline>,
    (view, lead, prediction): (Res<View>, Res<Lead>, Res<Prediction>),
    link: Single<(&mut Link, &mut Datagrams), With<Connected>>,
    mut last: ResMut<LastSent>,
) {
    let played = timeline.map(|timeline| timeline.tick().0).filter(|tick| *tick == prediction.tick());
    // Without inputs to send, the news is a snapshot to acknowledge.
    let newest = played.unwrap_or(view.newest());
    let fresh = newest.abs_diff(std::mem::replace(&mut last.0, newest)) as usize;
    if fresh > 0 {
        let inputs = played.and_then(|_| prediction.claim((fresh - 1 + lead.copies).min(MAX_INPUTS)));
        let (mut link, mut datagrams) = link.into_inner();
        datagrams.send(&mut link, time.elapsed(), newest, &InputPacket { ack: view.ack(), inputs });
    }
}

fn send_requests(mut session: ResMut<Session>, mut sender: Single<&mut MessageSender<ClientMessage>, With<Connected>>) {
    for request in session.requests.drain(..) {
        sender.send::<Reliable>(request);
    }
}
