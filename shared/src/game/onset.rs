//! When an effect on a hunter begins: at once, or on the input that acknowledges it.

use super::cause::Cause;
use super::world::World;
use crate::event::{Events, PlayerId};
use crate::hunter::{Effect, Fields, ScheduledEffect};
use crate::time::Tick;
use crate::tuning::Policy;

/// The most effects that wait for one hunter. Past it they begin unacknowledged: a correction is better than a loss.
pub const MAX_SCHEDULED: usize = 8;

impl World {
    /// Begins an effect now, whatever the owner has predicted.
    pub fn impose(&mut self, id: PlayerId, effect: Effect) {
        self.overrule(id, effect, 0);
    }

    /// The same, when `policy` says. A hunter that nobody predicts has nobody to wait for.
    pub fn schedule(&mut self, id: PlayerId, effect: Effect, policy: Policy) {
        let (tick, Some(player)) = (self.tick, self.players.get_mut(&id)) else { return };
        if policy == Policy::Immediate || player.input.confirmed_age == 0 || player.hunter.effects_begun == tick {
            return self.impose(id, effect);
        }
        let same_tick = player.scheduled.last_mut().filter(|last| last.tick == tick);
        match (same_tick.map(|last| &mut last.effect), effect) {
            (Some(Effect::Charge(earned)), Effect::Charge(more)) => *earned = earned.saturating_add(more),
            _ => player.scheduled.push(ScheduledEffect { tick, effect }),
        }
        if player.scheduled.len() > MAX_SCHEDULED {
            let oldest = player.scheduled[0].tick;
            self.begin_unacknowledged(id, oldest);
        }
    }

    /// Begins every effect that has waited for `onset.cap`.
    pub fn enforce_onset_cap(&mut self) {
        let Some(until) = self.tick.checked_sub(self.rules.tuning.onset.cap.ticks().into()) else { return };
        for id in self.ids(|player| player.scheduled.first().is_some_and(|oldest| oldest.tick <= until)) {
            self.begin_unacknowledged(id, until);
        }
    }

    fn begin_unacknowledged(&mut self, id: PlayerId, until: Tick) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let due: Vec<ScheduledEffect> = player.scheduled.extract_if(.., |scheduled| scheduled.tick <= until).collect();
        for ScheduledEffect { tick, effect } in due {
            self.overrule(id, effect, tick);
        }
    }

    /// `scheduled_on` is 0 for an effect that never waited.
    fn overrule(&mut self, id: PlayerId, effect: Effect, scheduled_on: Tick) {
        let Some(player) = self.players.get_mut(&id) else { return };
        let rules = player.timeline.rules_at(player.played(self.tick) + 1, &self.rules);
        let (before, mut events) = (player.hunter, Events::new());
        player.hunter.effects_begun = before.effects_begun.max(scheduled_on);
        player.hunter.impose(effect, rules.arena.at(player.played(self.tick)), &rules.tuning, &mut events);
        player.overruled_at = Some(self.tick);
        player.interventions.add_within(Cause::of(effect), Fields::between(&before, &player.hunter), 1);
        player.publish(player.timeline.published, self.tick, &self.rules);
        self.queue.extend(events.into_iter().map(|event| (id, event)));
    }
}
