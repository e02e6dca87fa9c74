use std::path::Path;
use std::sync::Arc;
use swoop_lab::files::find_files;

use swoop_lab::scenario::Scenario;
use swoop_lab::stage::Network;
use swoop_shared::file::{FileError, Source};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::{link, repository, tuned};

fn test_all(network: Option<Network>) {
    let files = find_files(&repository().join("assets/scenarios")).unwrap();
    assert!(files.len() > 80);
    let mut failures = Vec::new();
    for file in files {
        let scenario = Scenario::read(&file, &Tuning::default()).unwrap();
        assert!(!scenario.expectations.is_empty(), "{} expects nothing", file.display());
        assert!(!scenario.controls.is_empty(), "{} has no `fails_with`", file.display());
        failures.extend(
            scenario.test(network.clone()).unwrap().into_iter().map(|failure| format!("{}: {failure}", file.display())),
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn parse(text: &str) -> Result<Scenario, FileError> {
    Scenario::parse(&Source::new("drill.toml", text), Path::new(""), &Tuning::default())
}

const JUMP: &str = "ticks = 60\narena = 'playground'\n[[player]]\nhunter = 'Shiv'\nat = [0, 0, 0]\n\
                    input = [{ tick = 0, move = [1, 0] }, { tick = 30, hold = ['jump'] }]\n";

#[test]
fn every_scenario_holds_offline_and_fails_without_its_rule() {
    test_all(None);
}

#[test]
fn every_scenario_holds_and_is_predicted_exactly_at_240_ms() {
    test_all(Some(link("rtt=240")));
}

#[test]
fn a_trace_starts_clean_and_shows_a_jump_on_its_tick() {
    let trace = parse(JUMP).unwrap().trace(None).unwrap();
    assert_eq!(trace.len(), 60);
    assert!(trace[0].events.is_empty());
    assert_eq!(trace[30].events, ["jump"]);
    assert!((trace[30].pos.x - 3.325).abs() < 0.001 && (trace[30].pos.y - 0.092).abs() < 0.001);
}

#[test]
fn a_wrong_expectation_fails_and_says_what_it_found() {
    let expect = |table: &str| parse(&format!("{JUMP}[[expect]]\n{table}")).unwrap().test(None).unwrap().join("\n");
    assert_eq!(expect("event = 'jump'"), "");
    assert!(expect("event = 'jump'\nticks = [0, 29]").contains("happened 0 times; expected at least 1"));
    assert!(expect("field = 'pos.y'\nmax = 0.05").contains("on tick 30; expected at most 0.05"));
    assert!(expect("mode = 'ground'").contains("`air` on tick 30"));
}

#[test]
fn a_control_that_changes_nothing_fails() {
    let scenario = parse(&format!("fails_with = [{{ glider.speed = 3 }}]\n{JUMP}[[expect]]\nevent = 'jump'")).unwrap();
    assert!(scenario.test(None).unwrap()[0].contains("still hold"));
}

#[test]
fn a_client_that_differs_from_the_server_fails_the_test() {
    let scenario = parse(JUMP).unwrap();
    let theirs = Rules { tuning: tuned("jump.speed = 5.61"), arena: scenario.rules.arena.clone() };
    let failures = scenario.test(Some(Network { client_rules: Some(Arc::new(theirs)), ..link("rtt=240") })).unwrap();
    assert!(failures[0].contains("tick 30: the client predicted"), "{failures:?}");
}

#[test]
fn a_wrong_scenario_names_the_line_and_the_cause() {
    let cases = [
        (JUMP.replace("'Shiv'", "'shivv'"), "drill.toml:4:", "elluna"),
        (JUMP.replace("'jump'", "'leap'"), "drill.toml:6:", "jump, dash"),
        (JUMP.replace("tick = 30", "tick = 99"), "drill.toml:6:", "0 to 59"),
        (JUMP.replace("playground", "nowhere.toml"), "drill.toml:2:", "nowhere.toml"),
        (JUMP.replace("ticks = 60", "ticks = 0"), "drill.toml:1:", "from 1 to"),
        (format!("{JUMP}[tuning]\nmotor.run_speed = -1"), "drill.toml:8:", "tuning.motor.run_speed"),
        (format!("{JUMP}[[expect]]\nevent = 'jmup'"), "drill.toml:8:", "glide_open"),
        (format!("{JUMP}[[expect]]\nplayer = 1\nevent = 'jump'"), "drill.toml:8:", "numbered from 0"),
    ];
    for (text, line, word) in cases {
        let error = parse(&text).err().unwrap().to_string();
        assert!(error.contains(line) && error.contains(word), "expected {line} and {word} in: {error}");
    }
}
