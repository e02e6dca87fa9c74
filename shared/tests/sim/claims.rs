//! The design's claims, which must come out of the curves and the glider with no special case.

use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::input::Buttons;
use swoop_shared::trial::{GlideTicks, distance, race};
use swoop_shared::tuning::Tuning;

use crate::tuned;

const NONE: Buttons = Buttons::empty();

fn jump_if(down: bool) -> Buttons {
    if down { Buttons::JUMP } else { NONE }
}

fn best_glide(tuning: &Tuning, hunter: &str) -> (usize, f32) {
    GlideTicks::of(tuning, tuning.hunter.find(hunter).unwrap()).unwrap().best()
}

#[test]
fn hop_jump_and_long_jump_are_clearly_apart() {
    let tuning = Tuning::default();
    let [hop, jump, long] = [1, 22, u16::MAX].map(|held| {
        let path = race(&tuning, tuning.hunter.find("shiv").unwrap(), 0.0, |tick, _| jump_if(tick < held));
        path.iter().find(|hunter| hunter.mode == Mode::Ground).unwrap().pos.x
    });
    assert!(jump > 1.4 * hop && long > 1.4 * jump, "{hop}, {jump}, {long}");
}

#[test]
fn shivs_dash_dodges_sooner_and_ellunas_goes_farther() {
    let tuning = Tuning::default();
    let [shiv, elluna] =
        ["shiv", "elluna"].map(|name| race(&tuning, tuning.hunter.find(name).unwrap(), 0.0, |_, _| Buttons::DASH));
    let ticks_to_two_metres = |path: &[Hunter]| path.iter().position(|hunter| hunter.pos.x >= 2.0).unwrap();
    let length = |path: &[Hunter]| path.iter().rfind(|hunter| matches!(hunter.mode, Mode::Dash(_))).unwrap().pos.x;
    assert!(2 * ticks_to_two_metres(&shiv) <= ticks_to_two_metres(&elluna));
    assert!(length(&elluna) > 1.5 * length(&shiv));
}

#[test]
fn shivs_best_glide_is_early_and_ellunas_late() {
    let tuning = Tuning::default();
    assert!(best_glide(&tuning, "shiv").0 < 7);
    assert!(best_glide(&tuning, "elluna").0 > 20);
}

#[test]
fn the_best_glide_follows_the_curve_and_not_the_hunter() {
    let swapped = tuned("hunter.shiv.dash = 'elluna'\nhunter.elluna.dash = 'shiv'");
    assert!(best_glide(&swapped, "elluna").0 < 7);
    assert!(best_glide(&swapped, "shiv").0 > 20);
}

#[test]
fn dash_and_glide_beats_running_hopping_flicking_and_either_alone() {
    let tuning = Tuning::default();
    for name in ["shiv", "elluna", "rudra"] {
        let (kit, best) = (tuning.hunter.find(name).unwrap(), best_glide(&tuning, name).1);
        let rhythms = (1..=40).flat_map(|down| (1..=4).map(move |up| (down, up)));
        // Every rhythm of the jump button: hops, jumps, and flicks of the glider.
        let rhythmic = rhythms.map(|(down, up)| distance(&tuning, kit, |tick, _| jump_if(tick % (down + up) < down)));
        // A jump, then a glide from every tick of it, again and again.
        let gliding = (2..70).map(|open| {
            let mut airborne = 0;
            distance(&tuning, kit, |_, hunter| {
                airborne = if hunter.mode == Mode::Ground { 0 } else { airborne + 1 };
                jump_if(if airborne == 0 { !hunter.held.contains(Buttons::JUMP) } else { airborne != open })
            })
        });
        let others = [
            ("running", distance(&tuning, kit, |_, _| NONE)),
            ("dashing", distance(&tuning, kit, |_, _| Buttons::DASH)),
            ("hopping or flicking", rhythmic.fold(0.0, f32::max)),
            ("gliding", gliding.fold(0.0, f32::max)),
        ];
        for (other, far) in others {
            assert!(best > far + 1.0, "{name}: dash + glide goes {best} m, {other} {far} m");
        }
    }
}

#[test]
fn flicking_the_glider_gains_no_height_or_distance_on_holding_it() {
    let tuning = Tuning::default();
    let kit = tuning.hunter.find("shiv").unwrap();
    let held = race(&tuning, kit, 3.9, |_, _| Buttons::JUMP);
    for (down, up) in (1..=30).flat_map(|down| (1..=3).map(move |up| (down, up))) {
        let flicked = race(&tuning, kit, 3.9, |tick, _| jump_if(tick % (down + up) < down));
        for (flicked, held) in flicked.iter().zip(&held).take_while(|(flicked, _)| flicked.pos.y > 0.5) {
            assert!(flicked.pos.y <= held.pos.y && flicked.pos.x <= held.pos.x, "{down} down, {up} up");
        }
    }
}

#[test]
fn a_smooth_curve_passes_through_its_points_without_overshoot() {
    use swoop_shared::tuning::{Curve, Joins};
    for points in
        [[[0.0, 0.3], [0.4, 1.0], [0.85, 0.8], [1.0, 0.65]], [[0.0, 0.0], [0.01, 0.9], [0.99, 1.0], [1.0, 0.0]]]
    {
        let curve = Curve::try_from(points.map(Vec::from).to_vec()).unwrap();
        for span in points.windows(2) {
            let ([start, from], [end, to]) = (span[0], span[1]);
            assert!((curve.at(start, Joins::Smooth) - from).abs() < 1e-5);
            for share in 0..=100u8 {
                let value = curve.at(start + (end - start) * f32::from(share) / 100.0, Joins::Smooth);
                assert!((from.min(to) - 1e-5..=from.max(to) + 1e-5).contains(&value));
            }
        }
    }
}
