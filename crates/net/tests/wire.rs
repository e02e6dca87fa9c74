//! The link model, and the inputs, poses and states that cross it.

use std::sync::Arc;
use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_net::Bytes;
use swoop_net::link::{LinkSpec, PRESETS, PingLog, Wire};
use swoop_net::snapshot::{MAX_POSES, PackedPose, pack_poses, unpack_poses};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::Vec2;
use swoop_shared::time::TICK;

/// The delay in milliseconds of each of many packets, or `None` for a lost one.
fn delays(spec: &LinkSpec, seed: u64) -> Vec<Option<f64>> {
    let [mut wire, _] = Wire::pair(spec, seed);
    let send = |_| {
        wire.send(Bytes::new(), Duration::ZERO);
        let due = wire.next_arrival()?;
        wire.receive(due).map(|_| due.as_secs_f64() * 1000.0)
    };
    (0..200_000).map(send).collect()
}

#[test]
fn each_preset_delays_and_loses_what_it_says() {
    for (name, spec) in PRESETS {
        let delays = delays(&spec, 1);
        let lost = delays.iter().filter(|delay| delay.is_none()).count() as f64;
        let bursts = delays.windows(2).filter(|pair| pair[0].is_some() && pair[1].is_none()).count() as f64;
        assert!((lost / 2000.0 - spec.loss).abs() <= 0.1 * spec.loss, "{name} lost {lost}");
        assert!(lost == 0.0 || (lost / bursts - spec.burst).abs() <= 0.1 * spec.burst, "{name} had {bursts} bursts");
        let spread = delays.iter().flatten().map(|delay| (delay - spec.rtt / 2.0).abs()).fold(0.0, f64::max);
        assert!((spread - spec.jitter).abs() < 0.01, "{name} varied by {spread}");
    }
}

#[test]
fn a_seed_gives_one_link_and_another_seed_another() {
    let wifi = "wifi".parse().unwrap();
    assert_eq!(delays(&wifi, 1), delays(&wifi, 1));
    assert_ne!(delays(&wifi, 1), delays(&wifi, 2));
}

#[test]
fn a_link_is_a_name_or_keys_within_limits() {
    assert_eq!("loss=2, rtt=120".parse(), Ok(LinkSpec { rtt: 120.0, loss: 2.0, ..LinkSpec::PERFECT }));
    for (text, word) in [
        ("fibre", "cable"),
        ("rtt=-1", "0 to 700"),
        ("loss=nan", "0 to 50"),
        ("lag=3", "jitter"),
        ("burst=0", "1 to 100"),
    ] {
        assert!(text.parse::<LinkSpec>().unwrap_err().contains(word), "{text}");
    }
}

#[test]
fn no_move_that_can_be_sent_is_longer_than_one() {
    let forged: Input = postcard::from_bytes(&[0, 0x80, 0x80, 0, 0, 0, 0, 0]).unwrap();
    for input in [forged, Input::new(Buttons::empty(), Vec2::ONE, Vec2::ZERO)] {
        assert!((input.movement().length() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn poses_arrive_exactly_whoever_the_baseline_has_and_lacks() {
    let mut rng = Pcg32::seed_from_u64(1);
    for _ in 0..2000 {
        let (share, reach) = (rng.random_range(0.0..1.0), i32::MAX >> rng.random_range(0..31));
        let [baseline, poses] = [(); 2].map(|()| {
            let ids: Vec<u8> = (0..=u8::MAX).filter(|_| rng.random_bool(share)).take(MAX_POSES).collect();
            let pose = |id| PackedPose { id, columns: [(); 10].map(|()| rng.random_range(-reach..=reach)) };
            ids.into_iter().map(pose).collect::<Vec<_>>()
        });
        assert_eq!(unpack_poses(&pack_poses(poses.iter(), baseline.iter()), &baseline), Some(poses));
    }
}

/// What each tick's packets meet in one loop of a log: the round trip, or `None` if either is lost.
fn played(log: &str, ticks: u32) -> Vec<Option<u128>> {
    let log = Some(Arc::new(PingLog::parse(String::new(), log).unwrap()));
    let mut wires = Wire::pair(&LinkSpec { log, ..LinkSpec::PERFECT }, 3);
    let trip = |tick: u32| {
        let delays = wires.each_mut().map(|wire| {
            wire.send(Bytes::new(), TICK * tick);
            let due = wire.next_arrival()?;
            wire.receive(due).map(|_| due - TICK * tick)
        });
        Some((delays[0]? + delays[1]?).as_millis())
    };
    let mut trips: Vec<_> = (0..ticks).map(trip).collect();
    let first = trips.iter().position(|trip| *trip == Some(10)).unwrap();
    trips.rotate_left(first);
    trips
}

#[test]
fn every_system_s_ping_log_plays_its_delays_and_losses_in_a_loop() {
    let linux = |seq: u32, ms: u32| format!("64 bytes from ::1: icmp_seq={seq} ttl=63 time={ms}.0 ms\n");
    let windows = |ms: u32| format!("Reply from 127.0.0.1: bytes=32 time={ms}ms TTL=57\r\n");
    let logs = [
        [
            "PING ::1 56 data bytes\n".to_owned(),
            linux(1, 10),
            linux(4, 30),
            linux(5, 20),
            "3 received, time 4005ms".to_owned(),
        ]
        .concat(),
        [linux(65534, 10), linux(2, 20), linux(1, 30), linux(1, 99).replace('\n', " (DUP!)\n")].concat(),
        [
            linux(0, 10),
            "Request timeout for icmp_seq 1\nRequest timeout for icmp_seq 3\n".to_owned(),
            linux(3, 30),
            linux(4, 20),
        ]
        .concat(),
        [linux(1, 10), linux(4, 30), linux(1, 20)]
            .map(|line| format!("time=12:00 [17.5] {line}"))
            .concat()
            .replace('\n', "\r"),
        [
            windows(10),
            "Request timed out.\r\nReply from 127.0.0.1: Destination host unreachable.\r\n".to_owned(),
            windows(30),
            windows(20),
            "Minimum = 10ms".to_owned(),
        ]
        .concat(),
    ];
    for log in logs {
        assert_eq!(played(&log, 10), [Some(10), None, None, Some(30), Some(20)].repeat(2), "{log}");
    }
}

#[test]
fn a_ping_log_is_read_as_powershell_saves_it_and_a_useless_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(folder.path().join("a=b.log"), bytes).unwrap();
        LinkSpec::read("a=b.log", folder.path())
    };
    let utf16: Vec<u8> = "\u{feff}Reply from ::1: time<1ms\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(&utf16).unwrap().rtt, 1.0);
    let gaps: String = (0..100).map(|line| format!("icmp_seq={} time=1 ms\n", line * 30_000)).collect();
    let bad: [(&[u8], &str); 5] = [
        (b"", "no reply"),
        (b"Request timed out.", "no reply"),
        (b"icmp_seq=1 time=900 ms", "the limit is 700"),
        (gaps.as_bytes(), "at most 1000000 pings"),
        (&vec![b' '; 33 << 20], "at most 32 MiB"),
    ];
    for (bytes, words) in bad {
        assert!(read(bytes).is_err_and(|error| error.contains(words) && error.contains("a=b.log")), "{words}");
    }
}
