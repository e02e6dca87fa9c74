//! New rules on their way in: the pieces that have come, and the reading of them, which for a level takes many frames.

use std::collections::VecDeque;
use std::thread::{self, JoinHandle};

use swoop_shared::arena::Arena;
use swoop_shared::file::FileError;
use swoop_shared::rules::Rules;

use crate::packed_rules::PackedRules;
use crate::protocol::ClientMessage;

/// Rules of up to this many bytes are read within the frame.
const SMALL_BYTES: usize = 16_000;
/// The server is told after every so many pieces, so that it sends more.
const PIECES_A_REPORT: u32 = 8;

#[derive(Default)]
pub struct Download {
    /// Whether a level is read on a thread. In virtual time it is not, so that a match can be repeated.
    pub in_background: bool,
    size: usize,
    packed: PackedRules,
    reading: Option<JoinHandle<Result<Rules, FileError>>>,
    /// Those that have been read, and wait for their tick.
    pub(super) ready: VecDeque<Rules>,
    /// The pieces and the rules so far, and as the server was last told.
    counts: [u32; 2],
    reported: [u32; 2],
}

impl Download {
    /// The share that has come of a level that is on its way.
    pub fn progress(&self) -> Option<f32> {
        (self.size > SMALL_BYTES)
            .then(|| if self.is_reading() { 1.0 } else { self.packed.size() as f32 / self.size as f32 })
    }

    /// No message is taken meanwhile, since the next may depend on these rules.
    pub(super) fn is_reading(&self) -> bool {
        self.reading.is_some()
    }

    pub(super) fn begin(&mut self, size: u32) {
        self.size = size as usize;
        self.packed = PackedRules::default();
    }

    /// `arena` is that of the last rules to have been given a tick.
    pub(super) fn add(&mut self, piece: &[u8], arena: &Arena) -> Result<(), FileError> {
        self.packed.add_piece(piece);
        self.counts[0] = self.counts[0].wrapping_add(1);
        if self.packed.size() < self.size {
            return Ok(());
        }
        let (packed, arena) =
            (std::mem::take(&mut self.packed), self.ready.back().map_or(arena, |last| &last.arena).clone());
        if self.in_background && self.size > SMALL_BYTES {
            self.reading = Some(thread::spawn(move || packed.read(&arena)));
            return Ok(());
        }
        self.finish(packed.read(&arena))
    }

    /// Takes what the thread has read, if it has.
    pub(super) fn poll(&mut self) -> Result<(), FileError> {
        let Some(thread) = self.reading.take_if(|thread| thread.is_finished()) else { return Ok(()) };
        self.finish(thread.join().unwrap_or_else(|_| Err(FileError("reading them failed".to_owned()))))
    }

    /// What the server has yet to be told.
    pub(super) fn report(&mut self) -> Option<ClientMessage> {
        let [pieces, rules] = self.counts;
        let is_due = pieces.wrapping_sub(self.reported[0]) >= PIECES_A_REPORT || rules != self.reported[1];
        is_due.then(|| {
            self.reported = self.counts;
            ClientMessage::Progress { pieces, rules }
        })
    }

    fn finish(&mut self, rules: Result<Rules, FileError>) -> Result<(), FileError> {
        // No server has more changes than this on their way.
        const MAX_READY: usize = 256;
        if self.ready.len() < MAX_READY {
            self.ready.push_back(rules?);
        }
        self.counts[1] = self.counts[1].wrapping_add(1);
        self.size = 0;
        Ok(())
    }
}
