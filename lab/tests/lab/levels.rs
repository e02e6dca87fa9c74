//! Imported levels and what moves in them, through the netcode.

use std::sync::Arc;
use swoop_lab::files::find_files;

use indicatif::ProgressBar;
use swoop_bots::{Routes, Way};
use swoop_lab::bot_match::BotMatch;
use swoop_lab::driver::Reflex;
use swoop_lab::scenario::Scenario;
use swoop_lab::stage::Stage;
use swoop_net::client::View;
use swoop_replay::Replay;
use swoop_server::Config;
use swoop_shared::arena::geometry::{Facet, Geometry, Surface};
use swoop_shared::arena::layout::Layout;
use swoop_shared::arena::{Arena, Solid};
use swoop_shared::event::Event;
use swoop_shared::game::{Entry, MatchMode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::{YARD, kit, link, repository, rules};

fn bastion() -> Rules {
    swoop_levels::load_rules("bastion", None).unwrap()
}

fn facets(solid: &Solid, brush: Option<u32>) -> Vec<Facet> {
    let around = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|side| Vec2::from(side) * solid.half.xz());
    let top = around.map(|local| at_height(solid.place(local), solid.top(local.x)));
    let low = top.map(|corner| corner.with_y(solid.bottom()));
    let sides = (0..4).map(|n| [low[n], low[(n + 1) % 4], top[(n + 1) % 4], top[n]]);
    let triangles =
        sides.chain([top, [low[3], low[2], low[1], low[0]]]).flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    triangles.map(|corners| Facet { corners, surface: Surface { brush, ..Surface::default() } }).collect()
}

