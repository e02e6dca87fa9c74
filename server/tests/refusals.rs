use std::fs;
use std::path::Path;

use clap::FromArgMatches;
use swoop_server::settings::{ServerSettings, with_defaults_from};
use swoop_shared::file::Source;
use swoop_tests::damage::{NAME, assert_survives_text};
use swoop_tests::{Process, assert_refuses, binary, stored};

#[test]
fn a_wrong_flag_is_a_wrong_call() {
    for (args, word) in [
        (["--bind", "127.0.0.1:port"], "HOST:PORT"),
        (["--mode", "tag"], "brawl"),
        (["--bots", "500"], "128"),
        (["--wat", "1"], "--wat"),
    ] {
        assert_refuses(binary("swoop-server").args(args), 2, &[word]);
    }
}

#[test]
fn a_missing_or_malformed_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.toml"), "[glider]\nspeed = -4\n").unwrap();
    fs::write(folder.path().join("bare.toml"), "abyss = -3\n").unwrap();
    let cases: [([&str; 2], &[&str]); 4] = [
        (["--tuning", "gone.toml"], &["cannot read gone.toml"]),
        (["--tuning", "bad.toml"], &["bad.toml:2:", "glider.speed"]),
        (["--arena", "island"], &["cannot read island", "islands, playground"]),
        (["--arena", "bare.toml"], &["bare.toml", "[[spawn]]"]),
    ];
    for (args, words) in cases {
        assert_refuses(
            binary("swoop-server").current_dir(&folder).args(["--bind", "127.0.0.1:0"]).args(args),
            2,
            words,
        );
    }
}

#[test]
fn a_taken_port_is_named() {
    let (_server, address) = Process::server(&[]);
    assert_refuses(binary("swoop-server").args(["--bind", &address]), 1, &[&address, "in use"]);
}

#[test]
fn a_damaged_config_file_is_read_or_refused_by_name() {
    let sound = "bind = \"[::1]:5888\"\nmode = \"rounds\"\nmax-players = 16\nno_password = true\nrecord = \"a\"\n";
    assert_survives_text(sound, |text| {
        with_defaults_from(&Source::new(NAME, text), Path::new("")).map(|command| {
            ServerSettings::from_arg_matches(&command.try_get_matches_from(["swoop-server"]).unwrap()).unwrap();
        })
    });
}

#[test]
fn the_config_of_release_0_1_starts_a_server() {
    let (_server, address) = Process::listening(binary("swoop-server").arg("--config").arg(stored("server.toml")));
    assert!(!address.ends_with(":5888"), "{address}");
}
