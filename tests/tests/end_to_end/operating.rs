//! What an operator does with a server: secrets, orders, settings, monitoring, recording and reloading.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::channel;
use std::sync::{Arc, Mutex};
use std::{fs, io, thread};

use swoop_net::client::{Session, Status};
use swoop_net::headless::Remote;
use swoop_net::join::{Endpoint, Hello, JoinError, Refusal};
use swoop_net::link::LinkSpec;
use swoop_net::udp::Connection;
use swoop_replay::Replay;
use swoop_tests::{PATIENCE, Process, assert_refuses, binary, eventually};

fn contact(address: &str, secret: Option<&str>) -> Endpoint {
    Endpoint { address: address.parse().unwrap(), secret: secret.map(str::to_owned) }
}

fn hello() -> Hello {
    Hello { name: "Guest".to_owned(), ..Hello::default() }
}

fn refusal(address: &str, secret: Option<&str>) -> Option<Refusal> {
    match contact(address, secret).join(&hello()) {
        Err(JoinError::Refused(_, refusal)) => Some(refusal),
        answer => answer.map(|_| None).unwrap(),
    }
}

struct Guest(Remote);

impl Guest {
    fn join(address: &str) -> Self {
        let connection = Connection::open(&contact(address, None), &hello(), &LinkSpec::PERFECT, 0);
        let mut guest = Self(Remote::new(connection.unwrap()));
        guest.until("it plays", |session| session.status == Status::Playing);
        guest
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut wanted: impl FnMut(&Session) -> bool) {
        eventually(what, || {
            self.0.update();
            wanted(self.0.client.get()).then_some(())
        });
    }
}

#[test]
fn each_refusal_is_named_and_guesses_are_limited() {
    let (_server, address) = Process::server(&["--password", "right"]);
    assert_eq!(refusal(&address, None), Some(Refusal::NeedsPassword));
    assert_eq!(refusal(&address, Some("right")), None);
    for _ in 0..5 {
        assert_eq!(refusal(&address, Some("wrong")), Some(Refusal::WrongPassword));
    }
    assert_eq!(refusal(&address, Some("right")), Some(Refusal::TooManyGuesses));
}

#[test]
fn a_password_is_never_traded_for_a_server_without_one() {
    let (_server, address) = Process::server(&[]);
    let args = ["swarm", "--connect", &address, "--password", "right", "--players", "1", "--seconds", "0.1"];
    assert_refuses(binary("swoop-lab").args(args), 1, &["has no password", "prove"]);
}

/// Forwards one TCP connection from another port, and keeps what crossed. `alter` may change the first bytes up.
fn forward(to: &str, alter: fn(&mut [u8])) -> (String, Arc<Mutex<Vec<u8>>>) {
    let (listener, crossed) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<u8>>>::default());
    let result = (listener.local_addr().unwrap().to_string(), Arc::clone(&crossed));
    let server = TcpStream::connect(to).unwrap();
    let pump = move |mut from: &TcpStream, mut to: &TcpStream, alter: fn(&mut [u8])| -> io::Result<()> {
        let mut buffer = [0; 4096];
        while let length @ 1.. = from.read(&mut buffer)? {
            alter(&mut buffer[..length]);
            crossed.lock().unwrap().extend(&buffer[..length]);
            to.write_all(&buffer[..length])?;
        }
        Ok(())
    };
    thread::spawn(move || {
        let client = listener.accept().unwrap().0;
        thread::scope(|scope| drop((scope.spawn(|| pump(&client, &server, alter)), pump(&server, &client, |_| ()))));
    });
    result
}

#[test]
fn neither_the_password_nor_the_token_crosses_the_wire_readable() {
    let (_server, address) = Process::server(&["--password", "correct horse"]);
    let (forwarded, crossed) = forward(&address, |_| ());
    let (welcome, _) = contact(&forwarded, Some("correct horse")).join(&hello()).unwrap();
    let crossed = crossed.lock().unwrap();
    assert!(crossed.len() > welcome.token.len());
    for secret in [&b"correct horse"[..], b"Guest", &welcome.token[100..116]] {
        assert!(!crossed.windows(secret.len()).any(|window| window == secret));
    }
}

