//! The server waits for late inputs, and nothing that an honest player did is lost by it.

use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::driver::Reflex;
use swoop_lab::probe::level_stage;
use swoop_lab::scenario::{Line, Run, Scenario, extract};
use swoop_lab::stage::{Network, Stage};
use swoop_net::client::Prediction;
use swoop_replay::{Replay, Rerun};
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::{config, kit, link, spec, tuned};

fn runner(network: &str) -> Stage<Reflex> {
    let mut stage = level_stage(&Tuning::default(), &[(kit("shiv"), Vec3::ZERO)], link(network), 1).unwrap();
    *stage.driver(0) = Reflex::runner();
    stage
}

fn cut(stage: &mut Stage<Reflex>, cut: bool) {
    stage.rig_mut().unwrap().peers[0].up.cut = cut;
}

#[test]
fn a_silence_within_the_wait_corrects_nothing_and_a_longer_one_does() {
    for (silence, corrected) in [(43, false), (55, true)] {
        let mut stage = runner("cable");
        cut(&mut stage, true);
        stage.run(silence);
        cut(&mut stage, false);
        stage.run(120);
        let causes: Vec<_> =
            stage.peers()[0].meter.corrections.iter().map(|correction| correction.cause.name()).collect();
        assert!(causes.iter().all(|cause| *cause == "late_input") && causes.is_empty() != corrected, "{causes:?}");
    }
}

#[test]
fn a_wrong_guess_is_eased_out_of_what_others_see() {
    let mut stage = runner("cable");
    let place = |stage: &Stage<Reflex>| {
        stage.game().player(stage.ids[0]).map(|it| [it.published().pos, it.hunter.pos]).unwrap()
    };
    stage.run(60);
    let (mut last, mut longest_stride) = (place(&stage)[0], 0.0_f32);
    for tick in 0..60 {
        cut(&mut stage, tick < 28);
        stage.tick();
        longest_stride = longest_stride.max(std::mem::replace(&mut last, place(&stage)[0]).distance(place(&stage)[0]));
    }
    // The guess ends about 0.9 m off.
    assert!((0.2..0.5).contains(&longest_stride), "{longest_stride}");
    assert_eq!(place(&stage)[0], place(&stage)[1]);
}

#[test]
fn rules_change_on_the_same_input_for_one_who_is_waited_for() {
    let mut stage = runner("cable");
    let authority = stage.authority_mut();
    let rules = |speed: u8| Rules {
        tuning: tuned(&format!("motor.run_speed = {speed}")),
        ..Rules::clone(&authority.config.rules)
    };
    let from = [rules(12), rules(3)].map(|rules| authority.change_rules(rules, false).unwrap().unwrap())[0];
    for _ in 0..200 {
        let now = stage.game().now();
        cut(&mut stage, (from - 12..from + 10).contains(&now));
        stage.tick();
        assert_eq!(stage.peers()[0].drift.error, 0.0);
        assert!(now != from + 1 || stage.game().player(stage.ids[0]).unwrap().behind() > 5);
    }
}

#[test]
fn a_hitch_of_the_client_adds_no_lead() {
    for name in ["cable", "wifi", "mobile"] {
        let mut stage = runner(name);
        let mean_lead = |stage: &mut Stage<Reflex>, ticks: u32| {
            let lead = |_| {
                stage.tick();
                f64::from(stage.peers()[0].client.get::<Prediction>().tick() - stage.game().now())
            };
            (0..ticks).map(lead).sum::<f64>() / f64::from(ticks)
        };
        let mut added = 0.0;
        for _ in 0..10 {
            let before = mean_lead(&mut stage, 300);
            stage.rig_mut().unwrap().peers[0].stall = 6;
            stage.run(126);
            added += (mean_lead(&mut stage, 10) - before) / 10.0;
        }
        println!("{name}: {added:.2} ticks added");
        assert!(added.abs() <= 0.5, "{name}: {added}");
    }
}

