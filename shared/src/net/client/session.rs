//! Who is in the match, how it stands, and how the connection is.

use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use lightyear::prelude::*;

use super::{Prediction, View};
use crate::event::PlayerId;
use crate::game::{Board, Bulletin, Profile};
use crate::net::datagram::Datagrams;
use crate::net::protocol::{Notice, PackedRules, Reliable, Request};
use crate::rules::Rules;
use crate::time::{TICK_HZ, Tick};

/// Longer than from the oldest tick that a rollback reaches to the furthest that rules are announced.
const RULE_BOOK_TICKS: Tick = 4 * TICK_HZ;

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
    /// The server's rules on the tick that is shown, whatever files this client has.
    pub rules: Arc<Rules>,
    pub status: Status,
    /// `None` for a spectator.
    pub me: Option<PlayerId>,
    pub board: Board,
    pub round_trip: Option<Duration>,
    requests: Vec<Request>,
    seated: bool,
    /// The recent rules, each with its first tick. The old ones stay for rollbacks.
    rule_book: Vec<(Tick, Arc<Rules>)>,
}

impl Session {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self {
            rule_book: vec![(0, Arc::clone(&rules))],
            seated: false,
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

    /// The newest rules that the server has announced, which may have yet to apply.
    pub fn announced(&self) -> &Arc<Rules> {
        self.rule_book.last().map_or(&self.rules, |(_, rules)| rules)
    }

    pub(super) fn rules_at(&self, tick: Tick) -> &Arc<Rules> {
        &self.rule_book.iter().rfind(|(from, _)| *from <= tick).unwrap_or(&self.rule_book[0]).1
    }

    fn announce(&mut self, from: Tick, rules: Rules) {
        self.rule_book.push((from, Arc::new(rules)));
        while self.rule_book.get(1).is_some_and(|(second, _)| from.abs_diff(*second) > RULE_BOOK_TICKS) {
            self.rule_book.remove(0);
        }
    }

    /// Whether the hunter that a bulletin names is one that the rules have.
    fn can_show(&self, bulletin: &Bulletin) -> bool {
        !matches!(bulletin, Bulletin::Player(profile) if self.rules.tuning.hunter.get(profile.kit).is_none())
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, (read_notices, follow_connection).chain().after(MessageSystems::Receive))
        .add_systems(RunFixedMainLoop, follow_rules.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(PostUpdate, send_requests.before(MessageSystems::Send));
}

fn read_notices(
    mut session: ResMut<Session>,
    mut pieces: Local<PackedRules>,
    mut receiver: Single<&mut MessageReceiver<Notice>>,
) {
    for notice in receiver.receive() {
        match notice {
            Notice::You(id) => (session.me, session.seated) = (id, true),
            Notice::Bulletin(bulletin) if session.can_show(&bulletin) => session.board.apply(bulletin),
            Notice::Bulletin(_) => {}
            Notice::RulesPiece(piece) => pieces.add_piece(&piece),
            Notice::RulesFrom(from) => {
                let packed = std::mem::take(&mut *pieces);
                match packed.read().filter(|rules| rules.tuning.has_parts_of(&session.rules.tuning)) {
                    Some(rules) => session.announce(from, rules),
                    None => session.status = Status::Lost("the server sent rules that cannot be read"),
                }
            }
            Notice::Kicked => session.status = Status::Lost("an admin removed you from the match"),
        }
    }
}

/// The picture changes on the tick on which one's own hunter does. A spectator's goes with the others.
fn follow_rules(mut session: ResMut<Session>, view: Res<View>, prediction: Res<Prediction>) {
    let shown = if session.me.is_some() { prediction.tick() } else { view.tick() as Tick };
    session.rules = Arc::clone(session.rules_at(shown));
}

fn follow_connection(
    mut session: ResMut<Session>,
    view: Res<View>,
    prediction: Res<Prediction>,
    link: Single<(Has<Connected>, Option<&Disconnected>, &Datagrams)>,
) {
    let (connected, disconnected, datagrams) = *link;
    session.round_trip = datagrams.round_trip.get();
    // Play starts once the server has this client's inputs, so the first press is predicted like any other.
    let playing = view.input_gap().is_some() && prediction.hunter().is_some() && session.profile().is_some();
    let ready = playing || (session.seated && session.me.is_none() && view.newest() > 0);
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
