use std::fs;

use serde_json::Value;
use swoop_tests::{assert_refuses, binary, json};

const SCENARIO: &str = "ticks = 40\narena = 'playground'\n[[player]]\nhunter = 'shiv'\nat = [0, 0, 0]\n\
                        input = [{ tick = 30, hold = ['jump'] }]\n[[expect]]\nevent = 'jump'\n";

#[test]
fn the_same_arguments_give_the_same_hash_in_two_processes_and_another_seed_another() {
    for link in ["perfect", "mobile"] {
        let run = |seed: &str| {
            json(binary("swoop-lab").args(["match", "--seconds", "30", "--link", link, "--seed", seed, "--json"]))
        };
        let [first, again, other] = ["7", "7", "8"].map(run);
        assert_eq!(
            (&first["state_hash"], &first["corrections"]),
            (&again["state_hash"], &again["corrections"]),
            "{link}"
        );
        assert_ne!(first["state_hash"], other["state_hash"], "{link}");
    }
}

#[test]
fn a_match_summary_has_every_documented_key() {
    let summary = json(binary("swoop-lab").args(["match", "--players", "2", "--seconds", "2", "--json"]));
    assert_eq!([&summary["ticks"], &summary["players"], &summary["connected"]], [120, 2, 2]);
    let numbers = "rtt_ms down_bytes_per_s up_bytes_per_s starved_frames speedup events/jump server_tick_us/p50 \
                   server_tick_us/p99 corrections/count corrections/p99_m corrections/max_m";
    for key in numbers.split(' ') {
        assert!(summary.pointer(&format!("/{key}")).is_some_and(Value::is_number), "{key}");
    }
    assert!(summary["corrections"]["by_cause"].is_object() && summary["violations"].is_array());
}

#[test]
fn trace_prints_a_line_a_tick_and_test_sets_the_status() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("jump.toml"), SCENARIO).unwrap();
    let lab = |args: &[&str]| binary("swoop-lab").current_dir(&folder).args(args).output().unwrap();

    let trace = lab(&["trace", "jump.toml", "--link", "regional"]).stdout;
    let lines: Vec<Value> = serde_json::Deserializer::from_slice(&trace).into_iter().map(Result::unwrap).collect();
    assert_eq!((lines.len(), &lines[30]["mode"], &lines[30]["events"][0]), (40, &"air".into(), &"jump".into()));
    assert_eq!(lines[30]["predicted"], lines[30]["pos"]);

    assert_eq!(lab(&["test", "."]).status.code(), Some(0));
    fs::write(folder.path().join("dash.toml"), SCENARIO.replace("event = 'jump'", "event = 'dash'")).unwrap();
    let failed = lab(&["test", "."]);
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).contains("dash.toml: player 0"));
}

#[test]
fn a_wrong_call_or_file_gets_status_2() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), SCENARIO.replace("at =", "att =")).unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    let cases: [(&[&str], &str); 7] = [
        (&["match", "--players", "0"], "--players"),
        (&["match", "--link", "rtt=fast"], "0 to 700"),
        (&["match", "--seconds", "nan"], "--seconds"),
        (&["trace", "gone.toml"], "cannot read gone.toml"),
        (&["test", "bad.toml"], "bad.toml:5:"),
        (&["test", "empty"], "no scenario"),
        (&["check", "bad.toml"], "did you mean `at`"),
    ];
    for (args, word) in cases {
        assert_refuses(binary("swoop-lab").current_dir(&folder).args(args), 2, &[word]);
    }
}
