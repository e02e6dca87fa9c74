//! Who is in the match, how it stands, and how the connection is.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use swoop_shared::event::PlayerId;
use swoop_shared::file::FileError;
use swoop_shared::game::{Profile, Scoreboard};
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

use super::download::Download;
use crate::protocol::{ClientMessage, ServerMessage};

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
    pub scoreboard: Scoreboard,
    pub round_trip: Option<Duration>,
    pub download: Download,
    pub(super) requests: Vec<ClientMessage>,
    /// Whether the server has said who this client is.
    pub(super) admitted: bool,
    /// The recent rules, oldest first. The old ones stay for rollbacks.
    rule_book: Vec<Edition>,
    /// The messages that have come while rules are being read.
    inbox: VecDeque<ServerMessage>,
}

struct Edition {
    rules: Arc<Rules>,
    from: Tick,
    /// The tick that had been predicted when they came.
    heard_at: Tick,
}

impl Session {
    pub(super) fn new(rules: Arc<Rules>) -> Self {
        Self {
            rule_book: vec![Edition { rules: Arc::clone(&rules), from: 0, heard_at: 0 }],
            inbox: VecDeque::new(),
            download: Download::default(),
            admitted: false,
            rules,
            status: Status::Connecting,
            me: None,
            scoreboard: Scoreboard::default(),
            round_trip: None,
            requests: Vec::new(),
        }
    }

    pub fn profile(&self) -> Option<&Profile> {
        self.scoreboard.roster.get(&self.me?)
    }

    /// The newest rules that the server has announced, which may have yet to apply.
    pub fn announced(&self) -> &Arc<Rules> {
        self.rule_book.last().map_or(&self.rules, |edition| &edition.rules)
    }

    pub(super) fn rules_at(&self, tick: Tick) -> &Arc<Rules> {
        &self.rule_book.iter().rfind(|edition| edition.from <= tick).unwrap_or(&self.rule_book[0]).rules
    }

    /// Whether a tick after `agreed` has been predicted without the rules that began on `from`.
    pub(super) fn missed_rules(&self, from: Tick, agreed: Tick) -> bool {
        let edition = self.rule_book.iter().find(|edition| edition.from == from);
        edition.is_none_or(|edition| edition.heard_at >= from && edition.heard_at > agreed)
    }

    /// `predicted` is the tick that the client has reached.
    pub(super) fn take(&mut self, messages: impl Iterator<Item = ServerMessage>, predicted: Tick) {
        self.inbox.extend(messages);
        let mut outcome = self.download.poll();
        while let Some(message) = self.inbox.pop_front_if(|_| outcome.is_ok() && !self.download.is_reading()) {
            outcome = self.take_one(message, predicted);
        }
        if outcome.is_err() {
            self.status = Status::Lost("the server sent rules that cannot be read");
        }
        self.requests.extend(self.download.report());
    }

    fn take_one(&mut self, message: ServerMessage, predicted: Tick) -> Result<(), FileError> {
        match message {
            ServerMessage::You(id) => {
                self.me = id;
                self.admitted = true;
            }
            ServerMessage::ScoreboardUpdate(update) => self.scoreboard.apply(update),
            ServerMessage::RulesSize(size) => self.download.begin(size),
            ServerMessage::RulesPiece(piece) => self.download.add(&piece, &self.announced().arena.clone())?,
            ServerMessage::RulesFrom(from) => {
                let rules =
                    self.download.ready.pop_front().ok_or_else(|| FileError("no rules have come".to_owned()))?;
                self.announce(rules, from, predicted);
            }
            ServerMessage::Kicked => self.status = Status::Lost("an admin removed you from the match"),
        }
        Ok(())
    }

    fn announce(&mut self, rules: Rules, from: Tick, heard_at: Tick) {
        self.rule_book.push(Edition { rules: Arc::new(rules), from, heard_at });
        while self.rule_book.get(1).is_some_and(|second| from.abs_diff(second.from) > RULE_BOOK_TICKS) {
            self.rule_book.remove(0);
        }
    }

    pub fn request(&mut self, request: ClientMessage) {
        self.requests.push(request);
    }
}
