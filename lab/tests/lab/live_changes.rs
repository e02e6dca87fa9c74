//! A live change reaches everything that it describes, and all that still waits to happen.

use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::client::{Prediction, Ticket};
use swoop_server::{Authority, Config};
use swoop_shared::event::Event;
use swoop_shared::game::{Hit, MatchMode, Winner};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};

use crate::{YARD, authority_of, hello, play, rules, spec, yard};

const ELSEWHERE: &str = "block = [{ min = [80, -1, -20], max = [120, 0, 20] }]\nspawn = [{ at = [100, 0, 0] }]";

/// Plays up to and including the tick on which it applies.
fn change(authority: &mut Authority, arena: &str, overlay: &str) -> Vec<(u8, Event)> {
    let from = authority.change_rules(rules(arena, overlay), false).unwrap().unwrap();
    play(authority, from - authority.game.now())
}

#[test]
fn fewer_wins_than_a_team_has_end_the_match_at_once() {
    let (mut authority, [_, loser]) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"; 2]);
    for _ in 0..2 {
        authority.game.deal(Hit::plain(loser, 5000.0));
        play(&mut authority, 250);
    }
    change(&mut authority, YARD, "rounds.wins = 1");
    assert_eq!(authority.game.state().champion(authority.game.rules()), Some(Winner::Team(0)));
    play(&mut authority, 245);
    assert_eq!(authority.game.state().wins, [0, 0]);
}

#[test]
fn a_shorter_revival_or_bleeding_than_has_passed_ends_at_once() {
    for (key, apart, event) in [("revive_time", 0.0, "revive"), ("bleed_out", 10.0, "death")] {
        let (mut authority, [victim, _, ally]) = authority_of(yard(MatchMode::Rounds, ""), ["shiv"; 3]);
        authority.game.hunter_mut(ally).unwrap().pos.z += apart;
        authority.game.deal(Hit::plain(victim, 5000.0));
        play(&mut authority, 120);
        let events = change(&mut authority, YARD, &format!("rounds.{key} = 1"));
        assert!(events.iter().any(|(_, happened)| happened.name() == event), "{key}");
    }
}

#[test]
fn a_respawn_that_waits_takes_the_new_time_and_place() {
    for (mode, key) in [(MatchMode::Brawl, "respawn"), (MatchMode::Rounds, "pause")] {
        for (old, new) in [(30, 2), (2, 5)] {
            let (mut authority, [victim, _]) = authority_of(yard(mode, &format!("matches.{key} = {old}")), ["shiv"; 2]);
            authority.game.deal(Hit::plain(victim, 5000.0));
            let death = authority.game.now() + 1;
            change(&mut authority, ELSEWHERE, &format!("matches.{key} = {new}"));
            while !play(&mut authority, 1).contains(&(victim, Event::Respawn)) {}
            assert_eq!(authority.game.now() - death, new * 60, "{key} from {old}");
            assert_eq!(authority.game.player(victim).unwrap().hunter.pos, Vec3::X * 100.0);
        }
    }
}

#[test]
fn a_shot_in_flight_takes_the_new_damage_and_speed_from_where_it_is() {
    let slow = "attack.moon_shot = { speed = 10, range = 50 }";
    let (mut authority, [shooter, target]) = authority_of(yard(MatchMode::Rounds, slow), ["elluna", "shiv"]);
    authority.game.set_input(shooter, Input::new(Buttons::PRIMARY, Vec2::ZERO, Vec2::X));
    authority.tick();
    authority.game.set_input(shooter, Input::default());
    play(&mut authority, 110);
    change(&mut authority, YARD, "attack.moon_shot = { speed = 30, range = 50, amount = 7 }");
    assert!(play(&mut authority, 15).is_empty());
    assert_eq!(play(&mut authority, 10), [(target, Event::Hit { by: Some(shooter), amount: 7.0 })]);
}

#[test]
fn a_running_cooldown_takes_the_new_length_and_its_owner_predicts_that() {
    let mut rig = Rig::new(yard(MatchMode::Practice, "dash.elluna = { cooldown = 600, max_speed = 5 }"));
    let dasher = Reflex::new(|senses| {
        Input::new(if senses.now % 2 == 0 { Buttons::DASH } else { Buttons::empty() }, Vec2::ZERO, Vec2::Y)
    });
    rig.join(hello("Dasher"), dasher, spec("rtt=200")).unwrap();
    rig.sync().unwrap();
    rig.run(300);
    let from =
        rig.server.authority_mut().change_rules(rules(YARD, "dash.elluna = { cooldown = 4, max_speed = 5 }"), false);
    rig.run(from.unwrap().unwrap() + 60 - rig.server.game().now());
    let cooldown = rig.server.game().players().next().unwrap().hunter.dash_cooldown;
    assert!((170..=190).contains(&cooldown), "{cooldown}");
    assert!(rig.peers[0].meter.corrections.is_empty());
}

#[test]
fn dummies_grunts_and_the_size_of_teams_follow_a_change() {
    let names =
        |authority: &Authority| authority.game.profiles().map(|profile| profile.name.clone()).collect::<Vec<_>>();
    let (mut authority, []) = authority_of(yard(MatchMode::Practice, ""), []);
    change(&mut authority, &format!("{YARD}dummy = [{{ at = [1, 0, 1] }}]\ngrunt = [{{ at = [5, 0, 5] }}]"), "");
    assert_eq!(names(&authority), ["Dummy", "Grunt"]);
    change(&mut authority, YARD, "");
    assert_eq!(names(&authority), [""; 0]);

    let (mut authority, []) = authority_of(Config { bots: None, ..yard(MatchMode::Rounds, "") }, []);
    for size in [6, 1] {
        change(&mut authority, YARD, &format!("rounds.team_size = {size}"));
        assert_eq!(authority.head_count(), [0, 2 * size]);
    }
}

#[test]
fn bots_take_a_new_skill() {
    let aims = |overlay: &str| {
        let (mut authority, []) = authority_of(Config { bots: Some(4), ..yard(MatchMode::Brawl, "") }, []);
        change(&mut authority, YARD, overlay);
        let count =
            |name: &str, events: &[(u8, Event)]| events.iter().filter(|(_, event)| event.name() == name).count();
        let events = play(&mut authority, 3600);
        count("hit", &events) as f32 / count("strike", &events) as f32
    };
    let (sharp, blind) = (aims(""), aims("skill.normal.aim_error = 90"));
    assert!(blind < sharp / 2.0, "{blind} against {sharp}");
}

#[test]
fn a_client_shows_a_new_arena_from_the_tick_on_which_it_collides_with_it() {
    let mut rig = Rig::new(yard(MatchMode::Practice, ""));
    rig.join(hello("Early"), Reflex::default(), spec("rtt=300")).unwrap();
    rig.sync().unwrap();
    rig.run(60);
    let from = rig.server.authority_mut().change_rules(rules(ELSEWHERE, ""), false).unwrap().unwrap();
    let newcomer = Ticket::try_from(rig.server.admit(hello("Late")).unwrap()).unwrap();
    assert_eq!(newcomer.rules.arena.layout.spawn.len(), 2);
    while rig.server.game().now() < from + 10 {
        rig.tick();
        let peer = &rig.peers[0];
        let (tick, shown) = (peer.client.get::<Prediction>().tick(), &peer.session().rules.arena.layout);
        assert_eq!(shown.spawn.len() == 1, tick >= from, "on tick {tick} of a change from {from}");
    }
}
