//! Joining, leaving, dying and going down, in any order.

use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::join::AdminCommand;
use swoop_net::link::LinkSpec;
use swoop_server::{Authority, Config};
use swoop_shared::event::Event;
use swoop_shared::game::{Entry, Hit, MAX_SCHEDULED, MatchMode, Phase};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::Vec2;

use crate::{authority_of, hello, play, yard};

fn standing_by_team(authority: &Authority) -> [usize; 2] {
    let state = || authority.game.players().filter(|player| player.is_standing());
    [0, 1].map(|team| state().filter(|player| player.profile.team == Some(team)).count())
}

fn kill(authority: &mut Authority, id: u8) {
    authority.game.deal(Hit::plain(id, 5000.0));
    authority.tick();
}

#[test]
fn whoever_falls_leaves_and_joins_again_is_out_until_the_next_round() {
    for bots in [0, 4] {
        let config = Config { bots: Some(bots), ..yard(MatchMode::Rounds, "rounds.team_size = 2") };
        let (mut authority, [first, enemies @ ..]) = authority_of(config, ["shiv"; 4]);
        kill(&mut authority, first);
        authority.leave(first);
        authority.tick();
        assert_eq!(standing_by_team(&authority).iter().sum::<usize>(), 3, "with {bots} bots");
        let again = authority.join(Entry::default());
        assert!(play(&mut authority, 600).iter().all(|(_, event)| *event != Event::Respawn), "with {bots} bots");

        enemies.into_iter().for_each(|id| authority.game.deal(Hit::plain(id, 5000.0)));
        assert!(play(&mut authority, 245).contains(&(again, Event::Respawn)));
        assert_eq!(standing_by_team(&authority), [2, 2]);
    }
}

#[test]
fn a_newcomer_plays_at_once_before_first_blood_and_takes_no_standing_bot_out_after_it() {
    let (mut authority, [early]) =
        authority_of(Config { bots: None, ..yard(MatchMode::Rounds, "rounds.team_size = 1") }, ["kai"]);
    authority.game.deal(Hit::plain(early, 1.0));
    authority.tick();
    authority.join(Entry::default());
    authority.tick();
    assert!(authority.game.player(early).unwrap().is_standing());
    assert_eq!((authority.game.state().phase, authority.head_count()), (Phase::Playing, [2, 1]));
    kill(&mut authority, early);
    play(&mut authority, 245);
    assert_eq!((standing_by_team(&authority), authority.head_count()), ([1, 1], [2, 0]));
}

#[test]
fn the_next_round_has_even_teams_whenever_players_leave() {
    for (leavers, wait) in [(&[1, 3, 5][..], 0), (&[1, 3], 0), (&[1, 3, 5], 100), (&[0, 1, 3, 5], 239)] {
        let (mut authority, ids) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"; 6]);
        let end_the_round =
            |authority: &mut Authority| [1, 3, 5].into_iter().for_each(|index| kill(authority, ids[index]));
        if wait > 0 {
            end_the_round(&mut authority);
        }
        play(&mut authority, wait);
        leavers.iter().for_each(|index| authority.leave(ids[*index]));
        end_the_round(&mut authority);
        play(&mut authority, 245);

        let [first, second] = standing_by_team(&authority);
        assert_eq!(authority.game.state().phase, Phase::Playing, "{leavers:?} after {wait}");
        assert!(first + second == 6 - leavers.len() && first.abs_diff(second) <= 1, "{first} against {second}");
        assert!(authority.game.players().all(|player| (player.hunter.pos.x > 0.0) == (player.profile.team == Some(1))));
    }
}

#[test]
fn one_who_died_waiting_for_an_opponent_does_not_lose_the_round_by_it() {
    let (mut authority, [lonely]) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"]);
    kill(&mut authority, lonely);
    authority.join(Entry::default());
    play(&mut authority, 3);
    assert_eq!((authority.game.state().phase, standing_by_team(&authority)), (Phase::Playing, [1, 1]));
}

