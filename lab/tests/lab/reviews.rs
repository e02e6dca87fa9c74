//! `review` counts what the match counted.

use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::driver::Reflex;
use swoop_lab::review::{Player, Review};
use swoop_lab::rig::Rig;
use swoop_lab::spreadsheet;
use swoop_lab::stage::Network;
use swoop_replay::Replay;
use swoop_server::{Config, Recording};
use swoop_shared::game::MatchMode;
use swoop_tests::{PATIENCE, stored};

use crate::{YARD, config, hello, rules, spec};

fn review(paths: &[&Path]) -> Review {
    let mut review = Review::default();
    paths.iter().for_each(|path| review.add(&Replay::open(path).unwrap(), &ProgressBar::hidden(), 1).unwrap());
    review.finish()
}

#[test]
fn its_counts_are_the_matchs_own() {
    for mode in [MatchMode::Brawl, MatchMode::Rounds] {
        let file = tempfile::NamedTempFile::new().unwrap();
        let played =
            BotMatch::new(config("islands", mode), 6, Network::of(vec![spec("cable"), spec("mobile")]), 180 * 60);
        let summary = BotMatch { record: Some(file.path().to_owned()), ..played }.run(&ProgressBar::hidden()).unwrap();
        let once = review(&[file.path()]);
        assert_eq!(once.players.len(), 6);
        for (reviewed, counted) in once.players.iter().zip(&summary.by_player) {
            let [mut ours, mut theirs] =
                [&reviewed.figures, counted].map(|player| serde_json::to_value(player).unwrap());
            assert!((ours["rtt_ms"].take().as_f64().unwrap() - theirs["rtt_ms"].take().as_f64().unwrap()).abs() < 3.0);
            assert_eq!(ours, theirs);
        }
        for (name, count) in &summary.events {
            assert_eq!(once.players.iter().filter_map(|player| player.events.get(name)).sum::<u64>(), *count, "{name}");
        }
        assert_eq!(once.deaths.len() as u64, summary.events["death"]);
        assert!(once.deaths.len() > 5, "{mode}");
        assert!(once.deaths.iter().all(|death| death.cause.to_string() != "other"));
        let twice = review(&[file.path(), file.path()]);
        assert_eq!((twice.players.len(), twice.deaths.len()), (6, 2 * once.deaths.len()));
    }
}

#[test]
fn a_servers_replay_has_its_clients_links_and_their_names_stay_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "=<b>\"A\", $(b)");
    let lava = format!("{YARD}hazard = [{{ min = [-20, -1, -20], max = [20, 1, 20], damage = 400 }}]");
    let mut rig = Rig::new(Config::new(Arc::new(rules(&lava, "")), MatchMode::Practice));
    rig.join(hello(name), Reflex::runner(), spec("regional")).unwrap();
    rig.sync().unwrap();
    let authority = rig.server.authority_mut();
    authority.recording = Some(Recording::new(folder.path().to_owned(), &authority.game));
    rig.run(1200);
    // So that the last correction has been reported.
    let corrections = rig.peers[0].meter.corrections.len();
    assert!((0..600).any(|_| {
        rig.run(1);
        rig.peers[0].meter.corrections.len() > corrections
    }));
    rig.run(30);
    rig.server.authority_mut().recording.take().unwrap().finish(PATIENCE).unwrap();

    let found = review(&[&folder.path().read_dir().unwrap().next().unwrap().unwrap().path()]);
    let figures = &found.players[0].figures;
    assert!(figures.link == "network" && (132.0..166.0).contains(&figures.figures.rtt_ms), "{figures:?}");
    assert!(
        figures.figures.corrections > 0 && figures.figures.corrections == rig.peers[0].meter.corrections.len() as u64
    );
    assert!(found.deaths.iter().any(|death| death.cause.to_string() == "hazard"));
    assert_eq!(shlex::split(&found.deaths[0].command).unwrap()[6], name);
    assert!(!found.html().unwrap().contains("<b>"));
    let table = String::from_utf8(spreadsheet::csv(Player::rows(&found.players)).unwrap()).unwrap();
    assert!(table.contains("\n0,\"'=<b>\"\"A\"\", $(b)\","), "{table}");
}

#[test]
fn a_replay_of_the_first_release_is_reviewed_without_links() {
    let found = review(&[&stored("match.swoop")]);
    assert!(found.players.iter().any(|player| player.figures.figures.hits > 0));
    assert_eq!(found.findings.last().unwrap(), "These replays hold no history of any link.");
}