#[test]
fn every_movement_scenario_holds_on_brushes_and_on_meshes() {
    let mut failures = Vec::new();
    for file in ["movement", "levels"]
        .map(|kind| find_files(&repository().join("assets/scenarios").join(kind)).unwrap())
        .concat()
    {
        for are_brushes in [true, false] {
            let mut scenario = Scenario::read(&file, &Tuning::default()).unwrap();
            let Rules { tuning, arena } = &*scenario.rules;
            let solids = (0..).zip(&arena.shapes.solids);
            let all: Vec<Facet> =
                solids.flat_map(|(number, solid)| facets(solid, are_brushes.then_some(number))).collect();
            let layout =
                Layout { block: Vec::new(), ramp: Vec::new(), geometry: Geometry::pack(&all), ..arena.layout.clone() };
            scenario.rules = Arc::new(Rules { tuning: tuning.clone(), arena: Arena::new(layout).unwrap() });
            scenario.controls.clear();
            let found = scenario.test(None).unwrap();
            failures.extend(found.into_iter().map(|failure| format!("{}, {are_brushes}: {failure}", file.display())));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn bots_use_all_of_the_bastion_with_no_correction_but_deaths_and_its_replay_holds_it() {
    let (rules, file) = (Arc::new(bastion()), tempfile::NamedTempFile::new().unwrap());
    let routes = Routes::survey(&rules);
    assert!([Way::Pad, Way::Portal, Way::Mover, Way::Rail].iter().all(|way| routes.census().contains_key(way)));
    for (kit, spawn) in
        rules.tuning.playable().flat_map(|kit| rules.arena.layout.spawn.iter().map(move |spawn| (kit, spawn)))
    {
        let [from, to] = [spawn, &rules.arena.layout.spawn[0]].map(|spawn| spawn.at.get());
        assert!(routes.connects(from, to, kit) && routes.connects(to, from, kit), "{from}");
    }
    let bot_match =
        BotMatch::new(Config::new(Arc::clone(&rules), MatchMode::Brawl), 8, Some(link("rtt=240")), 180 * 60);
    let summary = BotMatch { record: Some(file.path().to_owned()), ..bot_match }.run(&ProgressBar::hidden()).unwrap();
    assert_eq!(
        (summary.violations, Vec::from_iter(summary.corrections.by_cause.keys().map(ToString::to_string))),
        (vec![], vec!["death".to_owned()])
    );
    assert!(["pad", "portal", "hazard", "death"].iter().all(|event| summary.events[event] > 0), "{:?}", summary.events);
    assert_eq!(Replay::open(file.path()).unwrap().rules.arena.layout, rules.arena.layout);
}

#[test]
fn a_bot_rides_a_mover_that_is_the_only_way() {
    let lift = "block = [{ min = [-20, -1, -6], max = [0, 0, 6] }, { min = [4, -1, -6], max = [24, 14, 6] }]\n\
                mover = [{ min = [0, -1, -2], max = [4, 0, 2], path = [[0, 14, 0]], speed = 5, wait = 1.5 }]\n\
                spawn = [{ at = [-15, 0, 0] }, { at = [20, 14, 0] }]";
    let rules = Arc::new(rules(lift, ""));
    let mut stage =
        Stage::<Reflex>::new(Config { bots: Some(1), ..Config::new(rules, MatchMode::Brawl) }, 1, None).unwrap();
    let (target, home) = (stage.ids[0], Vec3::new(20.0, 14.0, 0.0));
    stage.authority_mut().game.recast(target, Entry { home: Some(home), ..Entry::default() }, Vec3::ZERO, 0);
    stage.run(2);
    let bot = stage.game().players().map(|player| player.profile.id).find(|id| *id != target).unwrap();
    stage.authority_mut().game.hunter_mut(bot).unwrap().pos = Vec3::X * -15.0;
    let is_up = |_| {
        stage.tick();
        stage.game().player(bot).unwrap().hunter.pos.y > 13.9
    };
    assert!((0..1800).any(is_up));
}

/// The first stands by with a rifle, and the second rides a small, fast mover.
fn rider(network: &str) -> Stage<Reflex> {
    let ferry = "mover = [{ min = [9, 0, -6], max = [11, 0.5, -4], path = [[0, 0, 10]], speed = 8 }]";
    let rules = Arc::new(rules(&format!("{YARD}{ferry}"), "hunter.shiv = { health = 100000, primary = 'rifle' }"));
    let mut stage = Stage::<Reflex>::new(Config::new(rules, MatchMode::Practice), 2, Some(link(network))).unwrap();
    let due = f64::from(stage.game().now()) + 60.0;
    let aboard = Vec3::new(10.0, 0.5, -5.0) + stage.game().rules().arena.at(due).offset(0);
    for (id, home) in stage.ids.clone().into_iter().zip([Vec3::ZERO, aboard]) {
        let entry = Entry { kit: kit("shiv"), home: Some(home), ..Entry::default() };
        stage.authority_mut().game.recast(id, entry, Vec3::ZERO, 60);
    }
    stage.run(180);
    assert!(stage.game().player(stage.ids[1]).unwrap().hunter.ride.is_aboard);
    stage
}

#[test]
fn others_see_a_rider_on_its_mover_and_hit_it_there() {
    for network in ["cable", "rtt=240"] {
        let mut stage = rider(network);
        *stage.driver(0) = Reflex::new(|senses| {
            let fire = if senses.now.is_multiple_of(40) { Buttons::PRIMARY } else { Buttons::empty() };
            Input::new(fire, Vec2::ZERO, (senses.enemies().next().unwrap().pos - senses.hunter.pos).xz())
        });
        let (mut strikes, mut hits) = (0, 0);
        for _ in 0..1200 {
            stage.tick();
            let (game, id) = (stage.game(), stage.ids[1]);
            let (arena, now) = (&game.rules().arena, f64::from(game.now()));
            let shown = stage.peers()[0].client.get::<View>().poses_at(now + 10.0, arena);
            let on_screen = shown.iter().find(|pose| pose.id == id).unwrap().pos - arena.at(now + 10.0).offset(0);
            let on_server = game.player(id).unwrap().hunter.pos - arena.at(now).offset(0);
            assert!(on_screen.distance(on_server) < 0.15, "{on_screen} and {on_server} on {network}");
            strikes += game.events().iter().filter(|(_, event)| event.name() == "strike").count();
            hits += game.events().iter().filter(|(_, event)| matches!(event, Event::Hit { .. })).count();
        }
        assert!(strikes >= 25 && hits == strikes, "{hits} of {strikes} on {network}");
    }
}

#[test]
fn a_large_level_reaches_those_who_play_without_a_stall() {
    let height = |x: u16, z: u16| f32::from((x.wrapping_mul(x) ^ z.wrapping_mul(7919)).wrapping_mul(31) % 400) / 2000.0;
    let corner = |x: u16, z: u16| Vec3::new(f32::from(x) / 2.0 - 50.0, -height(x, z), f32::from(z) / 2.0 - 50.0);
    let cells = (0..200)
        .flat_map(|x| (0..200).map(move |z| [corner(x, z), corner(x, z + 1), corner(x + 1, z + 1), corner(x + 1, z)]));
    let facets: Vec<Facet> = cells
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .map(|corners| Facet { corners, surface: Surface::default() })
        .collect();
    let old = rules(YARD, "");
    let layout = Layout { geometry: Geometry::pack(&facets), block: Vec::new(), ..old.arena.layout.clone() };
    let new = Rules { arena: Arena::new(layout).unwrap(), tuning: old.tuning.clone() };
    assert!(new.arena.to_toml().len() > 800_000);
    for (network, seconds) in [("cable", 2), ("mobile", 15)] {
        let mut stage =
            Stage::<Reflex>::new(Config::new(Arc::new(old.clone()), MatchMode::Brawl), 3, Some(link(network))).unwrap();
        *stage.driver(0) = Reflex::new(|senses| Input::new(Buttons::empty(), -senses.hunter.pos.xz().perp(), Vec2::X));
        stage.authority_mut().change_rules(new.clone(), false).unwrap();
        for _ in 0..seconds * 60 {
            stage.tick();
            assert!(network != "cable" || !stage.peers()[0].client.get::<View>().is_starved());
        }
        for peer in stage.peers() {
            assert!(peer.session().rules.arena == new.arena && peer.drift.wrong_ticks == 0, "{network}");
        }
    }
}
