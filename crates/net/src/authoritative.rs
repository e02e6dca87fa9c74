//! A player's exact state, which the server sends only while its owner's prediction is wrong.
//!
//! With each input a client sends a [`Checksum`] of the state that it will lead to. The server compares that with what
//! it played, so a wrong prediction is put right as soon as if every snapshot carried the state.

use serde::{Deserialize, Serialize};
use swoop_shared::game::Intervention;
use swoop_shared::hunter::{Hunter, fingerprint};
use swoop_shared::time::Tick;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct AuthoritativeState {
    pub hunter: Hunter,
    /// What the server has done to the hunter that its owner may not have heard of. It explains the difference.
    pub interventions: Vec<Intervention>,
}

/// Sixteen bits of a hash. It covers the tick, so a wrong state that passes by chance is caught on the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksum(#[serde(with = "postcard::fixint::le")] u16);

impl Checksum {
    pub fn of(tick: Tick, hunter: &Hunter) -> Self {
        Self(fingerprint(&(tick, hunter)) as u16)
    }
}

/// Half of a hunter's bytes are idle timers. Each eight go as a mask, and then only those that are not zero.
impl From<AuthoritativeState> for Vec<u8> {
    fn from(state: AuthoritativeState) -> Self {
        let bytes = postcard::to_extend(
            &(state.hunter, state.interventions),
            Vec::with_capacity(size_of::<AuthoritativeState>()),
        );
        let mut packed = Vec::with_capacity(size_of::<AuthoritativeState>());
        for chunk in bytes.expect("it is plain data").chunks(8) {
            packed.push(chunk.iter().rev().fold(0, |mask, byte| mask << 1 | u8::from(*byte != 0)));
            packed.extend(chunk.iter().filter(|byte| **byte != 0));
        }
        packed
    }
}

impl TryFrom<Vec<u8>> for AuthoritativeState {
    type Error = postcard::Error;

    fn try_from(packed: Vec<u8>) -> Result<Self, postcard::Error> {
        let (mut packed, mut bytes) = (packed.into_iter(), Vec::new());
        while let Some(mask) = packed.next() {
            bytes.extend((0..8).map(|bit| if mask >> bit & 1 == 1 { packed.next().unwrap_or(0) } else { 0 }));
        }
        postcard::from_bytes(&bytes).map(|(hunter, interventions)| Self { hunter, interventions })
    }
}
