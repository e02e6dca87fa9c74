//! Sends the server one [`Report`] for each frame that has news.

use bevy::prelude::*;
use lightyear::prelude::{Connected, Link, MessageSystems, SyncSystems, SyncedLocalTimeline};

use super::lead::Copies;
use super::{Prediction, View};
use crate::net::datagram::Datagrams;
use crate::net::inputs::MAX_INPUTS;
use crate::net::protocol::Report;
use crate::time::Tick;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, send.after(SyncSystems::Sync).before(MessageSystems::Send));
}

fn send(
    time: Res<Time<Real>>,
    timeline: Option<SyncedLocalTimeline>,
    (view, copies, prediction): (Res<View>, Res<Copies>, Res<Prediction>),
    link: Single<(&mut Link, &mut Datagrams), With<Connected>>,
    mut reported: Local<Tick>,
) {
    let played = timeline.map(|timeline| timeline.tick().0).filter(|tick| *tick == prediction.tick());
    // Without inputs to send, the news is a frame to acknowledge.
    let newest = played.unwrap_or(view.newest());
    let fresh = newest.abs_diff(std::mem::replace(&mut reported, newest)) as usize;
    if fresh > 0 {
        let inputs = played.and_then(|_| prediction.claim((fresh - 1 + copies.0).min(MAX_INPUTS)));
        let (mut link, mut datagrams) = link.into_inner();
        datagrams.send(&mut link, time.elapsed(), newest, &Report { ack: view.ack(), inputs });
    }
}
