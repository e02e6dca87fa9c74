//! Matches under random joins, leaves, kicks, hits and live changes, and what must hold through all of it.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_net::client::Status;
use swoop_net::join::AdminCommand;
use swoop_replay::{Replay, Rerun};
use swoop_server::{Config, Recording};
use swoop_shared::event::Event;
use swoop_shared::game::{Hit, Match, MatchMode, MatchState, Phase, Player};
use swoop_shared::hunter::Stance;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3Swizzles, direction};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_tests::PATIENCE;

use crate::{hello, link, rules};

const MODES: [MatchMode; 3] = [MatchMode::Brawl, MatchMode::Rounds, MatchMode::Practice];
const SEEDS: u64 = 15;
const TICKS: u32 = 60 * TICK_HZ;
/// No tuning below lets a round or a brawl last longer.
const LONGEST_PLAY: u32 = 15 * TICK_HZ;

fn random_rules(rng: &mut Pcg32) -> Rules {
    let x = rng.random_range(-2..=2) * 6;
    let dummies = format!("{{ at = [{x}, 0, 5], damage = 50 }},").repeat(rng.random_range(0..3));
    let arena = format!(
        "center = [{x}, 0]\nblock = [{{ min = [{}, -1, -9], max = [{}, 0, 9] }}]\ndummy = [{dummies}]
         spawn = [{{ at = [{}, 0, 0], team = 0 }}, {{ at = [{}, 0, 1], team = 1 }}]",
        x - 9,
        x + 9,
        x - 2,
        x + 2
    );
    let mut pick = |low: u32, high: u32| rng.random_range(low..=high);
    let tuning = format!(
        "matches = {{ respawn = {}, pause = {}, brawl_score = {}, brawl_time = {} }}
         rounds = {{ team_size = {}, wins = {}, bleed_out = {}, revive_time = 0.{}, circle_delay = {}, circle_time = 4, \
                     circle_damage = 2000 }}
         hunter.shiv.health = {}\ndash.roll.cooldown = {}",
        pick(1, 4),
        pick(1, 3),
        pick(1, 9),
        pick(5, 15),
        pick(1, 4),
        pick(1, 3),
        pick(1, 5),
        pick(1, 9),
        pick(0, 6),
        pick(100, 900),
        pick(0, 5),
    );
    rules(&arena, &tuning)
}

fn masher(seed: u64) -> Reflex {
    let (mut rng, mut input) = (Pcg32::seed_from_u64(seed), Input::default());
    Reflex::new(move |_| {
        if rng.random_bool(0.1) {
            let (movement, aim) = (direction(rng.random_range(0.0..6.3)), direction(rng.random_range(0.0..6.3)));
            input = Input::new(Buttons::from_bits_truncate(rng.random()), movement * rng.random::<f32>(), aim * 5.0);
        }
        input
    })
}

fn disturb(rig: &mut Rig, rng: &mut Pcg32) {
    let ids: Vec<u8> = rig.server.game().players().map(|player| player.id()).collect();
    match rng.random_range(0..1200) {
        0..16 if rig.peers.len() < 7 => {
            let network = link(["perfect", "cable", "regional"].choose(rng).unwrap());
            rig.join(hello("Guest"), masher(rng.random()), network.link_of(0).clone()).unwrap();
        }
        16..20 if !rig.peers.is_empty() => {
            let leaver = rng.random_range(0..rig.peers.len());
            rig.peers[leaver].client.disconnect();
        }
        20..22 => {
            let names = rig.server.administer(AdminCommand::Players).unwrap();
            if let Some(name) = names.lines().collect::<Vec<_>>().choose(rng) {
                rig.server.administer(AdminCommand::Kick(name.to_string())).unwrap();
            }
        }
        22..28 => drop(rig.server.authority_mut().change_rules(random_rules(rng), rng.random_bool(0.1)).unwrap()),
        28 if rng.random_bool(0.3) => {
            drop(rig.server.administer(AdminCommand::Mode(*MODES.choose(rng).unwrap())).unwrap())
        }
        // One attacker's hits on many at once.
        30..45 if !ids.is_empty() => {
            let by = ids.choose(rng).copied();
            for _ in 0..rng.random_range(1..9) {
                let plain = Hit::plain(*ids.choose(rng).unwrap(), *[1.0, 130.0, 250.0, 5000.0].choose(rng).unwrap());
                rig.server.authority_mut().game.deal(Hit { by, charge: 1, knockback: 5.0, way: Vec2::X, ..plain });
            }
        }
        _ => {}
    }
}

/// Follows a match from outside, tick by tick.
struct Umpire {
    before: (MatchState, Arc<Rules>, Vec<u8>),
    /// Whether anyone has been hit or has died in this round.
    blood: bool,
    seen: BTreeMap<&'static str, u32>,
}

impl Umpire {
    fn new(game: &Match) -> Self {
        Self { before: Self::note(game), blood: false, seen: BTreeMap::new() }
    }

    fn note(game: &Match) -> (MatchState, Arc<Rules>, Vec<u8>) {
        (*game.state(), Arc::clone(game.rules()), game.players().map(|player| player.id()).collect())
    }

