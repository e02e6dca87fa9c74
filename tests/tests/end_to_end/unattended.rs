//! A server whose output is gone, whose terminal hangs up, or which runs out of time or file handles.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use swoop_net::join::{AdminCommand, Endpoint};
use swoop_tests::{PATIENCE, Process, binary, eventually, json, signal};

fn players_connected(address: &str, players: u32) -> u64 {
    let args = ["swarm", "--json", "--seconds", "0.2", "--connect", address, "--players", &players.to_string()];
    json(binary("swoop-lab").args(args))["connected"].as_u64().unwrap()
}

fn under(wrapper: &[&str]) -> Command {
    let mut command = Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg(binary("swoop-server").get_program()).args(["--bind", "127.0.0.1:0"]);
    command
}

#[test]
fn play_goes_on_when_the_log_is_closed_full_or_never_read() {
    let ((_, closed), (_reader, unread)) = (io::pipe().unwrap(), io::pipe().unwrap());
    for log in [Stdio::from(closed), File::create("/dev/full").unwrap().into(), unread.into()] {
        let mut command = binary("swoop-server");
        command.args(["--bind", "127.0.0.1:0", "--admin-secret", "boss"]).stdout(Stdio::piped()).stderr(log);
        let mut server = Process::spawn(&mut command);
        let address = server.wait_for("listening on ").replace("listening on ", "");
        // Each refusal is logged with the name in it, which more than fills a pipe.
        let admin = Endpoint { address: address.parse().unwrap(), secret: Some("boss".to_owned()) };
        for _ in 0..3 {
            assert!(
                admin.command(&AdminCommand::Kick("x".repeat(40_000))).unwrap_err().to_string().contains("no client")
            );
        }
        assert_eq!(players_connected(&address, 1), 1);
        assert!(server.terminate().success());
    }
}

#[test]
fn play_goes_on_when_standard_output_is_full() {
    let (log, writer) = io::pipe().unwrap();
    let mut command = binary("swoop-server");
    command.args(["--bind", "127.0.0.1:0", "--arena", "islands", "--record"]);
    let folder = tempfile::tempdir().unwrap();
    let mut server =
        Process::spawn(command.arg(folder.path()).stdout(File::create("/dev/full").unwrap()).stderr(writer));
    drop(command);
    let first = BufReader::new(log).lines().next().unwrap().unwrap();
    let file = first.rsplit("recording to ").next().unwrap();
    eventually("ticks", || swoop_replay::Replay::open(file.as_ref()).ok().filter(|replay| replay.ticks() > 0));
    assert!(server.terminate().success());
}

#[test]
fn a_hangup_stops_the_server_cleanly_unless_it_runs_under_nohup() {
    let (mut server, address) = Process::listening(&mut under(&["nohup"]));
    signal(server.id(), "HUP");
    assert_eq!(players_connected(&address, 1), 1);
    assert!(server.terminate().success());

    let (mut server, _) = Process::listening(&mut under(&["env", "--default-signal=HUP"]));
    signal(server.id(), "HUP");
    assert!(server.wait().success());
}

#[test]
fn a_place_is_free_again_as_soon_as_whoever_asked_for_it_has_gone() {
    let (_server, address) = Process::server(&["--max-players", "4"]);
    let refused = binary("swoop-lab").args(["swarm", "--connect", &address, "--players", "5"]).output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("full"));
    assert_eq!(players_connected(&address, 4), 4);
}

#[test]
fn a_server_on_every_address_answers_from_the_one_that_was_asked() {
    let script = r#"ip link set lo up || exit
        "$0" --bind "$2:5888" --no-password >listening & server=$!
        until [ -s listening ]; do sleep 0.05; done
        "$1" swarm --connect 127.0.1.1 --players 1 --seconds 0.2 --json; status=$?
        kill $server; exit $status"#;
    let has_ipv6 = fs::exists("/proc/net/if_inet6").unwrap();
    for everywhere in ["0.0.0.0", "[::]"].into_iter().filter(|address| has_ipv6 || *address != "[::]") {
        let (folder, mut command) = (tempfile::tempdir().unwrap(), Command::new("unshare"));
        command.current_dir(&folder).args(["--net", "--map-root-user", "sh", "-c", script]);
        command.args(["swoop-server", "swoop-lab"].map(|name| binary(name).get_program().to_owned())).arg(everywhere);
        assert_eq!(json(&mut command)["connected"], 1, "{everywhere}");
    }
}

#[test]
fn health_answers_again_after_the_process_has_run_out_of_file_handles() {
    let mut command = under(&["prlimit", "--nofile=24"]);
    let (server, address) = Process::listening(command.args(["--metrics", "127.0.0.1:0"]));
    let health = server.wait_for("metrics at ").replace("metrics at ", "").replace("metrics", "health");
    let crowd: Vec<TcpStream> =
        (0..30).map(|_| TcpStream::connect(health.split('/').nth(2).unwrap()).unwrap()).collect();
    let handles = || fs::read_dir(format!("/proc/{}/fd", server.id())).unwrap().count();
    eventually("the handles to run out", || (handles() >= 22).then_some(()));
    drop(crowd);
    eventually("health", || {
        let response = minreq::get(&health).with_timeout(PATIENCE.as_secs()).send().ok()?;
        (response.status_code == 200).then_some(())
    });
    assert_eq!(players_connected(&address, 1), 1);
}

#[test]
fn a_server_whose_ticks_take_longer_than_they_last_keeps_its_frames_short_and_stops_when_told() {
    let folder = tempfile::tempdir().unwrap();
    let arena = folder.path().join("arena.toml");
    // Every query of every hunter meets all of these.
    let blocks = "{ min = [-2, -1, -2], max = [2, 0, 2] },".repeat(20_000);
    fs::write(&arena, format!("block = [{blocks}]\nspawn = [{{ at = [0, 0, 0] }}]")).unwrap();
    let (mut server, _) =
        Process::server(&["--bots", "64", "--metrics", "127.0.0.1:0", "--arena", arena.to_str().unwrap()]);
    let metrics = server.wait_for("metrics at ").replace("metrics at ", "");
    let [frames, ticks] = eventually("ten frames", || {
        let page = minreq::get(&metrics).with_timeout(PATIENCE.as_secs()).send().ok()?;
        let read =
            |name: &str| page.as_str().ok()?.lines().find_map(|line| line.strip_prefix(name)?.parse::<u32>().ok());
        Some([read("swoop_frame_seconds_count ")?, read("swoop_ticks_total ")?]).filter(|[frames, _]| *frames >= 10)
    });
    assert!(ticks <= 6 * frames, "{ticks} ticks in {frames} frames");
    assert!(server.terminate().success());
}
