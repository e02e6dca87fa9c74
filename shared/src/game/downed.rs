//! A hunter with an ally still standing is downed rather than killed: it bleeds out, unless revived or carried.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cause, Match, Player};
use crate::combat::Effect;
use crate::event::{Event, PlayerId};
use crate::hunter::Mode;
use crate::math::Vec3;
use crate::time::count_down;
use crate::tuning::Policy;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Bleeding {
    /// The ticks until death. They stand still while an ally helps.
    left: u16,
    /// The ticks for which an ally has helped without a break.
    helped: u16,
    carrier: Option<PlayerId>,
}

impl Match {
    /// A player's health has run out.
    pub(super) fn fell(&mut self, id: PlayerId) {
        let npc = self.rules.tuning.hunter[self.players[&id].hunter.kit].npc;
        let rescuable = !npc && self.standing_allies(id).next().is_some();
        if let Some(player) = self.players.get_mut(&id).filter(|_| rescuable) {
            player.bleeding =
                Some(Bleeding { left: self.rules.tuning.rounds.bleed_out.ticks(), helped: 0, carrier: None });
        }
        self.impose(id, if rescuable { Effect::Down } else { Effect::Death { by: None } }, 0);
    }

    pub(super) fn tend_downed(&mut self) {
        let downed = self.players().filter(|player| matches!(player.hunter.mode, Mode::Downed { .. }));
        let downed: Vec<(PlayerId, Bleeding)> =
            downed.filter_map(|player| Some((player.id(), player.bleeding?))).collect();
        for (id, bleeding) in downed {
            self.tend(id, bleeding);
        }
    }

    fn tend(&mut self, id: PlayerId, mut bleeding: Bleeding) {
        let rules = Arc::clone(&self.rules);
        let (tuning, pos) = (&rules.tuning, self.players[&id].hunter.pos);
        let within = |ally: &Player, range: f32| ally.hunter.pos.distance(pos) <= range;
        let can_lift = |ally: &Player| {
            let burdened =
                self.players().any(|other| other.bleeding.is_some_and(|other| other.carrier == Some(ally.id())));
            tuning.hunter[ally.hunter.kit].carries && within(ally, tuning.rounds.touch_range) && !burdened
        };
        let carrier =
            self.standing_allies(id).find(|ally| bleeding.carrier.map_or_else(|| can_lift(ally), |id| id == ally.id()));
        let carrier = carrier.map(|ally| (ally.id(), ally.hunter));
        let helped = carrier.is_some() || self.standing_allies(id).any(|ally| within(ally, tuning.rounds.revive_range));

        if bleeding.carrier.is_none() && carrier.is_some() {
            self.events.push((id, Event::Carry));
        }
        let Some(player) = self.players.get_mut(&id) else { return };
        if carrier.is_some() || bleeding.carrier.is_some() {
            player.hunter.mode = Mode::Downed { carried: carrier.is_some() };
            player.overruled_at = Some(self.tick);
            player.tally.add(Cause::Rescue);
        }
        if let Some((_, carrier)) = carrier {
            (player.hunter.pos, player.hunter.vel, player.hunter.low) = (carrier.pos, Vec3::ZERO, carrier.low);
        }

        // Once the revival is on its way, nothing takes it back.
        let revive_time = tuning.rounds.revive_time.ticks();
        let helped = helped || bleeding.helped >= revive_time;
        let bled_out = !helped && count_down(&mut bleeding.left);
        bleeding.helped = if helped { bleeding.helped.saturating_add(1) } else { 0 };
        bleeding.carrier = carrier.map(|(id, _)| id);
        player.bleeding = Some(bleeding);
        if bled_out {
            self.impose(id, Effect::Death { by: None }, 0);
        } else if bleeding.helped == revive_time {
            self.schedule(id, Effect::Revive, Policy::Scheduled);
        }
    }

    fn standing_allies(&self, id: PlayerId) -> impl Iterator<Item = &Player> {
        let profile = &self.players[&id].profile;
        self.players().filter(move |other| other.is_standing() && profile.is_ally(&other.profile))
    }
}
