//! Routes come from the simulation, for any arena and tuning.

use swoop_bots::{Routes, Way};
use swoop_shared::arena::Arena;
use swoop_shared::file::Source;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

#[test]
fn islands_needs_every_way_of_moving_and_every_hunter_gets_everywhere() {
    let rules = Rules::built_in("islands").unwrap();
    let routes = Routes::survey(&rules);
    let ways: Vec<Way> = routes.census().into_keys().collect();
    assert_eq!(ways, [Way::Run, Way::Drop, Way::Jump, Way::Mantle, Way::Slide, Way::Glide, Way::DashGlide, Way::Rail]);
    for kit in rules.tuning.playable() {
        for spawn in rules.arena.layout.spawn.iter().map(|spawn| spawn.at.get()) {
            assert!(
                routes.connects(spawn, Vec3::Y, kit) && routes.connects(Vec3::Y, spawn, kit),
                "{} and {spawn}",
                rules.tuning.hunter.name(kit)
            );
        }
    }
}

#[test]
fn a_gap_is_a_route_only_for_a_hunter_and_a_tuning_that_can_cross_it() {
    let crosses = |gap: f32, hunter: &str, overlay: &str| {
        let text = format!(
            "block = [{{ min = [-8, -1, -5], max = [0, 0, 5] }}, {{ min = [{gap}, -1, -5], max = [{}, 1.5, 5] }}]",
            gap + 8.0
        );
        let rules = Rules {
            arena: Arena::read(&Source::new("gap", text)).unwrap(),
            tuning: Tuning::default().overlaid(&Source::new("overlay", overlay)).unwrap(),
        };
        Routes::survey(&rules).connects(
            Vec3::X * -4.0,
            Vec3::new(gap + 4.0, 1.5, 0.0),
            rules.tuning.hunter.find(hunter).unwrap(),
        )
    };
    assert!(crosses(20.0, "kai", ""));
    assert!(!crosses(20.0, "kai", "glider.fuel = 0.5"));
    assert!(crosses(32.0, "shiv", "") && crosses(32.0, "elluna", ""));
    assert!(!crosses(32.0, "kai", ""));
}
