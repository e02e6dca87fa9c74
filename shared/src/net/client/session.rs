//! Who is in the match, how it stands, and how the connection is.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use lightyear::prelude::*;

use super::{Prediction, View};
use crate::event::PlayerId;
use crate::game::{Board, Profile};
use crate::net::clock::RoundTrip;
use crate::net::protocol::{Notice, Reliable, Request};
use crate::rules::Rules;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Connecting,
    /// Connected, and matching its clock to the server's.
    Syncing,
    Playing,
    /// The connection is over, for this reason.
    Lost(&'static str),
}

#[derive(Resource)]
pub struct Session {
    /// The server's, whatever files this client has.
    pub rules: Arc<Rules>,
    pub status: Status,
    pub me: Option<PlayerId>,
    pub board: Board,
    pub round_trip: Option<Duration>,
    requests: Vec<Request>,
}

impl Session {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self {
            rules,
            status: Status::Connecting,
            me: None,
            board: Board::default(),
            round_trip: None,
            requests: Vec::new(),
        }
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.board.roster.get(&self.me?)
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (read_notices, follow_connection).chain().after(MessageSystems::Receive))
        .add_systems(PostUpdate, send_requests.before(MessageSystems::Send));
}

fn read_notices(mut session: ResMut<Session>, mut receiver: Single<&mut MessageReceiver<Notice>>) {
    for notice in receiver.receive() {
        match notice {
            Notice::You(id) => session.me = Some(id),
            Notice::Bulletin(bulletin) => session.board.apply(bulletin),
        }
    }
}

fn follow_connection(
    mut session: ResMut<Session>,
    view: Res<View>,
    prediction: Res<Prediction>,
    link: Single<(Has<Connected>, Option<&Disconnected>, &RoundTrip)>,
) {
    let (connected, disconnected, round_trip) = *link;
    session.round_trip = round_trip.get();
    // Play starts once the server has this client's inputs, so the first press is predicted like any other.
    let ready = view.input_gap().is_some() && prediction.hunter().is_some() && session.profile().is_some();
    session.status = match (session.status, disconnected.map(|disconnected| &disconnected.reason)) {
        (Status::Lost(_), _) => return,
        (Status::Connecting, Some(_)) => {
            Status::Lost("the server answered over TCP but not over UDP; open its port for both")
        }
        (_, Some(DisconnectedReason::TransportError(_))) => Status::Lost("the server stopped answering"),
        (_, Some(_)) => Status::Lost("the server closed the connection"),
        (_, None) if ready => Status::Playing,
        (_, None) if connected => Status::Syncing,
        (status, None) => status,
    };
}

fn send_requests(mut session: ResMut<Session>, mut sender: Single<&mut MessageSender<Request>, With<Connected>>) {
    for request in session.requests.drain(..) {
        sender.send::<Reliable>(request);
    }
}
