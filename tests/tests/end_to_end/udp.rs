use std::fs;
use std::process::Command;

use swoop_tests::{Process, assert_refuses, binary, json};

fn swarm(address: &str, args: &str) -> Command {
    let mut command = binary("swoop-lab");
    command.args(["swarm", "--connect", address, "--json"]).args(args.split(' '));
    command
}

#[test]
fn a_swarm_fights_on_a_real_server_over_a_lossy_link() {
    let (_server, address) = Process::server(&["--bots", "2"]);
    let summary = json(&mut swarm(&address, "--players 8 --seconds 25 --link regional"));
    assert_eq!([&summary["ticks"], &summary["connected"]], [1500, 8]);
    for event in ["jump", "attack", "hit"] {
        assert!(summary["events"][event].as_u64().unwrap() > 0, "{summary}");
    }
    assert!(summary.get("state_hash").is_none());
}

#[test]
fn the_round_trip_that_a_link_adds_is_measured_to_within_two_frames() {
    let (_server, address) = Process::server(&[]);
    let rtt = |link: &str| {
        json(&mut swarm(&address, &format!("--players 2 --seconds 4 --link {link}")))["rtt_ms"].as_f64().unwrap()
    };
    let base = rtt("perfect");
    for asked in [100.0, 300.0] {
        let added = rtt(&format!("rtt={asked}")) - base;
        assert!((added - asked).abs() <= 34.0, "asked for {asked} ms, measured {added} more than {base}");
    }
}

#[test]
fn an_absent_server_and_a_full_one_each_say_so() {
    let (mut server, address) = Process::server(&["--max-players", "1"]);
    assert_refuses(&mut swarm(&address, "--players 2"), 1, &[&address, "full"]);
    server.terminate();
    assert_refuses(&mut swarm(&address, "--players 1"), 1, &[&address, "swoop-server"]);
}

#[test]
fn on_sigterm_the_server_tells_its_clients_and_exits_cleanly() {
    let (mut server, address) = Process::server(&[]);
    let mut clients = Process::start(&mut swarm(&address, "--players 1 --seconds 80"));
    server.wait_for("joined");
    assert!(server.terminate().success());
    clients.wait_for("the server closed the connection");
    assert_eq!(clients.wait().code(), Some(1));
}

#[test]
fn the_server_runs_alone_in_an_empty_folder_on_each_name_for_loopback() {
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("swoop-server");
    // A copy made by another process: a file that this one had open for writing might be too busy to run.
    assert!(Command::new("cp").arg(binary("swoop-server").get_program()).arg(&copy).status().unwrap().success());
    let has_ipv6 = fs::read_to_string("/proc/net/if_inet6").is_ok_and(|addresses| addresses.contains(" lo"));
    for host in ["localhost", "127.0.0.1", "[::1]"].into_iter().filter(|host| has_ipv6 || *host != "[::1]") {
        let (_server, address) =
            Process::listening(Command::new(&copy).current_dir(&folder).args(["--bind", &format!("{host}:0")]));
        let port = address.rsplit(':').next().unwrap();
        assert_eq!(json(&mut swarm(&format!("{host}:{port}"), "--players 1 --seconds 0.5"))["connected"], 1, "{host}");
    }
}

/// The server's join token lasts half a minute, and a survey may take longer. So the clients connect first.
#[test]
fn a_swarm_joins_before_it_has_surveyed_the_arena() {
    let folder = tempfile::tempdir().unwrap();
    let [arena, tuning] = ["arena.toml", "tuning.toml"].map(|name| folder.path().join(name).display().to_string());
    // Its survey takes many minutes.
    fs::write(&arena, swoop_lab::bench::tiled_expanse(12).text()).unwrap();
    fs::write(&tuning, "motor.run_speed = 0.5").unwrap();
    let (server, address) = Process::server(&["--arena", &arena, "--tuning", &tuning]);
    let _swarm = Process::start(&mut swarm(&address, "--players 1 --seconds 1"));
    server.wait_for("joined");
}

#[test]
fn the_benchmark_joins_and_commands_the_server_that_it_starts() {
    let server = swoop_tests::binary("swoop-server");
    let waits = swoop_lab::bench::waits(server.get_program().as_ref(), &swoop_net::link::LinkSpec::PERFECT).unwrap();
    assert_eq!(waits.iter().map(|wait| wait.arena).collect::<Vec<_>>(), ["islands", "10x expanse"]);
}
