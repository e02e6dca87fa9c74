//! Seeded damage to packets and files.

use std::fmt::Display;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

/// How many damaged inputs each reader gets.
pub const CASES: u64 = 100_000;
/// What a damaged file is called, so that its errors can be checked for it.
pub const NAME: &str = "damaged";

/// The bytes emptied, truncated, altered, repeated in part or as they are, or replaced by random ones.
pub fn mangle(rng: &mut Pcg32, bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    match rng.random_range(0..16) {
        0 => bytes.clear(),
        1..=3 => bytes.truncate(rng.random_range(0..=bytes.len())),
        4..=11 if !bytes.is_empty() => {
            for _ in 0..rng.random_range(1..=3) {
                let [index, other] = [(); 2].map(|()| rng.random_range(0..bytes.len()));
                bytes[index] = *[0, 0xff, bytes[index] ^ 1, bytes[other], rng.random()].choose(rng).expect("five");
            }
        }
        12 => {
            let end = rng.random_range(0..=bytes.len());
            let part = bytes[end.saturating_sub(rng.random_range(1..40))..end].to_vec();
            bytes.splice(end..end, part);
        }
        13 => {}
        _ => bytes = (0..rng.random_range(1..1400)).map(|_| rng.random()).collect(),
    }
    bytes
}

/// Gives `read` that many damaged copies of a sound file. It must take each one, or refuse it by [`NAME`].
#[track_caller]
pub fn assert_survives<E: Display>(cases: u64, sound: &[u8], read: impl Fn(&[u8]) -> Result<(), E> + Sync) {
    read(sound).unwrap_or_else(|error| panic!("the sound file is refused: {error}"));
    let is_refused = |seed: &u64| {
        let error = read(&mangle(&mut Pcg32::seed_from_u64(*seed), sound)).err().map(|error| error.to_string());
        error.inspect(|error| assert!(error.contains(NAME), "seed {seed}: {error}")).is_some()
    };
    let refused = (0..cases).into_par_iter().filter(is_refused).count() as u64;
    assert!((cases / 4..cases * 19 / 20).contains(&refused), "{refused} of {cases} were refused");
}

/// The same, [`CASES`] times, for a text file. Bytes that are not UTF-8 are replaced, so that they reach the parser.
#[track_caller]
pub fn assert_survives_text<E: Display>(sound: &str, read: impl Fn(&str) -> Result<(), E> + Sync) {
    assert_survives(CASES, sound.as_bytes(), |bytes| read(&String::from_utf8_lossy(bytes)));
}
