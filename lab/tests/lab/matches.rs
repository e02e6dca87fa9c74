use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::bot_match::BotMatch;
use swoop_lab::league::{self, League};
use swoop_lab::stage::Network;
use swoop_lab::summary::Summary;
use swoop_net::link::PRESETS;
use swoop_server::Config;
use swoop_shared::arena::Arena;
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::{config, link, repository, tuned};

fn play(config: Config, players: usize, network: Network, seconds: u32) -> Summary {
    BotMatch::new(config, players, Some(network), seconds * 60).run(&ProgressBar::hidden()).unwrap()
}

fn league(bot_match: BotMatch, matches: u64) -> League {
    let league = League::of(&league::play(&bot_match, matches, &ProgressBar::hidden()).unwrap(), 0);
    assert!(league.violations.is_empty(), "{:#?}", league.violations);
    league
}

#[test]
fn eight_bots_play_two_minutes_on_every_link_and_use_every_mechanic() {
    for (name, spec) in PRESETS {
        let summary = play(config("islands", MatchMode::Brawl), 8, spec.clone().into(), 120);
        assert_eq!((summary.connected, &summary.violations), (8, &Vec::new()), "{name}");
        for event in ["glide_open", "dash_glide", "rail_attach", "minor_slow", "major_slow", "death"] {
            assert!(summary.events[event] > 0, "no {event} on {name}");
        }
        assert!((0.0..34.0).contains(&(summary.rtt_ms - spec.rtt)), "{name} measured {} ms", summary.rtt_ms);
    }
}

#[test]
fn a_lone_player_is_never_corrected_on_a_link_without_loss() {
    for text in ["perfect", "cable", "rtt=132,jitter=11", "rtt=240", "rtt=400", "rtt=400,jitter=16"] {
        let summary = play(Config { seed: 2, ..config("islands", MatchMode::Brawl) }, 1, link(text), 120);
        assert!(summary.events["glide_open"] > 0 && summary.events["rail_attach"] > 0, "{text}");
        assert_eq!((summary.corrections.count, summary.server.unwrap().prediction_error_max_m), (0, 0.0), "{text}");
    }
}

#[test]
fn a_planted_difference_between_client_and_server_is_caught() {
    let config = config("islands", MatchMode::Brawl);
    let theirs = Rules { tuning: tuned("motor.run_speed = 7.1"), arena: config.rules.arena.clone() };
    let summary = play(config, 1, Network { client_rules: Some(Arc::new(theirs)), ..link("rtt=400") }, 20);
    assert!(summary.corrections.by_cause["unexplained"] > 0 && summary.server.unwrap().prediction_error_max_m > 0.01);
    assert!(summary.violations.iter().any(|violation| violation.contains("unexplained")));
}

#[test]
fn every_mode_and_arena_plays_cleanly_through_the_netcode() {
    for (arena, mode, players) in
        [("islands", MatchMode::Rounds, 8), ("playground", MatchMode::Practice, 4), ("expanse", MatchMode::Brawl, 40)]
    {
        let summary = play(Config { snapshot_hz: 30, ..config(arena, mode) }, players, link("regional"), 45);
        assert_eq!(summary.violations, Vec::<String>::new(), "{arena}");
        assert!(summary.events["hit"] > 0, "{arena}");
    }
}

#[test]
fn rounds_reach_a_winner_with_every_mechanic_and_few_unforced_falls() {
    let rules = swoop_levels::load_rules("islands", Some(&repository().join("assets/hunters/bramble.toml"))).unwrap();
    let league = league(BotMatch::to_the_end(Config::new(Arc::new(rules), MatchMode::Rounds), 8, None), 50);
    let unused: Vec<_> = league.events.iter().filter(|(name, count)| **count == 0 && **name != "fumble").collect();
    assert_eq!(unused, [(&"hazard", &0), (&"pad", &0), (&"portal", &0)], "the islands have none of these");
    assert!(league.unforced_falls < 0.1, "{}", league.unforced_falls);
}

#[test]
fn a_skilled_team_beats_an_unskilled_one() {
    let mut config = config("islands", MatchMode::Rounds);
    config.skill = "easy".to_owned();
    let rival_skill = Some(config.rules.tuning.find_skill("hard").unwrap().clone());
    assert!(league(BotMatch { rival_skill, ..BotMatch::to_the_end(config, 8, None) }, 20).wins["team 1"] >= 16);
}

#[test]
fn no_hunter_wins_under_a_tenth_or_over_45_percent_of_brawls() {
    let league = league(BotMatch::to_the_end(config("islands", MatchMode::Brawl), 8, None), 100);
    for hunter in ["shiv", "elluna", "kai", "rudra"] {
        assert!((10..=45).contains(&league.wins[hunter]), "{:?}", league.wins);
    }
}

#[test]
fn bots_find_each_other_in_an_arena_that_they_have_never_seen() {
    let text = "block = [{ min = [-40, -2, -8], max = [-20, 0, 8], yaw = 25 }, { min = [-2, -2, -9], max = [14, 1.5, 9] },\n\
                { min = [19, -2, -4], max = [30, 3.5, 12], yaw = -10 }]\nspawn = [{ at = [-30, 0, 0] }, { at = [25, 3.5, 4] }]";
    let rules = Rules { tuning: Tuning::default(), arena: Arena::read(&Source::new("new", text)).unwrap() };
    let league = league(BotMatch::to_the_end(Config::new(Arc::new(rules), MatchMode::Brawl), 3, None), 4);
    assert!(league.events["hit"] > 200 && league.unforced_falls < 0.1, "{league}");
}

#[test]
fn sixteen_fighting_players_stay_within_their_bytes() {
    for (snapshot_hz, most_down) in [(60, 10.3e3), (20, 4.2e3)] {
        let summary = play(Config { snapshot_hz, ..config("islands", MatchMode::Brawl) }, 16, link("cable"), 60);
        assert!(summary.down_bytes_per_s <= most_down && summary.up_bytes_per_s <= 6.2e3, "{summary}");
        assert!(summary.violations.is_empty() && summary.starved_frames < 0.01, "{summary}");
    }
}

#[test]
fn a_full_server_stays_within_its_bytes() {
    let summary = play(config("expanse", MatchMode::Brawl), 128, link("cable"), 10);
    assert!(summary.down_bytes_per_s <= 16.3e3 && summary.violations.is_empty(), "{summary}");
}
