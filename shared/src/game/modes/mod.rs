//! The course of a match: play, a winner, a pause, and the next. Each mode's file says what is its own.

mod brawl;
mod practice;
mod rounds;
mod rules;

use self::rules::ModeRules;
use super::player::Player;
use super::shots::Shots;
use super::state::{MatchMode, MatchState, Phase, Winner};
use super::world::World;
use super::{hits, spawn};
use crate::event::PlayerId;
use crate::time::{DT, Tick};

fn rules_of(world: &World) -> &'static dyn ModeRules {
    match world.state.mode {
        MatchMode::Brawl => &brawl::BrawlMode,
        MatchMode::Rounds => &rounds::RoundsMode,
        MatchMode::Practice => &practice::PracticeMode,
    }
}

/// Moves the match on from phase to phase.
pub(super) fn referee(world: &mut World) {
    let (mode, phase) = (rules_of(world), world.state.phase);
    // A live change may have lowered the wins that it takes.
    if let Some(winner) = world.state.winner_by_rounds(&world.rules)
        && phase != Phase::Over(winner)
    {
        return finish(world, winner);
    }
    match phase {
        Phase::Waiting => {
            if mode.prepare(world) {
                begin_play(world);
            }
        }
        Phase::Playing => {
            if let Some(winner) = mode.winner(world) {
                world.state.count_win(winner);
                finish(world, winner);
            }
        }
        Phase::Over(_) => {
            mode.prepare(world);
            if world.tick - world.state.since >= Tick::from(world.rules.tuning.matches.pause.ticks()) {
                end_pause(world);
            }
        }
    }
}

/// The ticks until everyone respawns, during a pause.
pub(super) fn pause_left(world: &World) -> Option<u16> {
    let elapsed = u16::try_from(world.tick - world.state.since).unwrap_or(u16::MAX);
    let left = world.rules.tuning.matches.pause.ticks().saturating_sub(elapsed).max(1);
    matches!(world.state.phase, Phase::Over(_)).then_some(left)
}

pub(super) fn team_for_newcomer(world: &World) -> Option<u8> {
    rules_of(world).team_for_newcomer(world)
}

/// Until first blood a new life is worth no more than any other, so those who are a little late still get one.
pub(super) fn is_round_closed(world: &World) -> bool {
    rules_of(world).has_one_life() && world.state.phase == Phase::Playing && world.first_blood
}

/// Gives a newcomer its first life, unless it has to sit the round out.
pub(super) fn admit(world: &mut World, id: PlayerId) {
    if is_round_closed(world) {
        return;
    }
    spawn::at_rest(world, id, 0);
    if let Some(left) = pause_left(world) {
        spawn::at_rest(world, id, left);
    }
}

pub(super) fn score_death(world: &mut World, id: PlayerId, by: Option<PlayerId>) {
    let scored = u16::from(rules_of(world).keeps_score() && world.state.phase == Phase::Playing);
    if let Some(killer) = by.and_then(|by| world.players.get_mut(&by)) {
        killer.profile.kills = killer.profile.kills.saturating_add(scored);
    }
    let Some(player) = world.players.get_mut(&id) else { return };
    player.profile.deaths = player.profile.deaths.saturating_add(scored);
    world.first_blood = true;
    if player.next_spawn().is_none() && !is_round_closed(world) {
        spawn::at_rest(world, id, pause_left(world).unwrap_or(world.rules.tuning.matches.respawn.ticks()));
    }
}

/// The circle's damage is no hit: it neither slows nor spikes.
pub(super) fn burn_outside_circle(world: &mut World) {
    let Some(circle) = world.state.circle(world.tick, &world.rules) else { return };
    for id in world.ids(|player| player.is_standing() && circle.depth(player.published().pos) <= 0.0) {
        hits::hurt(world, id, world.rules.tuning.rounds.circle_damage * DT);
    }
}

/// Starts the clock and the score afresh.
pub(super) fn reset(world: &mut World, mode: MatchMode) {
    world.state = MatchState { since: world.tick, ..MatchState::new(mode) };
    world.called_off = false;
    for player in world.players.values_mut() {
        player.profile.kills = 0;
        player.profile.deaths = 0;
    }
}

/// Ends the match with no winner. The next is in `mode`, with new teams.
pub(super) fn call_off(world: &mut World, mode: MatchMode) {
    reset(world, mode);
    let ids = world.ids(|player| !world.rules.tuning.hunter[player.next_kit].npc);
    for id in &ids {
        world.players.entry(*id).and_modify(Player::release);
    }
    for id in ids {
        let team = team_for_newcomer(world);
        world.players.entry(id).and_modify(|player| player.profile.team = team);
    }
    finish(world, Winner::Draw);
    world.called_off = true;
}

/// Whoever fell while waiting for the others starts with them.
fn begin_play(world: &mut World) {
    enter(world, Phase::Playing);
    for id in world.ids(|player| !player.is_standing()) {
        spawn::at_rest(world, id, 0);
    }
}

fn finish(world: &mut World, winner: Winner) {
    enter(world, Phase::Over(winner));
    for id in world.ids(|_| true) {
        spawn::at_rest(world, id, world.rules.tuning.matches.pause.ticks());
    }
}

fn end_pause(world: &mut World) {
    world.shots = Shots::default();
    if world.called_off || world.state.champion(&world.rules).is_some() {
        world.number = world.number.wrapping_add(1);
        reset(world, world.state.mode);
    } else {
        enter(world, Phase::Waiting);
    }
}

fn enter(world: &mut World, phase: Phase) {
    world.state.phase = phase;
    world.state.since = world.tick;
    world.first_blood = false;
}
