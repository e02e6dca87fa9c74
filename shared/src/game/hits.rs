//! What a hit costs: health, slows, a stun, a knockback or a spike.

use std::mem::take;
use std::sync::Arc;

use super::player::Player;
use super::shots::{Hit, Impact};
use super::state::Phase;
use super::world::World;
use super::{downed, moves};
use crate::event::{Event, PlayerId};
use crate::hunter::{Effect, Slow, Stance};
use crate::math::{Vec2, direction, turn_between};
use crate::time::DT;
use crate::tuning::{AttackKind, Policy};

/// All of a tick's hits are judged before any applies, so two hunters can kill each other.
pub(super) fn resolve(world: &mut World) {
    world.past_cover.clear();
    for impact in world.shots.fly(&world.players, world.tick, world.rules.at(world.tick)) {
        match impact {
            Impact::Hit(hit) => world.hits.push(hit),
            Impact::Heal(id, amount) => heal(world, id, amount),
            Impact::Event(id, event) => world.queue.push_back((id, event)),
        }
    }
    for hit in take(&mut world.hits) {
        apply(world, hit);
    }
    world.enforce_onset_cap();
}

/// A hazard's damage is no hit: it neither slows nor spikes.
pub(super) fn burn_in_hazards(world: &mut World) {
    let rules = Arc::clone(&world.rules);
    let damage =
        |player: &Player| rules.arena.zones.damage(player.published().pos, player.published().height(&rules.tuning));
    for id in world.ids(|player| !rules.arena.layout.hazard.is_empty() && player.is_standing() && damage(player) > 0.0)
    {
        let amount = damage(&world.players[&id]) * DT;
        hurt(world, id, amount);
    }
}

/// Takes health, and says whether the player still stands.
pub(super) fn hurt(world: &mut World, id: PlayerId, amount: f32) -> bool {
    let Some(player) = world.players.get_mut(&id) else { return false };
    player.vitals.hurt(amount, &world.rules.tuning);
    world.first_blood = true;
    let stands = player.vitals.health > 0.0;
    if !stands {
        downed::fall(world, id);
    }
    stands
}

fn heal(world: &mut World, id: PlayerId, amount: f32) {
    if let Some(player) = world.players.get_mut(&id) {
        world.queue.push_back((id, Event::Heal { amount: player.vitals.heal(amount) }));
    }
}

fn apply(world: &mut World, hit: Hit) {
    let rules = Arc::clone(&world.rules);
    let tuning = &rules.tuning;
    let Some(victim) = world.players.get_mut(&hit.victim) else { return };
    if !victim.is_standing()
        || victim.published().is_invulnerable(tuning)
        || matches!(world.state.phase, Phase::Over(_))
    {
        return;
    }
    let frontal = turn_between(direction(victim.published().facing), -hit.way).abs()
        <= tuning.melee.shield_arc.to_radians() / 2.0;
    let attack = hit.attack.map(|id| &tuning.attack[id]);
    let underfoot = attack.is_some_and(|attack| attack.kind == AttackKind::Area);
    if victim.published().is_guarding(tuning) && hit.way != Vec2::ZERO && frontal && !underfoot {
        moves::stop_waiting(world, hit.victim);
        return world.queue.push_back((hit.victim, Event::Block));
    }

    world.queue.push_back((hit.victim, Event::Hit { by: hit.by, amount: hit.amount }));
    world.past_cover.extend(hit.past_cover);
    victim.last_hit = hit.by.map(|by| (by, world.tick)).or(victim.last_hit);
    let spiked = hit.may_spike && hit.amount > 0.0 && victim.published().stance() == Stance::Glide;
    let slow = victim.vitals.slow_from(hit.amount, &tuning.hit_slow);
    if let Some(by) = hit.by
        && hit.charge > 0
    {
        world.schedule(by, Effect::Charge(hit.charge), Policy::Scheduled);
    }
    if !hurt(world, hit.victim, hit.amount) {
        return;
    }
    if spiked {
        world.schedule(hit.victim, Effect::Spike, tuning.onset.spike);
    } else if hit.knockback != 0.0 {
        world.schedule(hit.victim, Effect::Knockback(hit.way * hit.knockback), tuning.onset.knockback);
    }
    if let Some(slow) = slow {
        world.schedule(hit.victim, slow, tuning.onset.slow);
    }
    let Some(attack) = attack else { return };
    if attack.slow > 0.0 {
        world.schedule(
            hit.victim,
            Effect::Slow(Slow { share: attack.slow, ticks: attack.slow_time.ticks() }),
            tuning.onset.slow,
        );
    }
    if attack.stun.ticks() > 0 && !spiked {
        world.schedule(hit.victim, Effect::Stun(attack.stun.ticks()), tuning.onset.stun);
    }
}
