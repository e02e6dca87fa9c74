//! Faults that other networked games have shipped.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::Resource;
use lightyear::prelude::{PredictionManager, PredictionMetrics, RollbackMode};
use swoop_bots::Senses;
use swoop_lab::driver::{Driver, Reflex};
use swoop_lab::probe::level_stage;
use swoop_lab::rig::Rig;
use swoop_lab::stage::Stage;
use swoop_net::client::{FrameLog, Prediction, Status, View};
use swoop_net::join::{Hello, Refusal};
use swoop_net::link::LinkSpec;
use swoop_net::packed_rules::PackedRules;
use swoop_net::protocol::ClientMessage;
use swoop_server::{Authority, Config};
use swoop_shared::game::{Cause, Entry, Hit, MatchMode};
use swoop_shared::hunter::Stance;
use swoop_shared::input::{Buttons, Input, Latch};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK;
use swoop_shared::tuning::Tuning;
use swoop_tests::eventually;

use crate::{config, hello, kit, link, spec, tuned};

fn stage(hunters: &[(&str, [f32; 3])], network: &str) -> Stage<Reflex> {
    let cast: Vec<_> = hunters.iter().map(|(name, at)| (kit(name), Vec3::from(*at))).collect();
    level_stage(&Tuning::default(), &cast, link(network), 1).unwrap()
}

