//! The rules of a match that concern who joins, who scores and what the attacker saw.

use std::sync::Arc;

use swoop_shared::event::Event;
use swoop_shared::game::{Entry, Hit, Match, MatchMode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::rules::Rules;

fn game(mode: MatchMode) -> Match {
    Match::new(Arc::new(Rules::built_in("islands").unwrap()), mode, 1)
}

fn join(game: &mut Match, hunter: &str, at: [f32; 3]) -> u8 {
    let kit = game.rules().tuning.hunter.find(hunter).unwrap();
    game.join(Entry { kit, home: Some(at.into()), ..Entry::default() })
}

fn run(game: &mut Match, ticks: u32) -> Vec<(u8, Event)> {
    (0..ticks)
        .flat_map(|_| {
            game.tick();
            game.events().to_vec()
        })
        .collect()
}

/// Kai fires along +x at a view this many ticks old. Returns what that does to others.
fn fire(game: &mut Match, kai: u8, view_age: f32) -> Vec<&'static str> {
    let mut input = Input::new(Buttons::PRIMARY, Vec2::ZERO, Vec2::X);
    input.set_view_age(view_age);
    game.set_input(kai, input);
    run(game, 1).iter().filter(|(id, _)| *id != kai).map(|(_, event)| event.name()).collect()
}

/// Kai, and a target in her line of fire who has stood there a while and then acted for `ticks`.
fn duel(target: &str, buttons: &[(Buttons, u32)], movement: Vec2) -> (Match, u8) {
    let mut game = game(MatchMode::Brawl);
    let [kai, target] = [("kai", -6.0), (target, 0.0)].map(|(hunter, x)| join(&mut game, hunter, [x, 0.0, 8.0]));
    run(&mut game, 70);
    for (buttons, ticks) in buttons {
        game.set_input(target, Input::new(*buttons, movement, Vec2::X));
        run(&mut game, *ticks);
    }
    (game, kai)
}

#[test]
fn a_hit_is_rewound_by_600_ms_and_no_more_whatever_the_client_claims() {
    for (gone, claim, hit) in [(20, 0.0, false), (20, 21.0, true), (39, 60.0, true), (46, 60.0, false)] {
        let (mut game, kai) = duel("shiv", &[(Buttons::empty(), gone)], Vec2::Y);
        assert_eq!(fire(&mut game, kai, claim).contains(&"hit"), hit, "gone {gone} ticks, claiming {claim}");
    }
}

#[test]
fn a_roll_or_a_teledash_that_the_server_already_has_wins() {
    for (hunter, hit) in [("shiv", true), ("rudra", false), ("kai", false)] {
        let (mut game, kai) = duel(hunter, &[(Buttons::DASH, 1), (Buttons::empty(), 4)], Vec2::ZERO);
        assert_eq!(fire(&mut game, kai, 10.0).contains(&"hit"), hit, "{hunter}");
    }
}

#[test]
fn a_spike_needs_the_victim_gliding_both_in_the_view_and_now() {
    let glide = [(Buttons::JUMP, 20), (Buttons::empty(), 1), (Buttons::JUMP, 10)];
    for (closed_for, view_age, spiked) in [(0, 5.0, true), (0, 15.0, false), (2, 5.0, false)] {
        let (mut game, kai) = duel(
            "shiv",
            &[
                glide[0],
                glide[1],
                glide[2],
                (if closed_for > 0 { Buttons::empty() } else { Buttons::JUMP }, closed_for),
            ],
            Vec2::ZERO,
        );
        let events = fire(&mut game, kai, view_age);
        assert!(events.contains(&"hit"));
        assert_eq!(events.contains(&"spike"), spiked, "closed for {closed_for}, seen {view_age} ago");
    }
}

#[test]
fn a_client_that_overstates_its_lag_delays_a_slow_by_no_more_than_the_cap() {
    let mut game = game(MatchMode::Brawl);
    let id = join(&mut game, "kai", [0.0, 0.0, 8.0]);
    let mut input = Input::default();
    input.confirmed_age = u8::MAX;
    game.set_input(id, input);
    game.deal(Hit::plain(id, 200.0));
    assert!(!run(&mut game, 54).contains(&(id, Event::MajorSlow)));
    assert!(run(&mut game, 1).contains(&(id, Event::MajorSlow)));
}

#[test]
fn a_fall_after_a_hit_is_the_attackers_kill_and_a_later_one_is_nobodys() {
    for (wait, credited) in [(0, true), (300, false)] {
        let mut game = game(MatchMode::Brawl);
        let [attacker, victim] = [0.0, 16.0].map(|x| join(&mut game, "shiv", [x, 0.0, 8.0]));
        game.deal(Hit { by: Some(attacker), ..Hit::plain(victim, 1.0) });
        run(&mut game, 1 + wait);
        game.set_input(victim, Input::new(Buttons::empty(), Vec2::X, Vec2::X));
        assert!(run(&mut game, 100).contains(&(victim, Event::Death { by: credited.then_some(attacker) })));
        assert_eq!(game.player(attacker).unwrap().profile.kills, u16::from(credited));
    }
}

#[test]
fn a_change_of_hunter_waits_for_the_next_life() {
    let mut game = game(MatchMode::Brawl);
    let id = join(&mut game, "shiv", [0.0, 0.0, 8.0]);
    let [shiv, kai, rudra, grunt] =
        ["shiv", "kai", "rudra", "grunt"].map(|name| game.rules().tuning.hunter.find(name).unwrap());
    game.choose_hunter(id, kai);
    run(&mut game, 10);
    assert_eq!(game.player(id).unwrap().hunter.kit, shiv);

    game.deal(Hit::plain(id, 5000.0));
    run(&mut game, 10);
    [rudra, grunt, u8::MAX].into_iter().for_each(|kit| game.choose_hunter(id, kit));
    run(&mut game, 180);
    let player = game.player(id).unwrap();
    assert_eq!((player.hunter.kit, player.profile.kit, player.vitals.health), (rudra, rudra, 1000.0));
}

#[test]
fn newcomers_to_rounds_even_the_teams_and_spawn_on_their_own_side() {
    let mut game = game(MatchMode::Rounds);
    let ids = [(); 5].map(|()| game.join(Entry::default()));
    game.leave(ids[0]);
    game.leave(ids[2]);
    let late = game.join(Entry::default());
    let player = game.player(late).unwrap();
    assert_eq!(player.profile.team, Some(0));
    assert!(player.is_standing() && player.hunter.pos.distance(Vec3::NEG_X * 44.0) < 7.0);
}