#[test]
fn another_version_is_told_so() {
    let (_server, address) = Process::server(&[]);
    // The version follows the magic word.
    let (forwarded, _) = forward(&address, |bytes| {
        if let Some(at) = bytes.windows(5).position(|word| word.eq_ignore_ascii_case(b"swoop")) {
            bytes[at + 5] += 1;
        }
    });
    assert!(matches!(refusal(&forwarded, None), Some(Refusal::Version(_))));
}

#[test]
fn only_an_admin_gives_orders_and_a_kicked_player_is_told() {
    let (_server, address) = Process::server(&["--admin-secret", "boss"]);
    let mut guest = Guest::join(&address);
    let admin = |secret: &str, order: &str| {
        let mut command = binary("swoop-server");
        command.args(["admin", "--connect", &address, "--admin-secret", secret]).args(order.split(' '));
        command
    };
    assert_refuses(&mut admin("guess", "kick Guest"), 1, &["wrong admin secret"]);
    assert_refuses(&mut admin("boss", "kick Nobody"), 2, &["Nobody"]);
    assert_eq!(admin("boss", "players").output().unwrap().stdout, b"Guest\n");

    let islands = guest.0.client.get::<Session>().rules.arena.radius();
    assert!(admin("boss", "arena playground").output().unwrap().status.success());
    guest.until("the new arena", |session| session.rules.arena.radius() != islands);
    assert!(admin("boss", "mode rounds").output().unwrap().status.success());
    guest.until("the new mode", |session| session.scoreboard.state.mode.to_string() == "rounds");
    assert!(admin("boss", "kick Guest").output().unwrap().status.success());
    guest.until("the kick", |session| matches!(session.status, Status::Lost(why) if why.contains("admin")));
}

#[test]
fn flags_win_over_the_environment_and_that_over_the_config_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sërver.toml");
    fs::write(&file, "\u{feff}bind = '127.0.0.1:0'\r\npassword = 'file'\r\nmax-players = 4.0\r\nmode = 'Rounds'\r\n")
        .unwrap();
    for (environment, flag, wanted) in
        [(None, None, "file"), (Some("env"), None, "env"), (Some("env"), Some("flag"), "flag")]
    {
        let mut command = binary("swoop-server");
        command.arg("--config").arg(&file).args(flag.map(|flag| format!("--password={flag}")));
        let (_server, address) = Process::listening(command.envs(environment.map(|value| ("SWOOP_PASSWORD", value))));
        assert_eq!(refusal(&address, Some(wanted)), None, "{wanted}");
        assert_eq!(refusal(&address, Some("other")), Some(Refusal::WrongPassword));
    }
    for (text, words) in [("\npasword = 'x'", [":2:", "password"]), ("\nbots = 900", [":2:", "128"])] {
        fs::write(&file, text).unwrap();
        assert_refuses(binary("swoop-server").arg("--config").arg(&file), 2, &words);
    }
}

#[test]
fn health_and_metrics_follow_the_match() {
    let (server, address) = Process::server(&["--metrics", "127.0.0.1:0", "--bots", "3"]);
    let metrics = server.wait_for("metrics at ").replace("metrics at ", "");
    let _guest = Guest::join(&address);
    let get = |url: &str| minreq::get(url).with_timeout(PATIENCE.as_secs()).send().unwrap();
    eventually("health", || (get(&metrics.replace("metrics", "health")).status_code == 200).then_some(()));
    let text = get(&metrics).as_str().unwrap().to_owned();
    assert!(
        ["swoop_clients 1\n", "swoop_bots 3\n", "swoop_frame_seconds_bucket", "swoop_waiting_seconds_total "]
            .iter()
            .all(|line| text.contains(line)),
        "{text}"
    );
    assert!(!swoop_server::Monitor::default().is_healthy(), "a server that has not ticked is not healthy");
}

