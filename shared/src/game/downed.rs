//! A hunter with an ally still standing is downed rather than killed: it bleeds out, unless revived or carried.

use std::sync::Arc;

use super::cause::Cause;
use super::moves;
use super::player::{Bleeding, Player};
use super::world::World;
use crate::body::Body;
use crate::combat::sees;
use crate::event::{Event, PlayerId};
use crate::hunter::{Effect, Mode};
use crate::math::Vec3;
use crate::time::count_down;
use crate::tuning::Policy;

/// A player's health has run out.
pub(super) fn fall(world: &mut World, id: PlayerId) {
    let has_ally = world.standing_allies(id).next().is_some();
    let (tuning, Some(player)) = (&world.rules.tuning, world.players.get_mut(&id)) else { return };
    if has_ally && !tuning.hunter[player.hunter.kit].npc {
        let by = player.blame(world.tick, tuning);
        player.bleeding = Some(Bleeding { left: tuning.rounds.bleed_out.ticks(), helped: 0, carrier: None, by });
        world.impose(id, Effect::Down);
    } else {
        world.impose(id, Effect::Death { by: None });
    }
}

/// One tick of everyone who is down.
pub(super) fn tend(world: &mut World) {
    for id in world.ids(|player| matches!(player.hunter.mode, Mode::Downed { .. })) {
        if let Some(bleeding) = world.players[&id].bleeding {
            tend_one(world, id, bleeding);
        }
    }
}

fn tend_one(world: &mut World, id: PlayerId, mut bleeding: Bleeding) {
    let rules = Arc::clone(&world.rules);
    let (tuning, pose) = (&rules.tuning, world.players[&id].pose(&rules.tuning));
    let now = rules.at(world.tick);
    let reaches = |ally: &Player, range: f32| {
        ally.published().pos.distance(pose.pos) <= range && sees(ally.published(), &pose, now)
    };
    let is_burdened = |ally: &Player| {
        world.players.values().any(|other| other.bleeding.is_some_and(|other| other.carrier == Some(ally.id())))
    };
    let carries = |ally: &&Player| {
        tuning.hunter[ally.hunter.kit].carries
            && match bleeding.carrier {
                Some(carrier) => carrier == ally.id(),
                None => reaches(ally, tuning.rounds.touch_range) && !is_burdened(ally),
            }
    };
    let carrier = world.standing_allies(id).find(carries).map(|ally| (ally.id(), *ally.published()));
    let helped = carrier.is_some() || world.standing_allies(id).any(|ally| reaches(ally, tuning.rounds.revive_range));

    if bleeding.carrier.is_none() && carrier.is_some() {
        moves::stop_waiting(world, id);
        // It may have fallen to its death meanwhile.
        if world.players[&id].hunter.mode == Mode::Dead {
            return;
        }
        world.queue.push_back((id, Event::Carry));
    }
    let Some(player) = world.players.get_mut(&id) else { return };
    if carrier.is_some() || bleeding.carrier.is_some() {
        player.hunter.mode = Mode::Downed { carried: carrier.is_some() };
        player.overruled_at = Some(world.tick);
        player.interventions.add(Cause::Rescue);
    }
    if let Some((_, carrier)) = carrier {
        player.hunter.vel = Vec3::ZERO;
        // The body that is carried may be the larger.
        player.hunter.low = carrier.low || !Body::new(now.arena, player.hunter.moves(tuning), false).fits(carrier.pos);
        player.hunter.pos = player.hunter.body(now).freed(carrier.pos);
        player.publish(None, world.tick, &rules);
    }

    // Once the revival is on its way, nothing takes it back.
    let reviving = player.scheduled.iter().any(|scheduled| scheduled.effect == Effect::Revive);
    let bled_out = !helped && !reviving && count_down(&mut bleeding.left);
    bleeding.helped = if helped { bleeding.helped.saturating_add(1) } else { 0 };
    bleeding.carrier = carrier.map(|(id, _)| id);
    player.bleeding = Some(bleeding);
    if bled_out {
        world.impose(id, Effect::Death { by: None });
    } else if !reviving && bleeding.helped >= tuning.rounds.revive_time.ticks() {
        world.schedule(id, Effect::Revive, Policy::Scheduled);
    }
}
