//! Faults planted in the server's copy of a hunter must be found, however much else is happening to it.

use swoop_lab::driver::Reflex;
use swoop_lab::probe::level_stage;
use swoop_net::client::{FrameLog, Misprediction};
use swoop_shared::event::Event;
use swoop_shared::game::Cause;
use swoop_shared::hunter::Hunter;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};

use crate::{kit, link, tuned};

/// The victim's mispredictions in a fight whose hits slow it at once, and the first tick that shows the fault.
fn fight(fault: fn(&mut Hunter)) -> (Vec<Misprediction>, u32) {
    let tuning = tuned("onset.slow = 'immediate'\nhunter.shiv.health = 100000");
    let players = [(kit("kai"), Vec3::ZERO), (kit("shiv"), Vec3::X * 4.0)];
    let mut stage = level_stage(&tuning, &players, link("cable"), 1).unwrap();
    *stage.driver(0) = Reflex::new(|senses| {
        let aim = senses.others.first().map_or(Vec2::X, |other| (other.pose.pos - senses.hunter.pos).xz());
        Input::new(Buttons::PRIMARY, Vec2::ZERO, aim)
    });
    *stage.driver(1) = Reflex::runner();
    let (mut found, mut slows, mut last_slow, mut planted) = (Vec::new(), 0, 0, 0);
    for _ in 0..600 {
        stage.tick();
        found.extend(stage.peers()[1].client.get::<FrameLog>().misprediction);
        let now = stage.game().now();
        if stage.game().events().iter().any(|(_, event)| matches!(event, Event::MinorSlow | Event::MajorSlow)) {
            slows += 1;
            last_slow = now;
        }
        if slows == 2 && now == last_slow + 2 {
            let victim = stage.ids[1];
            fault(stage.authority_mut().game.hunter_mut(victim).unwrap());
            planted = now + 1;
        }
    }
    assert!(slows > 3 && planted > 0, "{slows} slows");
    (found, planted)
}

fn unexplained(found: &[Misprediction]) -> Vec<(u32, &'static str)> {
    found.iter().filter(|wrong| wrong.cause == Cause::Unexplained).map(|wrong| (wrong.tick, wrong.field)).collect()
}

#[test]
fn a_fight_explains_all_of_its_mispredictions() {
    let (found, _) = fight(|_| {});
    assert!(found.iter().filter(|wrong| wrong.cause == Cause::Slow).count() > 3, "{found:?}");
    assert_eq!(unexplained(&found), []);
}

#[test]
fn one_wrong_field_two_ticks_after_a_slow_is_named_with_its_tick() {
    let (found, tick) = fight(|hunter| hunter.pos.z += 0.002);
    assert_eq!(unexplained(&found), [(tick, "pos")]);
    // This one moves nothing.
    let (found, tick) = fight(|hunter| hunter.dash_cooldown = 9);
    assert_eq!(unexplained(&found), [(tick, "dash_cooldown")]);
}
