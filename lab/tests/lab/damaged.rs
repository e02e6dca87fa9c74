//! Damaged files are read or refused by name, and never crash their reader.
//!
//! Small files that use every kind of key take most of the damage, since more of it then meets something that matters.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::compare::Limits;
use swoop_lab::scenario::Scenario;
use swoop_replay::{Replay, Rerun};
use swoop_server::Config;
use swoop_shared::arena::Arena;
use swoop_shared::file::{FileError, Source};
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;
use swoop_tests::damage::{CASES, NAME, assert_survives, assert_survives_text};
use swoop_tests::stored;

use crate::repository;

const TUNING: &str = r#"onset.slow = "immediate"
[body]
radius = 0.3
[hunter.shiv]
dash = "elluna"
sprints = true
[dash.shiv]
points = [[0, 1], [0.2, 0.9], [0.5, 0.2], [1, 0.6]]
"#;

const ARENA: &str = r#"abyss = -9
block = [{ min = [-9, -1, -9], max = [9, 0, 9], yaw = 20 }]
ramp = [{ min = [1, 0, 1], max = [4, 1, 3], rises = "+x" }]
rail = [{ points = [[0, 2, 0], [5, 2, 1], [3, 3, 6]], closed = true }]
spawn = [{ at = [0, 0, 0], team = 1 }]
dummy = [{ at = [2, 0, -2], damage = 5, rate = 2 }]
station = [{ name = "A", at = [1, 0, 1] }]
"#;

const SCENARIO: &str = r#"ticks = 50
mode = "brawl"
arena.block = [{ min = [-9, -1, -9], max = [9, 0, 9] }]
expect = [{ player = 0, ticks = [11, 28], field = "speed", min = 1, max = 9 }]
[[player]]
hunter = "shiv"
at = [0, 0, 0]
input = [{ tick = 0, move = [1, 0] }, { tick = 10, hold = ["jump"] }]
damage = [{ tick = 5, amount = 30, from = [1, 0], knockback = 4 }]
"#;

const LIMITS: &str = "lost_routes = 0\ntime_to_kill = { min = 2, max = 12 }\n[falls]\nchange = 0.15\n";

fn read_tuning(source: &Source) -> Result<(), FileError> {
    Tuning::default().overlaid(source).map(drop)
}

fn read_arena(source: &Source) -> Result<(), FileError> {
    Arena::read(source).map(drop)
}

fn read_scenario(source: &Source) -> Result<(), FileError> {
    Scenario::parse(source, Path::new(""), &Tuning::default()).map(drop)
}

fn play_replay(bytes: &[u8]) -> Result<(), FileError> {
    let replay = Replay::read(NAME.to_owned(), bytes)?;
    let shown = replay.stretches.iter().try_for_each(|stretch| replay.frames(stretch).map(drop));
    Rerun::new(&replay, Arc::clone(&replay.rules))?.verify(drop).and(shown)
}

#[test]
fn tunings() {
    assert_survives_text(TUNING, |text| read_tuning(&Source::new(NAME, text)));
}

#[test]
fn arenas() {
    assert_survives_text(ARENA, |text| read_arena(&Source::new(NAME, text)));
}

#[test]
fn scenarios() {
    assert_survives_text(SCENARIO, |text| read_scenario(&Source::new(NAME, text)));
}

#[test]
fn limits() {
    let metrics = ["time_to_kill", "falls"].map(str::to_owned);
    assert_survives_text(LIMITS, |text| Limits::read(&Source::new(NAME, text), &metrics).map(drop));
}

/// Half a second of two bots.
fn small_replay() -> Vec<u8> {
    let rules = Rules { tuning: Tuning::default(), arena: Arena::read(&Source::new("arena", ARENA)).unwrap() };
    let bot_match = BotMatch::new(Config::new(Arc::new(rules), MatchMode::Brawl), 2, None, 30);
    let file = tempfile::NamedTempFile::new().unwrap();
    BotMatch { record: Some(file.path().to_owned()), ..bot_match }.run(&ProgressBar::hidden()).unwrap();
    fs::read(file).unwrap()
}

#[test]
fn replays() {
    assert_survives(CASES, &small_replay(), play_replay);
}

/// The compression's checksums stop all damage to a file, so this damages the header and each track inside them.
#[test]
fn replays_whose_checksums_are_right() {
    type Parts<'a> = ([u8; 14], (u8, &'a [u8]), (u8, u16, &'a [u8], Option<[&'a [u8]; 2]>), u8);
    let file = small_replay();
    let (magic, (first, header), (second, ticks, frames, tracks), end): Parts = postcard::from_bytes(&file).unwrap();
    let sound = [header, frames, tracks.unwrap()[0], tracks.unwrap()[1]];
    for index in 0..sound.len() {
        assert_survives(5000, &zstd::decode_all(sound[index]).unwrap(), |bytes| {
            let (packed, mut blocks) = (zstd::bulk::compress(bytes, 1).unwrap(), sound);
            blocks[index] = &packed;
            let [header, frames, inputs, checksums] = blocks;
            let parts: Parts = (magic, (first, header), (second, ticks, frames, Some([inputs, checksums])), end);
            play_replay(&postcard::to_stdvec(&parts).unwrap())
        });
    }
}

#[test]
fn full_sized_files() {
    let file = |path: &str| fs::read(repository().join(path)).unwrap();
    assert_survives(5000, &fs::read(stored("match.swoop")).unwrap(), play_replay);
    for (path, read) in [
        ("assets/tuning.toml", read_tuning as fn(&Source) -> _),
        ("assets/arenas/islands.toml", read_arena),
        ("assets/scenarios/combat/attack-slow.toml", read_scenario),
    ] {
        assert_survives(5000, &file(path), |bytes| read(&Source::new(NAME, String::from_utf8_lossy(bytes))));
    }
}
