//! A player's exact state, which the server sends only while its owner's prediction is wrong.
//!
//! With each input a client sends a [`Guess`] at the state that it will lead to. The server compares that with what
//! it played, so a wrong prediction is put right as soon as if every frame carried the state.

use serde::{Deserialize, Serialize};

use crate::game::Tally;
use crate::hunter::{Hunter, fingerprint};
use crate::time::Tick;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Truth {
    pub hunter: Hunter,
    /// What the server has done to the hunter. It explains the correction.
    pub tally: Tally,
}

/// Sixteen bits of a hash. It covers the tick, so a wrong state that passes by chance is caught on the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guess(#[serde(with = "postcard::fixint::le")] u16);

impl Truth {
    pub fn guess(&self, tick: Tick) -> Guess {
        Guess(fingerprint(&(tick, &self.hunter, &self.tally)) as u16)
    }
}

/// Half of a hunter's bytes are idle timers. Each eight go as a mask, and then only those that are not zero.
impl From<Truth> for Vec<u8> {
    fn from(truth: Truth) -> Self {
        let (mut packed, mut buffer) = (Vec::with_capacity(size_of::<Truth>()), [0; 2 * size_of::<Truth>()]);
        let bytes = postcard::to_slice(&(truth.hunter, truth.tally), &mut buffer);
        for chunk in bytes.expect("a varint is less than twice its number's size").chunks(8) {
            packed.push(chunk.iter().rev().fold(0, |mask, byte| mask << 1 | u8::from(*byte != 0)));
            packed.extend(chunk.iter().filter(|byte| **byte != 0));
        }
        packed
    }
}

impl TryFrom<Vec<u8>> for Truth {
    type Error = postcard::Error;

    fn try_from(packed: Vec<u8>) -> Result<Self, postcard::Error> {
        let (mut packed, mut bytes) = (packed.into_iter(), Vec::new());
        while let Some(mask) = packed.next() {
            bytes.extend((0..8).map(|bit| if mask >> bit & 1 == 1 { packed.next().unwrap_or(0) } else { 0 }));
        }
        postcard::from_bytes(&bytes).map(|(hunter, tally)| Self { hunter, tally })
    }
}
