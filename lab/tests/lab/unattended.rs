//! A server that has been up for a month, whose disk fills or stalls, or whose packets stop arriving.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::client::{Prediction, Ticket, View};
use swoop_net::link::{LinkSpec, Wire};
use swoop_output::Output;
use swoop_replay::Replay;
use swoop_server::{Config, Recording};
use swoop_shared::game::{Match, MatchMode};
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::Tuning;
use swoop_tests::{PATIENCE, eventually};

use crate::{authority_of, config, hello, level, play, spec, yard};

#[test]
fn a_server_that_is_a_month_or_a_year_old_plays_like_a_fresh_one() {
    let leads = |days: u32| {
        let mut rig = Rig::new(yard(MatchMode::Practice, "motor.run_speed = 2"));
        let game = &mut rig.server.authority_mut().game;
        let aged = game.save().replacen("\"tick\":0", &format!("\"tick\":{}", days * 86_400 * TICK_HZ), 1);
        *game = Match::resume(&aged, Arc::clone(game.rules())).unwrap();
        rig.join(hello("Guest"), Reflex::runner(), spec("cable")).unwrap();
        rig.sync().unwrap();
        let lead = |_| {
            rig.tick();
            rig.peers[0].client.get::<Prediction>().tick().wrapping_sub(rig.server.game().now())
        };
        let leads: Vec<u32> = (0..20 * TICK_HZ).map(lead).collect();
        assert_eq!((rig.server.game().now() / 86_400 / TICK_HZ, rig.peers[0].meter.corrections.len()), (days, 0));
        (leads.iter().copied().min(), leads.iter().copied().max())
    };
    assert_eq!([4, 30, 365].map(leads), [leads(0); 3]);
}

#[test]
fn after_any_outage_short_of_a_timeout_the_first_frame_that_arrives_is_read() {
    for outage in [60, 255, 260, 290, 520] {
        let mut rig = Rig::new(yard(MatchMode::Practice, ""));
        ["A", "B"].into_iter().for_each(|name| rig.join(hello(name), Reflex::runner(), spec("perfect")).unwrap());
        rig.sync().unwrap();
        rig.peers[0].down.cut = true;
        rig.run(outage);
        rig.peers[0].down.cut = false;
        for _ in 0..5 {
            rig.run(2);
            assert_eq!(rig.peers[0].client.get::<View>().newest(), rig.server.game().now() - 1, "after {outage} ticks");
        }
    }
}

/// Whether each replay in the folder is complete, and its mode, oldest first.
fn recorded(folder: &Path) -> Vec<(bool, String)> {
    let files = fs::read_dir(folder).unwrap().filter_map(|file| Replay::open(&file.unwrap().path()).ok());
    let mut replays: Vec<Replay> = files.collect();
    replays.sort_by_key(|replay| replay.header.first_tick);
    replays.iter().map(|replay| (replay.complete, replay.name.rsplit('-').next().unwrap().to_owned())).collect()
}

#[test]
fn each_match_that_an_admin_starts_gets_a_file() {
    let (folder, (mut authority, _)) =
        (tempfile::tempdir().unwrap(), authority_of(yard(MatchMode::Brawl, ""), ["shiv"; 2]));
    authority.recording = Some(Recording::new(folder.path().to_owned(), &authority.game));
    for mode in [MatchMode::Rounds, MatchMode::Rounds, MatchMode::Practice] {
        authority.new_match(mode);
        play(&mut authority, 300);
    }
    authority.recording.take().unwrap().finish(PATIENCE).unwrap();
    let modes = ["brawl", "rounds", "rounds", "practice"];
    assert_eq!(recorded(folder.path()), modes.map(|mode| (true, format!("{mode}.swoop"))));
}

#[test]
fn the_match_after_a_full_disk_is_recorded() {
    let (folder, (mut authority, _)) =
        (tempfile::tempdir().unwrap(), authority_of(yard(MatchMode::Brawl, ""), ["shiv"]));
    let disk = |folder: &Path, name: &str| match name.contains("brawl") {
        true => swoop_replay::create(Path::new("/dev/full")),
        false => Output::create_in(folder, name),
    };
    authority.recording = Some(Recording::with_disk(folder.path().to_owned(), Arc::new(disk), &authority.game));
    play(&mut authority, 600);
    authority.new_match(MatchMode::Practice);
    play(&mut authority, 600);
    drop(authority.recording.take().unwrap().finish(PATIENCE));
    assert_eq!(recorded(folder.path()), [(true, "practice.swoop".to_owned())]);
}

#[test]
fn a_disk_that_stalls_cuts_the_recording_and_holds_up_no_tick() {
    let (folder, (mut authority, _)) =
        (tempfile::tempdir().unwrap(), authority_of(yard(MatchMode::Practice, ""), ["shiv"]));
    let gate = Arc::new(Mutex::new(()));
    let (stall, waits) = (gate.lock().unwrap(), Arc::clone(&gate));
    let disk = move |folder: &Path, name: &str| {
        drop(waits.lock());
        Output::create_in(folder, name)
    };
    authority.recording = Some(Recording::with_disk(folder.path().to_owned(), Arc::new(disk), &authority.game));
    play(&mut authority, 300 * TICK_HZ);
    drop(stall);
    eventually("the first minute", || (!recorded(folder.path()).is_empty()).then_some(()));
    authority.new_match(MatchMode::Brawl);
    play(&mut authority, 300);
    authority.recording.take().unwrap().finish(PATIENCE).unwrap();
    assert_eq!(recorded(folder.path()), [(false, "practice.swoop".to_owned()), (true, "brawl.swoop".to_owned())]);
}

#[test]
fn one_app_plays_on_a_second_server_with_nothing_left_of_the_first() {
    let mut first = Rig::new(Config { bots: Some(5), ..config("islands", MatchMode::Brawl) });
    first.run(1000);
    first.join(hello("Roamer"), Reflex::runner(), LinkSpec::PERFECT).unwrap();
    first.sync().unwrap();
    first.run(60);

    let mut second = Rig::new(level(&Tuning::default()));
    let ticket = Ticket::try_from(second.server.admit(hello("Roamer")).unwrap()).unwrap();
    let mut peer = first.peers.remove(0);
    swoop_net::client::connect(peer.client.app_mut().world_mut(), ticket);
    [peer.up, peer.down] = Wire::pair(&LinkSpec::PERFECT, 0);
    (peer.meter, peer.drift) = Default::default();
    second.peers.push(peer);
    second.sync().unwrap();
    second.run(120);
    let peer = &second.peers[0];
    assert_eq!((peer.session().scoreboard.roster.len(), peer.client.get::<View>().poses().len()), (1, 0));
    assert!(peer.drift.wrong_ticks == 0 && peer.meter.corrections.is_empty(), "{:?}", peer.meter.corrections);
}
