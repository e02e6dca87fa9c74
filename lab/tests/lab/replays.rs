//! Recording, verifying and extracting, and the format itself.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::scenario::{Scenario, extract};
use swoop_replay::{Difference, Replay, Rerun};
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::Tuning;

use crate::{config, link, tuned};

fn record(seconds: u32, network: Option<&str>) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bot_match = BotMatch::new(config("islands", MatchMode::Brawl), 8, network.map(link), seconds * TICK_HZ);
    BotMatch { record: Some(file.path().to_owned()), ..bot_match }.run(&ProgressBar::hidden()).unwrap();
    fs::read(file).unwrap()
}

fn read(bytes: &[u8]) -> Replay {
    Replay::read("match.swoop".to_owned(), bytes).unwrap()
}

fn verify(replay: &Replay, tuning: Tuning) -> Option<Difference> {
    let rules = Arc::new(Rules { tuning, arena: replay.rules.arena.clone() });
    Rerun::new(replay, rules).unwrap().verify(drop).unwrap()
}

#[test]
fn a_lossy_match_verifies_and_an_altered_simulation_is_named_by_tick_and_field() {
    let replay = read(&record(30, Some("mobile")));
    assert_eq!((replay.complete, replay.ticks()), (true, 30 * TICK_HZ));
    assert!(verify(&replay, Tuning::default()).is_none());

    let frames = replay.stretches.iter().flat_map(|stretch| replay.frames(stretch).unwrap());
    let first_jump = frames.take_while(|frame| frame.events.iter().all(|(_, event)| event.name() != "jump")).count();
    let difference = verify(&replay, tuned("jump.speed = 3")).unwrap();
    assert_eq!(difference.tick as usize, first_jump);
    assert!(difference.fields.iter().any(|field| field == "vel"), "{difference}");
}

#[test]
fn an_extracted_scenario_reproduces_its_stretch_and_only_under_its_rules() {
    let text = extract(&read(&record(30, Some("mobile"))), 1000..=1400).unwrap();
    let failures = |text: &str| {
        let scenario = Scenario::parse(&Source::new("stretch.toml", text), Path::new(""), &Tuning::default()).unwrap();
        assert!(scenario.expectations.len() >= 8);
        scenario.test(None).unwrap()
    };
    assert_eq!(failures(&text), [""; 0]);
    assert!(!failures(&text.replace("run_speed = ", "run_speed = 1")).is_empty());
}

#[test]
fn a_truncated_replay_plays_to_its_last_whole_part_and_a_foreign_file_is_refused_by_name() {
    let bytes = record(30, None);
    let half = read(&bytes[..bytes.len() / 2]);
    assert!(!half.complete && (8 * TICK_HZ..20 * TICK_HZ).contains(&half.ticks()), "{}", half.ticks());
    assert!(verify(&half, Tuning::default()).is_none());

    let refusal = |bytes: &[u8]| Replay::read("photo.png".to_owned(), bytes).err().unwrap().0;
    assert_eq!(refusal(b"\x89PNG\r\n\x1a\n and then some"), "photo.png is not a Swoop replay");
    assert!(refusal(b"SWOOP REPLAY\x63\x00").contains("format 99"));
}

#[test]
fn ten_minutes_of_eight_players_take_under_3_mb() {
    let bytes = record(600, None).len();
    assert!(bytes < 3_000_000, "{bytes}");
}