#[test]
fn going_down_neither_prolongs_nor_cuts_short_an_attackers_credit() {
    for (wait, credited) in [(100, true), (400, false)] {
        let (mut authority, [victim, attacker, ally]) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"; 3]);
        authority.game.hunter_mut(ally).unwrap().pos.z += 10.0;
        authority.game.deal(Hit { by: Some(attacker), ..Hit::plain(victim, 1.0) });
        play(&mut authority, wait);
        kill(&mut authority, victim);
        assert!(
            play(&mut authority, 901).contains(&(victim, Event::Death { by: credited.then_some(attacker) })),
            "{wait}"
        );
    }
    let (mut authority, [victim, attacker, _]) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"; 3]);
    authority.game.deal(Hit { by: Some(attacker), ..Hit::plain(victim, 5000.0) });
    assert!(play(&mut authority, 200).contains(&(victim, Event::Revive)));
    authority.game.hunter_mut(victim).unwrap().pos.y = -99.0;
    assert!(play(&mut authority, 1).contains(&(victim, Event::Death { by: Some(attacker) })));
}

#[test]
fn a_shot_from_one_round_hits_nobody_in_the_next() {
    let overlay = "attack.moon_shot = { speed = 3, range = 50 }";
    let (mut authority, [shooter, target]) = authority_of(yard(MatchMode::Rounds, overlay), ["elluna", "shiv"]);
    authority.game.set_input(shooter, Input::new(Buttons::PRIMARY, Vec2::ZERO, Vec2::X));
    kill(&mut authority, target);
    authority.game.set_input(shooter, Input::default());
    assert!(play(&mut authority, 900).iter().all(|(_, event)| event.name() != "hit"));
}

#[test]
fn a_full_list_of_effects_loses_none() {
    let (mut authority, [id]) = authority_of(yard(MatchMode::Practice, ""), ["shiv"]);
    let mut deaf = Input::default();
    deaf.confirmed_age = u8::MAX;
    authority.game.set_input(id, deaf);
    let mut events = Vec::new();
    for way in [Vec2::X, -Vec2::X].repeat(MAX_SCHEDULED) {
        (0..3).for_each(|_| authority.game.deal(Hit { way, knockback: 1.0, ..Hit::plain(id, 0.0) }));
        events.extend(play(&mut authority, 1));
        assert!(authority.game.player(id).unwrap().scheduled.len() <= MAX_SCHEDULED);
    }
    events.extend(play(&mut authority, 60));
    assert_eq!(events.iter().filter(|(_, event)| *event == Event::Knockback).count(), 6 * MAX_SCHEDULED);
}

#[test]
fn every_client_has_a_name_of_its_own_and_is_kicked_alone() {
    let mut rig = Rig::new(Config { bots: Some(1), ..yard(MatchMode::Brawl, "") });
    let long = "x".repeat(24);
    // The fourth has a Cyrillic letter, and the fifth is blank.
    for name in ["Ana", "Ana", "  ana ", "\u{410}na\u{200b}", "\u{3164}", "Bot  1", &long, &long] {
        rig.join(hello(name), Reflex::default(), LinkSpec::PERFECT).unwrap();
        rig.sync().unwrap();
    }
    let names = |rig: &Rig| rig.server.game().profiles().map(|profile| profile.name.clone()).collect::<Vec<_>>();
    let numbered = format!("{} 2", "x".repeat(22));
    let mut wanted =
        vec!["Bot 1", "Ana", "Ana 2", "ana 3", "\u{410}na\u{200b} 4", "Player", "Bot 1 2", &long, &numbered];
    assert_eq!(names(&rig), wanted);
    for (typed, place) in [("Ana 4", 4), ("Ana", 1)] {
        rig.server.administer(AdminCommand::Kick(typed.to_owned())).unwrap();
        wanted.remove(place);
        assert_eq!(names(&rig), wanted);
    }
}
