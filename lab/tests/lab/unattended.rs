//! A server that has been up for a month, whose disk fills or stalls, or whose packets stop arriving.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::client::{Prediction, View};
use swoop_output::Output;
use swoop_replay::Replay;
use swoop_server::Recording;
use swoop_shared::game::{Match, MatchMode};
use swoop_shared::time::TICK_HZ;
use swoop_tests::{PATIENCE, eventually};

use crate::{game_of, hello, link, play, yard};

#[test]
fn a_server_that_is_a_month_or_a_year_old_plays_like_a_fresh_one() {
    let leads = |days: u32| {
        let mut rig = Rig::new(yard(MatchMode::Practice, "motor.run_speed = 2"));
        let game = &mut rig.server.game_mut().game;
        let aged = game.save().replacen("\"tick\":0", &format!("\"tick\":{}", days * 86_400 * TICK_HZ), 1);
        *game = Match::resume(&aged, Arc::clone(game.rules())).unwrap();
        rig.join(hello("Guest"), Reflex::runner(), link("cable").link).unwrap();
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
        ["A", "B"].into_iter().for_each(|name| rig.join(hello(name), Reflex::runner(), link("perfect").link).unwrap());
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
    let (folder, (mut game, _)) = (tempfile::tempdir().unwrap(), game_of(yard(MatchMode::Brawl, ""), ["shiv"; 2]));
    game.recording = Some(Recording::new(folder.path().to_owned(), &game.game));
    for mode in [MatchMode::Rounds, MatchMode::Rounds, MatchMode::Practice] {
        game.new_match(mode);
        play(&mut game, 300);
    }
    game.recording.take().unwrap().finish(PATIENCE).unwrap();
    let modes = ["brawl", "rounds", "rounds", "practice"];
    assert_eq!(recorded(folder.path()), modes.map(|mode| (true, format!("{mode}.swoop"))));
}

#[test]
fn the_match_after_a_full_disk_is_recorded() {
    let (folder, (mut game, _)) = (tempfile::tempdir().unwrap(), game_of(yard(MatchMode::Brawl, ""), ["shiv"]));
    let disk = |folder: &Path, name: &str| match name.contains("brawl") {
        true => swoop_replay::create(Path::new("/dev/full")),
        false => Output::create_in(folder, name),
    };
    game.recording = Some(Recording::with_disk(folder.path().to_owned(), Arc::new(disk), &game.game));
    play(&mut game, 600);
    game.new_match(MatchMode::Practice);
    play(&mut game, 600);
    drop(game.recording.take().unwrap().finish(PATIENCE));
    assert_eq!(recorded(folder.path()), [(true, "practice.swoop".to_owned())]);
}

#[test]
fn a_disk_that_stalls_cuts_the_recording_and_holds_up_no_tick() {
    let (folder, (mut game, _)) = (tempfile::tempdir().unwrap(), game_of(yard(MatchMode::Practice, ""), ["shiv"]));
    let gate = Arc::new(Mutex::new(()));
    let (stall, waits) = (gate.lock().unwrap(), Arc::clone(&gate));
    let disk = move |folder: &Path, name: &str| {
        drop(waits.lock());
        Output::create_in(folder, name)
    };
    game.recording = Some(Recording::with_disk(folder.path().to_owned(), Arc::new(disk), &game.game));
    play(&mut game, 300 * TICK_HZ);
    drop(stall);
    eventually("the first minute", || (!recorded(folder.path()).is_empty()).then_some(()));
    game.new_match(MatchMode::Brawl);
    play(&mut game, 300);
    game.recording.take().unwrap().finish(PATIENCE).unwrap();
    assert_eq!(recorded(folder.path()), [(false, "practice.swoop".to_owned()), (true, "brawl.swoop".to_owned())]);
}
