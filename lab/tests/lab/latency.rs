//! What being hit, and hitting, are like under latency.

use swoop_lab::driver::Reflex;
use swoop_lab::probe::{Blow, attack_a_strafer, hit_a_runner, level_stage};
use swoop_net::link::PRESETS;
use swoop_shared::game::Cause;
use swoop_shared::math::Vec3;
use swoop_shared::tuning::Tuning;

use crate::{kit, link, spec, tuned};

#[test]
fn a_scheduled_effect_begins_within_a_round_trip_and_does_not_rubber_band() {
    for (name, _) in PRESETS {
        for blow in [Blow::MajorSlow, Blow::Knockback, Blow::Spike] {
            let onsets = hit_a_runner(&Tuning::default(), blow, link(name), 100, 1).unwrap();
            println!("{name} {blow:?}: {onsets:?}");
            assert!(onsets.smooth >= 0.99, "{name} {blow:?}: {onsets:?}");
            assert!(onsets.onset_ms >= spec(name).rtt, "it began before the victim knew: {name} {blow:?}");
            assert!(onsets.onset_ms <= spec(name).rtt + 65.0, "{name} {blow:?}: {onsets:?}");
        }
    }
}

#[test]
fn an_immediate_slow_does() {
    let onsets = hit_a_runner(&tuned("onset.slow = 'immediate'"), Blow::MajorSlow, link("regional"), 50, 1).unwrap();
    println!("{onsets:?}");
    assert!(
        onsets.smooth == 0.0 && (0.4..0.55).contains(&onsets.median_error_m) && onsets.onset_ms == 0.0,
        "{onsets:?}"
    );
}

#[test]
fn what_hits_on_screen_hits_on_the_server() {
    for name in ["perfect", "cable", "wifi", "regional"] {
        for hunter in ["kai", "shiv", "rudra"] {
            let landings = attack_a_strafer(&Tuning::default(), kit(hunter), link(name), 300, 1).unwrap();
            println!("{name} {hunter}: {landings}");
            assert!(landings.hit_on_screen > 100 && landings.share() >= 0.98, "{hunter} on {name}: {landings}");
        }
    }
}

#[test]
fn without_rewind_most_of_it_misses() {
    let landings = attack_a_strafer(&tuned("combat.rewind = 0"), kit("kai"), link("regional"), 100, 1).unwrap();
    println!("{landings}");
    assert!(landings.hit_on_screen > 50 && landings.share() < 0.5, "{landings}");
}

#[test]
fn frames_seldom_starve_and_inputs_are_seldom_late() {
    const MINUTES: u32 = 5;
    for name in ["cable", "wifi", "regional"] {
        let mut stage = level_stage(&Tuning::default(), &[(kit("shiv"), Vec3::ZERO); 4], link(name), 1).unwrap();
        (0..4).for_each(|player| *stage.driver(player) = Reflex::runner());
        stage.run(MINUTES * 3600);
        for meter in stage.peers().iter().map(|peer| &peer.meter) {
            let late = meter.corrections.iter().filter(|correction| correction.cause == Cause::LateInput).count();
            let starved = f64::from(meter.starved_frames) / f64::from(meter.frames);
            println!("{name}: {late} late in {MINUTES} minutes, {starved:.4} starved");
            assert!(late < 2 * MINUTES as usize && late == meter.corrections.len(), "{name}: {:?}", meter.corrections);
            assert!(starved < 0.01, "{name}: {starved}");
        }
    }
}
