//! How far one client has got through the changes of rules.

use bevy::prelude::*;
use swoop_net::protocol::ServerMessage;

use crate::changes::{Editions, SMALL_PIECES};

/// The most pieces that are on their way. A slow link then gets them slowly, and its snapshots still get through.
const WINDOW: u32 = 48;

#[derive(Component)]
pub struct Upload {
    /// Whether it has had the whole scoreboard.
    pub is_introduced: bool,
    /// The numbers of editions: the one that it was welcomed with, the last that it has been sent whole, the last
    /// whose tick it has been told, and the last that it has read.
    welcomed: u64,
    sent: u64,
    pub dated: u64,
    pub read: u64,
    /// The next piece of the edition after `sent`.
    piece: usize,
    /// The pieces that it has been sent, and that it has reported.
    pieces: [u32; 2],
}

impl Upload {
    pub fn new(edition: u64) -> Self {
        Self {
            is_introduced: false,
            welcomed: edition,
            sent: edition,
            dated: edition,
            read: edition,
            piece: 0,
            pieces: [0; 2],
        }
    }

    pub fn note_progress(&mut self, pieces: u32, rules: u32) {
        self.pieces[1] = pieces.min(self.pieces[0]);
        self.read = (self.welcomed + u64::from(rules)).min(self.sent);
    }

    /// One frame's messages.
    pub fn send(&mut self, editions: &Editions, mut send: impl FnMut(ServerMessage)) {
        for _ in 0..SMALL_PIECES {
            let Some(edition) = editions.get(self.sent + 1).filter(|_| self.pieces[0] - self.pieces[1] < WINDOW) else {
                break;
            };
            if self.piece == 0 {
                send(ServerMessage::RulesSize(edition.packed.size() as u32));
            }
            send(ServerMessage::RulesPiece(edition.packed.pieces().nth(self.piece).unwrap_or_default().to_vec()));
            self.pieces[0] += 1;
            self.piece += 1;
            if self.piece == edition.packed.pieces().len() {
                self.sent += 1;
                self.piece = 0;
            }
        }
        while let Some(from) =
            editions.get(self.dated + 1).and_then(|edition| edition.from).filter(|_| self.dated < self.sent)
        {
            send(ServerMessage::RulesFrom(from));
            self.dated += 1;
        }
    }
}
