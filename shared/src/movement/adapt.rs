//! What a live change of rules does to a hunter. The server and the owner both apply it, before the first tick under
//! the new rules.

use crate::body::Body;
use crate::hunter::{Air, Arms, Grind, Hunter, Mode, Slot};
use crate::math::Vec3;
use crate::rules::Rules;
use crate::tuning::{DashKind, Retune, Tuning};

impl Hunter {
    pub fn change_rules(&mut self, old: &Rules, new: &Rules) {
        self.replace_lost_parts(&new.tuning);
        self.retime(Retune { old: &old.tuning, new: &new.tuning });
        self.adapt(new);
    }

    /// A hunter whose kit has been removed goes on as the first that can be played, with everything ready.
    fn replace_lost_parts(&mut self, tuning: &Tuning) {
        let first = tuning.playable().next().unwrap_or_default();
        if tuning.hunter.get(self.kit).is_none() {
            *self = Hunter { kit: first, arms: Arms::default(), dash_cooldown: 0, pod: None, ..*self };
        }
        if let Some(spawn) = self.next_spawn.as_mut().filter(|spawn| tuning.hunter.get(spawn.kit).is_none()) {
            spawn.kit = first;
        }
        self.arms.action.take_if(|action| tuning.attack.get(action.attack).is_none());
    }

    /// Has each running timer end when it would have, had it been started under the new tuning.
    fn retime(&mut self, retune: Retune) {
        let before = *self;
        retune.timer(&mut self.dash_cooldown, |tuning| before.dash(tuning).map_or(0, |dash| dash.cooldown.ticks()));
        for slot in Slot::ALL {
            let cooldown = |tuning: &Tuning| {
                slot.of(&tuning.hunter[before.kit]).map_or(0, |id| tuning.attack[id].cooldown.ticks())
            };
            retune.timer(&mut self.arms.cooldowns[slot as usize], cooldown);
        }
        retune.timer(&mut self.arms.empowered, |tuning| tuning.combat.empowered.ticks());
        retune.timer(&mut self.slows.minor, |tuning| tuning.hit_slow.minor_time.ticks());
        retune.timer(&mut self.slows.major, |tuning| tuning.hit_slow.major_time.ticks());
        retune.timer(&mut self.slows.attack, |tuning| tuning.combat.attack_slow.ticks());
        retune
            .timer(&mut self.slows.recovery, |tuning| before.dash(tuning).map_or(0, |dash| dash.recovery_ticks.get()));
        retune.timer(&mut self.rail_lock.left, |tuning| before.moves(tuning).rail.lockout_ticks.get());
        if let Some(pod) = &mut self.pod {
            retune.timer(&mut pod.life, |tuning| before.moves(tuning).telepod.life.ticks());
        }
        match &mut self.mode {
            Mode::Air(air) => retune.timer(&mut air.fade, |tuning| before.moves(tuning).motor.air_fade.ticks()),
            Mode::Glide(glide) => retune.timer(&mut glide.lift, |tuning| before.moves(tuning).glider.lift_ticks.get()),
            Mode::Grind(grind) => {
                retune.timer(&mut grind.hop, |tuning| before.moves(tuning).rail.switchback_ticks.get())
            }
            Mode::Stunned { left, by_attack: false } => retune.timer(left, |tuning| tuning.spike.stun.ticks()),
            _ => {}
        }
    }

    /// Fits the hunter to the rules: off a rail that has moved, out of a dash that is gone, clear of a new wall.
    pub fn adapt(&mut self, rules: &Rules) {
        let Rules { tuning, arena } = rules;
        self.replace_lost_parts(tuning);
        let moves = self.moves(tuning);
        let derailed = |grind: Grind| {
            arena.rails[usize::from(grind.rail)].at(grind.distance).position.distance(self.pos)
                > moves.rail.assist_height + moves.rail.assist_width
        };
        if !self.fits(rules) || matches!(self.mode, Mode::Grind(grind) if derailed(grind)) {
            self.mode = Mode::Air(Air::new(moves));
        }
        self.pos = Body::new(arena, moves, self.low).freed(self.pos);
        self.arms.charge = self.arms.charge.min(tuning.melee.max_charge.get());
        if self.dash(tuning).is_none_or(|dash| dash.kind != DashKind::Teledash) {
            self.cursor = None;
        }
        if let Some(pod) = &mut self.pod {
            let body = Body::new(arena, moves, pod.low);
            if !body.fits(pod.pos) {
                self.pod = None;
            } else if pod.has_landed() && !body.has_footing(pod.pos) {
                pod.vel = Some(Vec3::ZERO);
            }
        }
    }
}
