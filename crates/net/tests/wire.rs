//! The link model, and the inputs, poses and states that cross it.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_net::Bytes;
use swoop_net::link::{LinkSpec, PRESETS, Wire};
use swoop_net::snapshot::{MAX_POSES, PackedPose, pack_poses, unpack_poses};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::Vec2;

/// The delay in milliseconds of each of many packets, or `None` for a lost one.
fn delays(spec: LinkSpec, seed: u64) -> Vec<Option<f64>> {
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
        let delays = delays(spec, 1);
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
    assert_eq!(delays(wifi, 1), delays(wifi, 1));
    assert_ne!(delays(wifi, 1), delays(wifi, 2));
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