#[test]
fn under_agones_it_says_ready_then_healthy_and_shuts_down_once_everyone_has_left() {
    let sidecar = tiny_http::Server::http("localhost:0").unwrap();
    let (port, (sender, calls)) = (sidecar.server_addr().to_ip().unwrap().port(), channel());
    thread::spawn(move || {
        for request in sidecar.incoming_requests() {
            drop(sender.send(format!("{} {}", request.method(), request.url())));
            drop(request.respond(tiny_http::Response::from_string("{}")));
        }
    });
    let mut command = binary("swoop-server");
    command.args(["--bind", "127.0.0.1:0", "--agones", "0"]).env("AGONES_SDK_HTTP_PORT", port.to_string());
    let (mut server, address) = Process::listening(&mut command);
    let first = [(); 3].map(|()| calls.recv_timeout(PATIENCE).unwrap());
    assert_eq!(first, ["POST /ready", "POST /health", "POST /health"]);

    Guest::join(&address).0.leave().unwrap().join().unwrap();
    assert!(server.wait().success());
    assert_eq!(calls.try_iter().last().unwrap(), "POST /shutdown");
}

#[test]
fn sigterm_leaves_a_whole_recording_and_a_kill_a_readable_one() {
    for polite in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        let (mut server, _) = Process::server(&["--bots", "4", "--record", folder.path().to_str().unwrap()]);
        let open = || Replay::open(&fs::read_dir(&folder).unwrap().next()?.unwrap().path()).ok();
        eventually("a stretch on disk", || open().filter(|replay| replay.ticks() > 0));
        assert!(!polite || server.terminate().success());
        drop(server);
        assert!(open().is_some_and(|replay| replay.complete == polite && replay.ticks() > 0));
    }
}

#[test]
fn a_folder_that_cannot_be_written_stops_the_recording_and_not_the_match() {
    let (server, address) = Process::server(&["--record", "/dev/null/replays"]);
    server.wait_for("cannot record to /dev/null/replays");
    Guest::join(&address);
}

#[test]
fn each_good_save_applies_however_an_editor_writes_it_and_a_bad_one_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [file, draft] = ["tuning.toml", "draft"].map(|name| folder.path().join(name));
    fs::write(&file, "motor.run_speed = 3").unwrap();
    let (server, address) = Process::server(&["--tuning", file.to_str().unwrap()]);
    let (mut guest, mut speeds) = (Guest::join(&address), Vec::new());
    let mut await_speed = |wanted: f32, frames: u32| {
        let mut left = frames;
        guest.until("the saved speed", |session| {
            speeds.push(session.rules.tuning.hunter[0].moves.motor.run_speed);
            left = left.saturating_sub(1);
            left == 0 && session.rules.tuning.hunter[0].moves.motor.run_speed == wanted
        });
    };

    let mut truncated = fs::File::create(&file).unwrap();
    await_speed(3.0, 60);
    truncated.write_all(b"motor.run_speed = 4").unwrap();
    await_speed(4.0, 0);
    fs::write(&draft, "motor.run_speed = 5").and_then(|()| fs::rename(&draft, &file)).unwrap();
    await_speed(5.0, 0);
    fs::write(&file, "motor.run_speed = = 6").unwrap();
    server.wait_for("tuning.toml:1");
    await_speed(5.0, 60);
    fs::write(&file, "motor.run_speed = 6").unwrap();
    await_speed(6.0, 0);

    // The same length and time, as `rsync --times` or a coarse clock leaves them: in place, then behind a new link.
    let time = fs::metadata(&file).unwrap().modified().unwrap();
    let disguise = |path: &std::path::Path, text: &str| {
        let mut file = fs::File::options().write(true).create(true).truncate(false).open(path).unwrap();
        file.write_all(text.as_bytes()).and_then(|()| file.set_modified(time)).unwrap();
    };
    disguise(&file, "motor.run_speed = 8");
    await_speed(8.0, 0);
    let target = folder.path().join("target");
    disguise(&target, "motor.run_speed = 9");
    std::os::unix::fs::symlink(&target, &draft).and_then(|()| fs::rename(&draft, &file)).unwrap();
    await_speed(9.0, 0);

    speeds.dedup();
    assert_eq!(speeds, [3.0, 4.0, 5.0, 6.0, 8.0, 9.0]);
}
