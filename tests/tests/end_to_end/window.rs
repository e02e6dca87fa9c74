//! The real window under Xvfb, with real key presses. A second client in this process sees what the server saw.

use std::collections::BTreeSet;
use std::process::Command;

use swoop_net::client::{FrameLog, Session, Status, View};
use swoop_net::headless::Remote;
use swoop_net::join::{Endpoint, Hello};
use swoop_net::link::LinkSpec;
use swoop_net::udp::Connection;
use swoop_replay::Replay;
use swoop_shared::hunter::Stance;
use swoop_shared::pose::Pose;
use swoop_shared::tuning::Policy;
use swoop_tests::{Process, assert_refuses, binary, eventually};

struct Display {
    name: String,
    _server: Process,
}

impl Display {
    fn new() -> Self {
        let server = Process::start(Command::new("Xvfb").args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "640x360x24",
            "-nolisten",
            "tcp",
        ]));
        let number = eventually("a display", || server.wait_for("").trim().parse::<u32>().ok());
        Self { name: format!(":{number}"), _server: server }
    }

    fn swoop(&self, args: &[&str]) -> Command {
        let mut command = binary("swoop");
        command.env("DISPLAY", &self.name).args(["--size", "480x270"]).args(args);
        command
    }

    fn xdotool(&self, args: &str) {
        assert!(
            Command::new("xdotool").env("DISPLAY", &self.name).args(args.split(' ')).status().unwrap().success(),
            "{args}"
        );
    }
}

/// Watches the player called "Keys".
struct Witness {
    remote: Remote,
    events: BTreeSet<&'static str>,
}

impl Witness {
    fn join(address: &str) -> Self {
        let hello = Hello { name: "Witness".to_owned(), ..Hello::default() };
        let server = Endpoint { address: address.parse().unwrap(), secret: None };
        let remote = Remote::new(Connection::open(&server, &hello, &LinkSpec::PERFECT, 0).unwrap());
        Self { remote, events: BTreeSet::new() }
    }

    #[track_caller]
    fn sees(&mut self, what: &str, mut wanted: impl FnMut(&Pose, &BTreeSet<&str>) -> bool) -> Pose {
        eventually(what, || {
            self.remote.update();
            let (client, session) = (&self.remote.client, self.remote.client.get::<Session>());
            let id = session
                .scoreboard
                .roster
                .values()
                .find(|profile| profile.name == "Keys" && session.status == Status::Playing)?
                .id;
            let theirs = client.get::<FrameLog>().events.iter().filter(|timed| timed.player == id);
            self.events.extend(theirs.map(|timed| timed.event.name()));
            client.get::<View>().poses().iter().copied().find(|pose| pose.id == id && wanted(pose, &self.events))
        })
    }

    #[track_caller]
    fn sees_event(&mut self, event: &str) {
        self.sees(event, |_, events| events.contains(event));
        self.events.clear();
    }

    fn sees_it_stop(&mut self) -> Pose {
        let (mut last, mut still) = (None, 0);
        self.sees("the hunter to stop", |pose, _| {
            // Interpolating between two equal places can change the last bits.
            still =
                if last.replace(pose.pos).is_some_and(|last| last.distance(pose.pos) < 0.001) { still + 1 } else { 0 };
            still > 50 && pose.stance == Stance::Ground
        })
    }
}

#[test]
fn real_keys_run_jump_glide_dash_and_shoot_and_losing_focus_lets_go() {
    // A floor that no wait can run off, and a jump so slow that no wait can outlast it.
    let folder = tempfile::tempdir().unwrap();
    let [arena, tuning] = ["arena.toml", "tuning.toml"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&arena, "block = [{ min = [-900, -1, -900], max = [900, 0, 900] }]\nspawn = [{ at = [0, 0, 0] }]")
        .unwrap();
    std::fs::write(
        &tuning,
        "gravity = { light = 1, heavy = 2 }\njump.speed = 2\nmotor.run_speed = 2\nglider.speed = 2",
    )
    .unwrap();
    let (display, (_server, address)) = (Display::new(), Process::server(&["--arena", &arena, "--tuning", &tuning]));
    let window = Process::start(&mut display.swoop(&["--connect", &address, "--name", "Keys", "--hunter", "shiv"]));
    window.wait_for("playing");
    display.xdotool("search --sync --name Swoop windowfocus --sync mousemove 300 130");
    let mut witness = Witness::join(&address);
    let start = witness.sees("the window's hunter", |_, _| true).pos;

    display.xdotool("keydown d");
    witness.sees("a run to the right", |pose, _| pose.pos.x > start.x + 1.0);
    display.xdotool("keydown a");
    witness.sees("the latest of two opposite keys to win", |pose, _| pose.pos.x < start.x);
    display.xdotool("keyup a keyup d key space");
    witness.sees_event("jump");
    display.xdotool("keydown space");
    witness.sees_event("glide_open");
    display.xdotool("keyup space key Shift_L");
    witness.sees_event("dash");
    display.xdotool("click 1");
    witness.sees_event("strike");

    let landed = witness.sees_it_stop().pos;
    display.xdotool("keydown w");
    witness.sees("a run up the screen", |pose, _| pose.pos.z < landed.z - 3.0 && pose.stance == Stance::Ground);
    let other = Process::start(&mut display.swoop(&["--bots", "1"]));
    other.wait_for("playing");
    display.xdotool(&format!("search --sync --all --pid {} --name Swoop windowfocus --sync", other.id()));
    witness.sees_it_stop();
}

#[test]
fn an_absent_server_is_reported_before_any_window_opens() {
    let (display, (mut server, address)) = (Display::new(), Process::server(&[]));
    server.terminate();
    assert_refuses(&mut display.swoop(&["--connect", &address]), 1, &[&address, "swoop-server"]);
}

#[test]
fn f3_flips_the_onset_policy_and_f8_saves_a_replay_with_the_predicted_path() {
    let (display, folder) = (Display::new(), tempfile::tempdir().unwrap());
    let window = Process::start(display.swoop(&["--bots", "1"]).env("XDG_DATA_HOME", folder.path()));
    window.wait_for("playing");
    display.xdotool("search --sync --name Swoop windowfocus --sync key F3");
    window.wait_for("the new rules apply");
    let replay = eventually("a replay under the new rules", || {
        display.xdotool("key F8");
        let replay = Replay::open(window.wait_for("Saved ").split_once("Saved ")?.1.as_ref()).ok()?;
        (replay.stretches.last()?.rules.tuning.onset.slow == Policy::Immediate).then_some(replay)
    });
    let frames = replay.frames(replay.stretches.last().unwrap()).unwrap();
    assert!(frames.iter().any(|frame| frame.poses.len() == 2 && frame.predicted.is_some()));
}