#[test]
fn a_client_with_a_low_frame_rate_is_seldom_waited_for() {
    for (name, ticks_a_frame) in [("cable", 2), ("cable", 4), ("wifi", 3)] {
        let (mut stage, mut waiting) = (runner(name), 0);
        for tick in 0..4200 {
            if tick % ticks_a_frame == 0 {
                stage.rig_mut().unwrap().peers[0].stall = ticks_a_frame - 1;
            }
            stage.tick();
            waiting += u32::from(tick >= 600 && stage.game().player(stage.ids[0]).unwrap().behind() > 0);
        }
        println!("{name}, {ticks_a_frame} ticks a frame: {waiting} waits added");
        assert!(waiting <= 3600 * 4 / 100, "{name}, {ticks_a_frame} ticks a frame: {waiting}");
    }
}

#[test]
fn a_trace_shows_each_input_on_its_own_tick_whenever_it_was_played() {
    let jumps: String = (1..20)
        .map(|jump| format!("{{ tick = {}, hold = ['jump'] }}, {{ tick = {}, hold = [] }}, ", jump * 45, jump * 45 + 3))
        .collect();
    let text = |link: &str| {
        format!(
            "ticks = 900\narena = 'playground'\n[[player]]\nhunter = 'shiv'\nat = [0, 0, 0]\n{link}\ninput = [{jumps}]"
        )
    };
    let scenario =
        |link: &str| Scenario::parse(&Source::new("jumps", text(link)), Path::new(""), &Tuning::default()).unwrap();
    let (lossy, mut lines, mut waits) = (scenario("link = 'rtt=100,loss=3,burst=4'"), Vec::new(), 0);
    let mut run = Run::new(&lossy, None, 1).unwrap();
    while let Some(finished) = run.next_tick() {
        waits += usize::from(finished.is_empty());
        lines.extend(finished);
    }
    assert!(waits > 10 && lines.iter().all(|line| line.predicted == Some(line.pos)), "{waits} waits");
    let lines: Vec<Line> = lines.into_iter().map(|line| Line { predicted: None, ..line }).collect();
    assert_eq!(lines, scenario("").trace(None).unwrap());
}

#[test]
fn a_match_on_mixed_links_is_replayed_and_extracted_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let (path, links) = (folder.path().join("mixed.swoop"), vec![spec("cable"), spec("rtt=200,loss=10,burst=10")]);
    let bot_match = BotMatch::new(config("islands", MatchMode::Brawl), 6, Network::of(links), 1800);
    let summary = BotMatch { record: Some(path.clone()), ..bot_match }.run(&ProgressBar::hidden()).unwrap();
    assert!(summary.waiting_share > 0.02 && summary.violations.is_empty(), "{summary}");
    for player in &summary.by_player {
        assert_eq!(
            (player.link == "cable", player.figures.rtt_ms < 100.0),
            (player.player % 2 == 0, player.player % 2 == 0)
        );
    }
    let offline = BotMatch::new(config("islands", MatchMode::Brawl), 6, None, 1).run(&ProgressBar::hidden()).unwrap();
    assert!(summary.by_player.iter().zip(&offline.by_player).all(|(one, other)| one.hunter == other.hunter));
    let hits: u64 = summary.by_player.iter().map(|player| player.figures.hits).sum();
    assert_eq!(hits, summary.events["hit"]);

    let replay = Replay::open(&path).unwrap();
    assert_eq!(Rerun::new(&replay, Arc::clone(&replay.rules)).unwrap().verify(drop).unwrap(), None);
    for from in (100..1500).step_by(23) {
        let text = extract(&replay, from..=from + 200).unwrap();
        let scenario = Scenario::parse(&Source::new("extract", text), Path::new(""), &Tuning::default()).unwrap();
        assert_eq!(scenario.test(None).unwrap(), Vec::<String>::new(), "from {from}");
    }
}