    fn check(&mut self, game: &Match) -> Result<(), &'static str> {
        let (was, old_rules, known) = std::mem::replace(&mut self.before, Self::note(game));
        let (now, tuning) = (*game.state(), &game.rules().tuning);
        let require = |holds: bool, otherwise: &'static str| if holds { Ok(()) } else { Err(otherwise) };
        let in_round = (now.mode, now.phase) == (MatchMode::Rounds, Phase::Playing);
        let same_round = in_round && was == now;

        self.blood &= same_round;
        for (id, event) in game.events() {
            *self.seen.entry(event.name()).or_default() += 1;
            self.blood |= same_round && matches!(event, Event::Hit { .. } | Event::Death { .. } | Event::Downed);
            if *event == Event::Respawn {
                require(!self.blood, "a second life in one round")?;
                let at = game.player(*id).map(|player| player.hunter.pos.xz());
                // One who joined between two ticks did so under the rules of the first.
                let layouts = [&game.rules().arena.layout, &old_rules.arena.layout];
                let mut places = layouts[..if known.contains(id) { 1 } else { 2 }].iter().flat_map(|layout| {
                    layout.spawn.iter().map(|spawn| spawn.at).chain(layout.dummy.iter().map(|dummy| dummy.at))
                });
                let on_a_spawn = at.is_none_or(|at| places.any(|place| place.get().xz().distance(at) < 0.5));
                require(on_a_spawn, "a respawn off the arena's spawns")?;
            }
        }

        let teams = [0, 1].map(|team| game.profiles().filter(|profile| profile.team == Some(team)).count());
        if in_round && !same_round {
            *self.seen.entry("round").or_default() += 1;
            require(teams[0].abs_diff(teams[1]) <= 1, "uneven teams at a round's start")?;
            require(game.players().all(|player| player.is_standing()), "someone is out at a round's start")?;
        }
        let waits = |player: &Player| player.hunter.next_spawn.is_some();
        let dead = game.players().filter(|player| player.hunter.stance() == Stance::Dead);
        require(in_round || dead.clone().all(waits), "someone is dead for good")?;

        let age = game.now() - now.since;
        match now.phase {
            Phase::Waiting => require(age == 0 || teams[0] + teams[1] < 2, "two players and no round"),
            Phase::Playing if now.mode == MatchMode::Practice => Ok(()),
            Phase::Playing if now.wins.iter().any(|wins| *wins >= tuning.rounds.wins.get()) => {
                Err("a won match goes on")
            }
            Phase::Playing => require(age <= LONGEST_PLAY, "a round without an end"),
            Phase::Over(_) => require(age < u32::from(tuning.matches.pause.ticks()), "a pause without an end"),
        }
    }
}

fn play(mode: MatchMode, seed: u64) -> BTreeMap<&'static str, u32> {
    let (mut rng, folder) = (Pcg32::seed_from_u64(seed), tempfile::tempdir().unwrap());
    let bots = [Some(0), Some(3), None][seed as usize % 3];
    let mut rig = Rig::new(Config { bots, seed, ..Config::new(Arc::new(random_rules(&mut rng)), mode) });
    let authority = rig.server.authority_mut();
    authority.add_npcs();
    authority.game.forget_events();
    authority.recording = Some(Recording::new(folder.path().to_owned(), &authority.game));

    let mut umpire = Umpire::new(rig.server.game());
    for tick in 0..TICKS {
        disturb(&mut rig, &mut rng);
        rig.tick();
        rig.peers.retain(|peer| !matches!(peer.session().status, Status::Lost(_)) || peer.up.next_arrival().is_some());
        umpire.check(rig.server.game()).unwrap_or_else(|broken| panic!("{mode}, seed {seed}, tick {tick}: {broken}"));
    }

    rig.server.authority_mut().recording.take().unwrap().finish(PATIENCE).unwrap();
    let replays: Vec<Replay> =
        fs::read_dir(&folder).unwrap().map(|file| Replay::open(&file.unwrap().path()).unwrap()).collect();
    assert_eq!(replays.len() as u32, rig.server.game().number() + 1, "{mode}, seed {seed}");
    assert_eq!(replays.iter().map(Replay::ticks).sum::<u32>(), TICKS);
    for replay in &replays {
        let difference = Rerun::new(replay, Arc::clone(&replay.rules)).unwrap().verify(drop).unwrap();
        assert_eq!(difference, None, "{mode}, seed {seed}");
    }
    umpire.seen
}

#[test]
fn a_match_keeps_its_rules_whatever_befalls_it() {
    let mut seen = BTreeMap::<&str, u32>::new();
    for (mode, seed) in (0..SEEDS).flat_map(|seed| MODES.map(|mode| (mode, seed))) {
        play(mode, seed).into_iter().for_each(|(name, count)| *seen.entry(name).or_default() += count);
    }
    println!("{seen:?}");
    for name in ["round", "death", "downed", "revive", "carry", "respawn", "knockback"] {
        assert!(seen.get(name).is_some_and(|count| *count >= 10), "too few of {name}: {seen:?}");
    }
}
