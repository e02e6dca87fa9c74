//! Sends the server one [`InputPacket`] for each frame that has news, and the player's requests.

use super::frame_log::FrameLog;
use bevy::prelude::*;
use lightyear::prelude::{Connected, MessageSender, MessageSystems, SyncSystems, SyncedLocalTimeline};
use lightyear_sync::ping::plugin::PingSystems;
use swoop_shared::time::Tick;

use super::predict::Prediction;
use super::session::Session;
use super::view::View;
use crate::HasNews;
use crate::protocol::{ClientMessage, InputPacket, Reliable, Unreliable};
use crate::workarounds::round_trip::RoundTrip;

/// The tick that the last packet named.
#[derive(Resource, Default)]
pub(super) struct LastSent(Tick);

pub(super) fn plugin(app: &mut App) {
    let send = send.after(SyncSystems::Sync).before(PingSystems::Send);
    app.add_systems(First, |mut news: ResMut<HasNews>| news.0 = false)
        .add_systems(PostUpdate, (send, send_requests).before(MessageSystems::Send));
}

fn send(
    time: Res<Time<Real>>,
    timeline: Option<SyncedLocalTimeline>,
    (view, prediction, log): (Res<View>, Res<Prediction>, Res<FrameLog>),
    mut corrections: Local<u8>,
    link: Single<(&mut MessageSender<InputPacket>, &mut RoundTrip), With<Connected>>,
    mut last: ResMut<LastSent>,
    mut news: ResMut<HasNews>,
) {
    *corrections = corrections.wrapping_add(log.correction.is_some().into());
    let played = timeline.map(|timeline| timeline.tick().0).filter(|tick| *tick == prediction.tick());
    // Without inputs to send, the news is a snapshot to acknowledge.
    let newest = played.unwrap_or(view.newest());
    news.0 = std::mem::replace(&mut last.0, newest) != newest;
    if news.0 {
        let inputs = played.and_then(|_| prediction.claim(view.inputs_received().unwrap_or(view.newest())));
        let (mut sender, mut round_trip) = link.into_inner();
        let ping = round_trip.ping(time.elapsed()).map(|ping| (ping, *corrections));
        sender.send::<Unreliable>(InputPacket { ping, ack: view.ack(), inputs });
    }
}

fn send_requests(mut session: ResMut<Session>, mut sender: Single<&mut MessageSender<ClientMessage>, With<Connected>>) {
    for request in session.requests.drain(..) {
        sender.send::<Reliable>(request);
    }
}
