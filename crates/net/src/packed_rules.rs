//! The rules as they are sent: on joining, and in pieces on a live change.

use std::io::Read;

use serde::{Deserialize, Serialize};
use swoop_shared::arena::Arena;
use swoop_shared::file::FileError;
use swoop_shared::rules::{Rules, RulesText};

/// The longest message that holds the rules, packed or not.
pub const MAX_RULES_BYTES: u32 = 64 << 20;
/// Each piece fits a packet, so a client never has to hold the fragments of a reliable message.
const PIECE_BYTES: usize = 1000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct PackedRules(Vec<u8>);

impl PackedRules {
    pub fn new(text: &RulesText) -> Self {
        let bytes = postcard::to_stdvec(text).expect("text is plain data");
        // The fastest level, since a live change packs between two ticks.
        Self(zstd::bulk::compress(&bytes, 1).expect("compressing into memory does not fail"))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn pieces(&self) -> std::slice::Chunks<'_, u8> {
        self.0.chunks(PIECE_BYTES)
    }

    /// What goes past the limit is left out, so that the rules fail to read.
    pub fn add_piece(&mut self, piece: &[u8]) {
        self.0.extend(piece.iter().take(MAX_RULES_BYTES as usize - self.0.len()));
    }

    /// `old` is the arena of the rules before.
    pub fn read(&self, old: &Arena) -> Result<Rules, FileError> {
        let mut bytes = Vec::new();
        let unpacked = zstd::Decoder::with_buffer(&self.0[..])
            .and_then(|from| from.take(MAX_RULES_BYTES.into()).read_to_end(&mut bytes));
        let text = unpacked.ok().and_then(|_| postcard::from_bytes::<RulesText>(&bytes).ok());
        text.ok_or_else(|| FileError("the rules are damaged".to_owned()))?.read_after(old)
    }
}