/// Each event's count on the server, and as the first client played it.
#[derive(Default)]
struct Counts(BTreeMap<&'static str, [u32; 2]>);

impl Counts {
    fn read_server(&mut self, rig: &Rig) {
        rig.server.game().events().iter().for_each(|(_, event)| self.0.entry(event.name()).or_default()[0] += 1);
    }

    fn read_client(&mut self, rig: &Rig) {
        let events = &rig.peers[0].client.get::<FrameLog>().events;
        events.iter().for_each(|timed| self.0.entry(timed.event.name()).or_default()[1] += 1);
    }

    fn run(&mut self, stage: &mut Stage<Reflex>, ticks: u32) {
        for _ in 0..ticks {
            stage.tick();
            self.read_server(stage.rig().unwrap());
            self.read_client(stage.rig().unwrap());
        }
    }
}

#[derive(Resource, Default)]
struct Fingers(Latch);

impl Driver for Fingers {
    fn decide(&mut self, _: &Senses) -> Input {
        Input::new(self.0.tick(), Vec2::ZERO, Vec2::X)
    }
}

#[test]
fn every_one_frame_tap_is_one_action_at_20_and_at_240_frames_a_second() {
    for fps in [20, 240] {
        let (mut rig, mut counts) = (Rig::new(config("islands", MatchMode::Brawl)), Counts::default());
        rig.join(Hello { hunter: Some("shiv".to_owned()), ..hello("taps") }, Fingers::default(), spec("cable"))
            .unwrap();
        rig.sync().unwrap();
        // A quarter of a tick at a time. Each tap is down for one frame, and they fall at every phase of a tick.
        let (frame, tap) = (240 / fps, if fps == 20 { 48 } else { 49 });
        for quarter in 0..103 * tap + 600 {
            if quarter % frame == 0 {
                let tapped = quarter % tap == 0 && (10..110).contains(&(quarter / tap));
                let buttons = if tapped { Buttons::PRIMARY } else { Buttons::empty() };
                rig.peers[0].client.get_mut::<Fingers>().0.frame(buttons, buttons);
                rig.client_frame(0, TICK * frame / 4);
                counts.read_client(&rig);
            }
            if quarter % 4 == 3 {
                rig.server_frame();
                counts.read_server(&rig);
            }
            rig.wait(TICK / 4);
        }
        assert_eq!(counts.0["attack"], [100, 100], "at {fps} frames a second");
    }
}

#[test]
fn a_rollback_on_every_frame_plays_each_jump_and_attack_once() {
    let (mut stage, mut counts) = (stage(&[("shiv", [0.0; 3])], "regional"), Counts::default());
    stage.rig_mut().unwrap().peers[0].client.get_mut::<PredictionManager>().rollback_policy.state =
        RollbackMode::Always;
    let mut ticks = 0..;
    *stage.driver(0) = Reflex::new(move |_| {
        let due = ticks.next().is_some_and(|tick| tick < 400 && tick % 40 == 0);
        Input::new(if due { Buttons::JUMP | Buttons::PRIMARY } else { Buttons::empty() }, Vec2::X, Vec2::X)
    });
    counts.run(&mut stage, 500);
    assert!(stage.peers()[0].client.get::<PredictionMetrics>().rollbacks > 300);
    assert_eq!([counts.0["jump"], counts.0["land"], counts.0["attack"]], [[10, 10]; 3]);
}

#[test]
fn prediction_recovers_soon_after_a_stall_of_either_end() {
    for network in ["cable", "regional"] {
        for (client, server, allowed) in [(18, 0, 60), (120, 0, 120), (0, 120, 120)] {
            let mut stage = stage(&[("shiv", [0.0; 3])], network);
            *stage.driver(0) = Reflex::runner();
            stage.run(60);
            let rig = stage.rig_mut().unwrap();
            (rig.peers[0].stall, rig.server_stall) = (client, server);
            stage.run(client + server + allowed);
            for tick in 0..300 {
                stage.tick();
                let peer = &stage.peers()[0];
                assert_eq!(
                    (peer.session().status, peer.drift.wrong_ticks),
                    (Status::Playing, 0),
                    "{network}, {client}, {server}: tick {tick}"
                );
            }
        }
    }
}

#[test]
fn a_client_whose_clock_is_off_by_half_a_percent_stays_right_for_ten_minutes() {
    let mut stage = stage(&[("shiv", [0.0; 3]); 2], "cable");
    for (player, rate) in [1.005, 0.995].into_iter().enumerate() {
        *stage.driver(player) = Reflex::runner();
        stage.rig_mut().unwrap().peers[player].clock_rate = rate;
    }
    for _ in 0..36_000 {
        stage.tick();
        assert!(stage.peers().iter().all(|peer| peer.drift.wrong_ticks == 0));
    }
    assert!(
        stage.peers().iter().all(|peer| peer.session().status == Status::Playing && peer.meter.starved_frames < 360)
    );
}

#[test]
fn a_glide_survives_200_ms_without_inputs_and_a_long_silence_lets_go() {
    let (mut stage, mut counts) = (stage(&[("shiv", [0.0; 3])], "cable"), Counts::default());
    let id = stage.ids[0];
    stage.authority_mut().game.recast(id, Entry { home: Some(Vec3::Y * 3.9), ..Entry::default() }, Vec3::ZERO, 30);
    *stage.driver(0) = Reflex::new(|senses| {
        Input::new(if senses.hunter.pos.y > 0.0 { Buttons::JUMP } else { Buttons::empty() }, Vec2::X, Vec2::X)
    });
    counts.run(&mut stage, 50);
    for (silence, stance) in [(12, Stance::Glide), (50, Stance::Air)] {
        stage.rig_mut().unwrap().peers[0].up.cut = true;
        counts.run(&mut stage, silence);
        assert_eq!(stage.game().player(id).unwrap().published().stance(), stance);
        assert_eq!(counts.0["glide_open"][0], 1);
        stage.rig_mut().unwrap().peers[0].up.cut = false;
        counts.run(&mut stage, 20);
    }
}

#[test]
fn two_hunters_who_knock_each_other_back_on_one_tick_are_each_thrown_once() {
    let (mut stage, mut counts) =
        (stage(&[("rudra", [0.0; 3]), ("rudra", [2.0, 0.0, 0.0])], "rtt=300"), Counts::default());
    let press = stage.game().now() + 40;
    for (player, aim) in [Vec2::X, Vec2::NEG_X].into_iter().enumerate() {
        *stage.driver(player) = Reflex::new(move |senses| {
            Input::new(if senses.now == press { Buttons::SECONDARY } else { Buttons::empty() }, Vec2::ZERO, aim)
        });
    }
    counts.run(&mut stage, 200);
    assert_eq!([counts.0["hit"], counts.0["knockback"]], [[2, 2]; 2]);
    for (peer, id) in stage.peers().iter().zip(&stage.ids) {
        let hunter = &stage.game().player(*id).unwrap().hunter;
        assert!((hunter.pos.x - 1.0).abs() > 1.8 && peer.meter.corrections.is_empty());
        assert_eq!(peer.client.get::<Prediction>().hunter(), Some(hunter));
    }
}

#[test]
fn someone_who_joins_late_sees_idle_players_and_the_score_but_no_old_effects() {
    let mut rig = Rig::new(config("islands", MatchMode::Brawl));
    ["idle", "victim"]
        .into_iter()
        .for_each(|name| rig.join(hello(name), Reflex::default(), LinkSpec::PERFECT).unwrap());
    rig.sync().unwrap();
    let [idle, victim] = [0, 1].map(|peer| rig.peers[peer].id().unwrap());
    rig.server.authority_mut().game.deal(Hit { by: Some(idle), ..Hit::plain(victim, 5000.0) });
    rig.run(3600);

    rig.join(hello("late"), Reflex::default(), spec("regional")).unwrap();
    for _ in 0..240 {
        rig.tick();
        assert!(rig.peers[2].client.get::<FrameLog>().events.iter().all(|timed| timed.tick > 3600));
    }
    let late = &rig.peers[2];
    assert_eq!(
        (late.session().scoreboard.roster[&idle].kills, late.session().scoreboard.roster[&victim].deaths),
        (1, 1)
    );
    let seen = late.client.get::<View>().poses().iter().find(|pose| pose.id == idle).unwrap();
    assert!(seen.pos.distance(rig.server.game().player(idle).unwrap().hunter.pos) < 0.02);
}

#[test]
fn leaving_and_rejoining_twenty_times_leaves_nothing_behind() {
    let (mut rig, mut entities) = (Rig::new(config("islands", MatchMode::Brawl)), Vec::new());
    rig.join(hello("stays"), Reflex::default(), LinkSpec::PERFECT).unwrap();
    for _ in 0..20 {
        rig.join(hello("visits"), Reflex::runner(), spec("cable")).unwrap();
        rig.sync().unwrap();
        rig.leave(1);
        rig.run(30);
        entities.push(rig.server.entity_count());
        let stays = &rig.peers[0];
        assert_eq!(
            (
                rig.server.game().players().count(),
                stays.session().scoreboard.roster.len(),
                stays.client.get::<View>().poses().len()
            ),
            (1, 1, 0)
        );
    }
    assert!(entities.iter().all(|count| *count == entities[0]), "{entities:?}");
}

#[test]
fn a_teleport_whose_packets_are_lost_is_never_drawn_in_between() {
    for (far, teledash) in [(100.0, false), (3.0, true)] {
        let cast = [(kit("kai"), Vec3::Z), (kit("kai"), Vec3::ZERO)];
        let mut stage = level_stage(&tuned("teledash.start = 3"), &cast, link("cable"), 1).unwrap();
        let (id, when) = (stage.ids[1], stage.game().now() + 30);
        if teledash {
            *stage.driver(1) = Reflex::new(move |senses| {
                Input::new(if senses.now == when { Buttons::DASH } else { Buttons::empty() }, Vec2::ZERO, Vec2::X)
            });
        } else {
            stage.authority_mut().game.recast(
                id,
                Entry { home: Some(Vec3::X * far), ..Entry::default() },
                Vec3::ZERO,
                30,
            );
        }
        let mut drawn = Vec::new();
        for tick in 0..90 {
            stage.rig_mut().unwrap().peers[0].down.cut = (29..32).contains(&tick);
            stage.tick();
            drawn.push(stage.peers()[0].client.get::<View>().poses()[0].pos.x);
        }
        drawn.dedup();
        assert_eq!(drawn, [0.0, far]);
    }
}

#[test]
fn a_client_plays_on_the_servers_arena_and_tuning() {
    let rules = Rules { tuning: tuned("motor.run_speed = 11"), ..Rules::built_in("playground").unwrap() };
    let mut rig = Rig::new(Config::new(Arc::new(rules), MatchMode::Brawl));
    rig.join(hello("guest"), Reflex::runner(), spec("rtt=200")).unwrap();
    rig.sync().unwrap();
    rig.run(30);
    let peer = &rig.peers[0];
    assert!((peer.client.get::<Prediction>().hunter().unwrap().ground_speed() - 11.0).abs() < 0.01);
    assert!(peer.meter.corrections.is_empty() && !peer.session().rules.arena.layout.station.is_empty());
}

#[test]
fn bots_fill_the_teams_give_up_their_places_and_take_them_back() {
    let mut rig = Rig::new(Config { bots: None, ..config("islands", MatchMode::Rounds) });
    let teams = |rig: &Rig| {
        [0, 1].map(|team| rig.server.game().players().filter(|player| player.profile.team == Some(team)).count())
    };
    let bots = |rig: &Rig| rig.server.game().players().filter(|player| player.profile.name.starts_with("Bot")).count();
    assert_eq!((teams(&rig), bots(&rig)), ([4, 4], 8));
    ["a", "b", "c"].into_iter().for_each(|name| rig.join(hello(name), Reflex::default(), LinkSpec::PERFECT).unwrap());
    rig.sync().unwrap();
    assert_eq!((teams(&rig), bots(&rig)), ([4, 4], 5));
    rig.leave(0);
    rig.run(5);
    assert_eq!((teams(&rig), bots(&rig)), ([4, 4], 6));
}

#[test]
fn a_client_changes_hunter_between_lives_and_predicts_the_respawn() {
    let mut stage = stage(&[("shiv", [0.0; 3])], "regional");
    let id = stage.ids[0];
    stage.authority_mut().game.deal(Hit::plain(id, 5000.0));
    stage.run(30);
    stage.rig_mut().unwrap().peers[0]
        .client
        .get_mut::<swoop_net::client::Session>()
        .request(ClientMessage::Hunter(kit("rudra")));
    *stage.driver(0) = Reflex::runner();
    stage.run(240);
    let peer = &stage.peers()[0];
    assert_eq!(
        (peer.client.get::<Prediction>().hunter().unwrap().kit, peer.session().scoreboard.roster[&id].kit),
        (kit("rudra"), kit("rudra"))
    );
    assert!(peer.meter.corrections.is_empty());
}

#[test]
fn the_server_says_why_it_refuses() {
    let mut rig = Rig::new(Config { max_players: 1, ..config("islands", MatchMode::Brawl) });
    let mut refusal = |hello: Hello| rig.server.admit(hello).err();
    assert!(
        matches!(refusal(Hello { hunter: Some("grunt".to_owned()), ..hello("a") }), Some(Refusal::Invalid(why)) if why.contains("elluna"))
    );
    assert!(matches!(refusal(hello("line\nbreak")), Some(Refusal::Invalid(_))));
    assert_eq!([refusal(hello("first")), refusal(hello("second"))], [None, Some(Refusal::Full(1))]);
}

#[test]
fn a_change_of_tuning_reaches_two_running_clients_on_one_tick_and_corrects_neither() {
    let mut stage = stage(&[("shiv", [0.0; 3]), ("rudra", [30.0, 0.0, 0.0])], "regional");
    (*stage.driver(0), *stage.driver(1)) = (Reflex::runner(), Reflex::runner());
    for speed in [3.0, 12.0, 5.0, 9.0].repeat(10) {
        let authority = stage.authority_mut();
        let tuning = tuned(&format!("motor.run_speed = {speed}"));
        authority.change_rules(Rules { tuning, arena: authority.config.rules.arena.clone() }, false).unwrap();
        for _ in 0..130 {
            stage.tick();
            assert!(stage.peers().iter().all(|peer| peer.drift.error <= 0.01));
        }
        assert!(stage.game().players().all(|player| (player.hunter.vel.length() / speed - 1.0).abs() < 0.2));
    }
    assert!(stage.peers().iter().all(|peer| peer.meter.corrections.is_empty()));
}

#[test]
fn a_state_is_sent_only_while_its_owner_is_wrong_and_puts_it_right_in_one_trip() {
    let mut stage = stage(&[("shiv", [0.0; 3])], "rtt=200");
    *stage.driver(0) = Reflex::runner();
    stage.run(120);
    let bytes_in = |stage: &mut Stage<Reflex>, ticks: u32| {
        let before = stage.peers()[0].meter.bytes_down;
        stage.run(ticks);
        (stage.peers()[0].meter.bytes_down - before) / ticks as usize
    };
    let quiet = bytes_in(&mut stage, 12);

    // A fault that the server keeps no count of.
    let id = stage.ids[0];
    stage.authority_mut().game.hunter_mut(id).unwrap().pos.z += 1.0;
    stage.run(8);
    let corrections = &stage.peers()[0].meter.corrections;
    assert!(matches!(corrections[..], [only] if only.field == "pos" && only.cause == Cause::Unexplained));
    assert!(bytes_in(&mut stage, 10) > quiet + 20);
    stage.run(10);
    assert!(bytes_in(&mut stage, 12) <= quiet + 2);
    assert_eq!((stage.peers()[0].meter.corrections.len(), stage.peers()[0].drift.wrong_ticks), (1, 0));
}

#[test]
fn rules_of_many_packets_reach_a_client_over_a_lossy_link() {
    let mut stage = stage(&[("shiv", [0.0; 3])], "regional");
    let rules = Rules::built_in("expanse").unwrap();
    let layout = rules.arena.layout.clone();
    assert!(PackedRules::new(&rules.text()).pieces().count() > 3);
    stage.authority_mut().change_rules(rules, false).unwrap();
    stage.run(240);
    let peer = &stage.peers()[0];
    assert_eq!((&peer.session().rules.arena.layout, peer.drift.wrong_ticks), (&layout, 0));
}

#[test]
fn bots_that_start_without_routes_get_them_while_the_match_runs() {
    let mut authority =
        Authority::new(Config { surveys_in_background: true, bots: Some(8), ..config("islands", MatchMode::Brawl) });
    eventually("a minute in which bots take the rails", || {
        let boosts = |_| {
            authority.tick();
            authority.game.events().iter().filter(|(_, event)| event.name() == "rail_boost").count()
        };
        // Without routes a bot boosts only when a rail catches it by chance.
        ((0..3600).map(boosts).sum::<usize>() >= 10).then_some(())
    });
}
