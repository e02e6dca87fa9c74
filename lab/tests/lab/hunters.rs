//! Hunters that are made from data: in bots' hands, at random, and added to or taken from a running match.

use std::sync::Arc;

use indicatif::ProgressBar;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_bots::{Bot, Role, Routes};
use swoop_lab::bot_match::BotMatch;
use swoop_lab::driver::BotDriver;
use swoop_lab::invariants::Invariants;
use swoop_lab::measure::Pursuit;
use swoop_lab::rig::Rig;
use swoop_lab::stage::Stage;
use swoop_net::join::Hello;
use swoop_replay::{Recorder, Replay, Rerun};
use swoop_server::Config;
use swoop_shared::event::Event;
use swoop_shared::file::Source;
use swoop_shared::game::{Entry, MatchMode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::{Moves, Tuning};

use crate::{YARD, authority_of, hello, link, play, rules, spec, tuned, yard};

const BRUTE: &str = "
hunter.brute = { health = 1500, primary = 'shotgun', ability = 'tar', motor.run_speed = 5, glider.speed = 8, \
    body = { radius = 0.6, height = 2.4, low_height = 1.2 }, look = { figure = 'rudra', colour = '#8a5a2b' } }
attack.shotgun = { kind = 'hitscan', duration = 0.8, range = 9, amount = 20, pellets = 7, spread = 24, falloff = 0.5 }
attack.tar = { kind = 'area', duration = 0.3, range = 10, radius = 3, lasts = 4, every = 0.5, amount = 5, \
    slow = 0.4, slow_time = 0.6 }";

fn islands(tuning: Tuning) -> Config {
    Config::new(Arc::new(Rules { tuning, ..Rules::built_in("islands").unwrap() }), MatchMode::Brawl)
}

#[test]
fn bots_hurt_others_with_both_of_the_brutes_attacks_and_nothing_is_unexplained() {
    for network in [None, Some(link("regional"))] {
        let config = islands(tuned(BRUTE));
        let (routes, skill) = (Arc::new(Routes::survey(&config.rules)), config.skill().unwrap().clone());
        let mut stage = Stage::<BotDriver>::new(config, 5, network).unwrap();
        (0..5).for_each(|n| stage.driver(n).0 = Some(Bot::new(routes.clone(), skill.clone(), Role::Hunter, n as u64)));
        let kit = stage.game().rules().tuning.hunter.find("brute").unwrap();
        let brute = stage.game().profiles().find(|profile| profile.kit == kit).unwrap().id;
        let (mut invariants, mut hits) = (Invariants::default(), Vec::new());
        for tick in 0..7200 {
            stage.tick();
            hits.extend(stage.game().events().iter().filter_map(|(_, event)| match *event {
                Event::Hit { by, amount } if by == Some(brute) => Some(amount),
                _ => None,
            }));
            stage.peers().iter().enumerate().for_each(|(n, peer)| invariants.check_client(tick, n, &peer.client));
        }
        let tar = hits.iter().filter(|amount| **amount == 5.0).count();
        assert!(tar > 10 && hits.iter().filter(|amount| **amount > 20.0).count() > 10, "{hits:?}");
        assert_eq!(invariants.violations(), [""; 0]);
    }
}

/// One hunter with random moves, and a chain of random attacks on each button. The others are removed.
fn random_kit(rng: &mut Pcg32) -> String {
    let mut text = "[hunter]\nshiv = ''\nkai = ''\nelluna = ''\nrudra = ''\n".to_owned();
    let radius: f32 = rng.random_range(0.2..1.0);
    text += &format!(
        "[hunter.x]\nhealth = 600\nprimary = 'a0'\nsecondary = 'a1'\nability = 'a2'\ndash = '{}'\n",
        ["shiv", "roll", "teledash"].choose(rng).unwrap()
    );
    text += &format!(
        "body = {{ radius = {radius}, edge = 0.2, low_height = {}, height = {} }}\n",
        2.01 * radius,
        rng.random_range(2.01 * radius..4.0)
    );
    let of_moves =
        |key: &swoop_shared::tuning::Key| Moves::KEYS[1..].contains(&key.path[0].as_str()) && key.path[1] != "brake";
    for key in Tuning::default().keys().into_iter().filter(of_moves) {
        let (range, value) = (key.range.clone().unwrap(), key.number.unwrap() * rng.random_range(0.6..1.6));
        text += &format!(
            "{} = {}\n",
            key.path.join("."),
            if key.is_whole() { value.round() } else { value }.clamp(*range.start(), *range.end())
        );
    }
    for number in 0..5 {
        let kind = *["projectile", "hitscan", "melee", "area"].choose(rng).unwrap();
        text += &format!(
            "[attack.a{number}]\nkind = '{kind}'\nduration = 0.3\nrange = {}\namount = 30\n",
            rng.random_range(2..15)
        );
        text += match kind {
            "projectile" => "speed = 25\n",
            "melee" => "arc = 120\n",
            "area" => "radius = 2.5\n",
            _ => "",
        };
        let of_kind: &[&str] = match kind {
            "area" => &["lasts = 3\nevery = 0.25", "trap = true"],
            "melee" => &[],
            _ => &["pellets = 2\nspread = 30", "pierce = 1"],
        };
        let then = format!("then = 'a{}'", (number + 2).max(3));
        let optional = [
            "falloff = 0.7",
            "slow = 0.5\nslow_time = 1",
            "stun = 0.2",
            "knockback = -8",
            if number < 3 { &then } else { "" },
        ];
        optional.iter().chain(of_kind).filter(|_| rng.random_bool(0.4)).for_each(|keys| text += &format!("{keys}\n"));
    }
    text
}

#[test]
fn random_valid_kits_fight_cleanly_and_read_back_the_same() {
    for seed in 0..24 {
        let text = random_kit(&mut Pcg32::seed_from_u64(seed));
        let config = Config { seed, ..yard(MatchMode::Brawl, &text) };
        assert!(config.rules.text().read().unwrap().tuning == config.rules.tuning, "{text}");
        let summary = BotMatch::new(config, 4, (seed % 2 == 0).then(|| link("regional")), 900)
            .run(&ProgressBar::hidden())
            .unwrap();
        assert!(
            summary.violations.is_empty() && summary.events["hit"] > 0,
            "{text}\n{summary}\n{:?}",
            summary.violations
        );
    }
}

#[test]
fn parts_come_and_go_in_a_running_match_and_its_replay_verifies() {
    let folder = tempfile::tempdir().unwrap();
    let (path, config) = (folder.path().join("match.swoop"), yard(MatchMode::Brawl, ""));
    let (routes, skill) = (Arc::new(Routes::survey(&config.rules)), config.skill().unwrap().clone());
    let mut rig = Rig::new(config);
    let join = |rig: &mut Rig, hunter: &str| {
        let bot = BotDriver(Some(Bot::new(routes.clone(), skill.clone(), Role::Hunter, rig.peers.len() as u64)));
        rig.join(Hello { hunter: Some(hunter.to_owned()), ..hello(hunter) }, bot, spec("mobile")).unwrap();
    };
    ["kai", "shiv"].into_iter().for_each(|hunter| join(&mut rig, hunter));
    rig.sync().unwrap();
    let out = swoop_replay::create(&path).unwrap();
    let (mut recorder, mut invariants) = (Recorder::new(|| Ok(out), rig.server.game()), Invariants::default());
    let mut run = |rig: &mut Rig, overlay: &str| {
        rig.server.authority_mut().change_rules(rules(YARD, overlay), false).unwrap();
        for tick in 0..900 {
            rig.tick();
            recorder.record(rig.server.game(), &[]);
            rig.peers.iter().enumerate().for_each(|(n, peer)| invariants.check_client(tick, n, &peer.client));
        }
        let session = rig.peers[0].session();
        session
            .scoreboard
            .roster
            .values()
            .map(|profile| session.rules.tuning.hunter.name(profile.kit).to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(run(&mut rig, BRUTE), ["kai", "shiv"]);
    join(&mut rig, "brute");
    assert_eq!(run(&mut rig, BRUTE), ["kai", "shiv", "brute"]);
    let left = run(&mut rig, "hunter.kai = ''\ndash.teledash = ''\nattack.rifle = ''");
    assert!(
        left[1] == "shiv" && left.iter().all(|name| ["elluna", "rudra", "shiv"].contains(&name.as_str())),
        "{left:?}"
    );
    assert_eq!(invariants.violations(), [""; 0]);
    recorder.0.finish().unwrap();
    let replay = Replay::open(&path).unwrap();
    assert_eq!(Rerun::new(&replay, replay.rules.clone()).unwrap().verify(drop).unwrap(), None);
    let scenario = Source::new("extracted", swoop_lab::scenario::extract(&replay, 1200..=2000).unwrap());
    assert_eq!(
        swoop_lab::scenario::Scenario::parse(&scenario, folder.path(), &Tuning::default()).unwrap().test(None).unwrap(),
        [""; 0]
    );
}

#[test]
fn a_latecomer_sees_the_areas_and_a_player_has_sixteen_at_most() {
    let mut rig = Rig::new(yard(
        MatchMode::Brawl,
        "hunter.kai.primary = 'a'\nattack.a = { kind = 'area', duration = 0.1, range = 5, radius = 1, trap = true }",
    ));
    let game = &mut rig.server.authority_mut().game;
    let id = game.join(Entry { kit: crate::kit("kai"), home: Some(Vec3::Z * 15.0), ..Entry::default() });
    game.set_input(id, Input::new(Buttons::PRIMARY, Vec2::ZERO, Vec2::X));
    rig.run(300);
    rig.server.authority_mut().game.set_input(id, Input::default());
    rig.join(hello("Late"), BotDriver(None), spec("wifi")).unwrap();
    rig.sync().unwrap();
    assert_eq!(rig.peers[0].session().scoreboard.areas.values().filter(|area| area.since > 200).count(), 16);
    rig.server.authority_mut().game.leave(id);
    rig.run(60);
    assert!(rig.peers[0].session().scoreboard.areas.is_empty());
}

#[test]
fn a_body_spawns_only_where_it_fits_and_is_refused_if_that_is_nowhere() {
    let arena =
        |roof_to: u8| YARD.replacen("}]", &format!("}}, {{ min = [-20, 2, -20], max = [{roof_to}, 3, 20] }}]"), 1);
    let error = rules(&arena(20), BRUTE).checked().err().unwrap().0;
    assert!(error.contains("`hunter.brute`") && error.contains("fits no spawn"), "{error}");
    let (mut authority, []) =
        authority_of(Config::new(Arc::new(rules(&arena(0), BRUTE).checked().unwrap()), MatchMode::Brawl), []);
    let ids = [(); 6].map(|()| authority.join(Entry::default()));
    play(&mut authority, 1);
    assert!(ids.iter().all(|id| authority.game.player(*id).unwrap().hunter.pos == Vec3::X * 15.0));
    assert!(authority.change_rules(rules(&arena(20), BRUTE), false).is_err());
}

#[test]
fn the_survey_goes_by_each_hunters_own_body() {
    let door = YARD.replacen("}]", "}, { min = [-1, 0, -20], max = [1, 9, -3] }, { min = [-1, 0, 3], max = [1, 9, 20] }, { min = [-1, 2, -3], max = [1, 9, 3] }]", 1);
    let rules = rules(&door, "hunter.giant = { health = 1, body = { height = 3, low_height = 2.5 } }");
    let routes = Routes::survey(&rules);
    let passes = |name: &str| routes.connects(Vec3::X * -15.0, Vec3::X * 15.0, rules.tuning.hunter.find(name).unwrap());
    assert_eq!([passes("shiv"), passes("giant")], [true, false]);
}

#[test]
fn hit_slow_decides_chases_and_ambushes_and_a_stronger_one_decides_more() {
    for drill in [Pursuit::Chase, Pursuit::Ambush] {
        let [off, usual, strong] =
            ["hit_slow = { minor = 0, major = 0 }", "", "hit_slow = { minor = 0.7, major = 0.9 }"]
                .map(|overlay| drill.kills(&tuned(overlay), None, 100, 0).unwrap());
        assert!(
            usual.mean >= off.mean + 0.1 && usual.low > off.high && strong.mean > usual.mean,
            "{drill:?}: {off}, {usual}, {strong}"
        );
    }
}
