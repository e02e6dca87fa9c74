//! A hunter's state field by field, to say where two of them differ.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::Hunter;

/// Some of a hunter's fields. It holds a bit for each that is left out, so that all of them are one byte to send.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fields(u32);

impl Fields {
    pub const ALL: Self = Self(0);
    pub const NONE: Self = Self(u32::MAX);

    /// Those whose bits differ.
    pub fn between(one: &Hunter, other: &Hunter) -> Self {
        let differing =
            one.fingerprints().zip(other.fingerprints()).enumerate().filter(|(_, (one, other))| one != other);
        Self(!differing.fold(0, |bits, (place, _)| bits | 1 << place))
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 | !other.0)
    }

    /// The name of the first.
    pub fn first(self) -> Option<&'static str> {
        Hunter::default().fingerprints().nth(self.0.trailing_ones() as usize).map(|(name, _)| name)
    }
}

impl Hunter {
    /// A fingerprint of each field, by name, to find where two states differ.
    pub fn fingerprints(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        macro_rules! by_field {
            ($($field:ident),*) => {{
                // Taken apart by name, so that a new field cannot be left out.
                let Self { $($field),* } = self;
                [$((stringify!($field), fingerprint($field))),*].into_iter()
            }};
        }
        by_field!(
            mode,
            pos,
            vel,
            facing,
            heading,
            kit,
            low,
            held,
            jump_buffer,
            flight,
            rail_lock,
            dash_cooldown,
            steady,
            cursor,
            pod,
            ride,
            ported,
            arms,
            slows,
            next_spawn,
            effects_begun,
            cues
        )
    }
}

/// A hash of a small value's exact bits.
pub fn fingerprint(value: &impl Serialize) -> u64 {
    xxh3_64(postcard::to_slice(value, &mut [0; 512]).expect("the value is small"))
}
