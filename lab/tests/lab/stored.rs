//! What users stored with release 0.1.0 still opens. The samples are never made again.

use std::sync::Arc;

use swoop_lab::compare::Limits;
use swoop_lab::scenario::Scenario;
use swoop_replay::{Replay, Rerun};
use swoop_shared::arena::Arena;
use swoop_shared::file::Source;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;
use swoop_tests::stored;

#[test]
fn a_tuning_an_arena_and_limits() {
    let read = |name: &str| Source::read(&stored(name)).unwrap();
    let tuning = Tuning::default().overlaid(&read("tuning.toml")).unwrap();
    assert_eq!(
        (tuning.hunter[0].moves.glider.speed, tuning.hunter[tuning.hunter.find("nova").unwrap()].health),
        (13.0, 900.0)
    );
    assert!(Tuning::default().overlaid(&read("whole-tuning.toml")).unwrap().has_parts_of(&Tuning::default()));
    let arena = Arena::read(&read("arena.toml")).unwrap();
    assert_eq!([arena.shapes.solids.len(), arena.rails.len(), arena.layout.dummy.len()], [3, 1, 1]);
    Limits::read(&read("limits.toml"), &["time_to_kill", "win_rate_shiv"].map(str::to_owned)).unwrap();
}

/// The extracted one starts with a hunter down and shots in flight.
#[test]
fn scenarios_still_hold() {
    for name in ["scenario.toml", "extracted.toml"] {
        let scenario = Scenario::read(&stored(name), &Tuning::default()).unwrap();
        assert!(!scenario.expectations.is_empty());
        assert_eq!(scenario.test(None).unwrap(), [""; 0], "{name}");
    }
}

#[test]
fn a_replay_opens_whole_and_is_held_to_what_it_recorded() {
    let replay = Replay::open(&stored("match.swoop")).unwrap();
    assert_eq!((replay.format, replay.complete, replay.ticks()), (1, true, 480));
    let frames: Vec<_> = replay.stretches.iter().flat_map(|stretch| replay.frames(stretch).unwrap()).collect();
    let inputs = replay.stretches.iter().flat_map(|stretch| replay.applied(stretch).unwrap());
    assert!(frames.iter().all(|frame| frame.poses.len() == 4));
    let counts =
        [frames.iter().map(|frame| frame.events.len()).sum(), inputs.map(|tick| tick.inputs.len()).sum::<usize>()];
    assert_eq!(counts, [101, 1920]);

    let mut rules = (*replay.rules).clone();
    let parts_on =
        |rules: &Rules| Rerun::new(&replay, Arc::new(rules.clone())).unwrap().verify(drop).unwrap().unwrap().tick;
    // There Kai closes a glider that her sprint, in that release, had outlasted.
    assert_eq!(parts_on(&rules), 242);
    rules.tuning = rules.tuning.overlaid(&Source::new("faster", "motor.run_speed = 7.5")).unwrap();
    assert!(parts_on(&rules) < 30);
}
