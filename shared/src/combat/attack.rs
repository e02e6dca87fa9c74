//! A hunter's own attacks: timelines, cooldowns, combos, the empowered shot and attack slow.

use super::area;
use crate::context::Step;
use crate::event::{Event, Strike};
use crate::hunter::{ActiveAttack, Slot};
use crate::input::Buttons;
use crate::math::{direction, turn_toward, unpack_yaw, wrap, yaw_of};
use crate::movement::telepod;
use crate::time::count_down;
use crate::tuning::{Attack, AttackKind, Joins, Kit, PartId, Tuning};

/// However low a rate curve dips, the timeline ends.
const MIN_RATE: f32 = 0.05;

pub(crate) fn advance(step: &mut Step) {
    let hunter = &mut *step.hunter;
    count_down(&mut hunter.arms.empowered);
    for slot in Slot::ALL {
        // A telepod's cooldown waits until the pod is gone.
        if hunter.pod.is_none() || !throws_pod(slot, step.kit, step.tuning) {
            count_down(&mut hunter.arms.cooldowns[slot as usize]);
        }
    }

    if !hunter.in_control() {
        hunter.arms.action = None;
    } else if hunter.is_guarding(step.tuning) {
        step.hunter.heading = yaw_of(step.aim());
    } else if !hunter.is_invulnerable(step.tuning) {
        Slot::ALL.into_iter().for_each(|slot| press(step, slot));
    }
    if let Some(action) = step.hunter.arms.action {
        run_timeline(step, action);
    } else if step.held(Buttons::PRIMARY) && step.hunter.in_control() {
        // Or the body would swing back to the move between shots.
        step.hunter.heading = yaw_of(step.aim());
    }
}

fn throws_pod(slot: Slot, kit: &Kit, tuning: &Tuning) -> bool {
    slot.of(kit).is_some_and(|id| tuning.attack[id].kind == AttackKind::Telepod)
}

fn press(step: &mut Step, slot: Slot) {
    if !step.held(slot.button()) {
        return;
    }
    let (tuning, fresh) = (step.tuning, step.pressed(slot.button()));
    if step.hunter.pod.is_some() && throws_pod(slot, step.kit, tuning) {
        if fresh {
            telepod::teleport(step);
        }
        return;
    }
    match step.hunter.arms.next(slot, step.kit, tuning) {
        // Shots repeat while their button is held; swings want a press each.
        Some(id) if fresh || !tuning.attack[id].is_swing() => start(step, slot, id),
        None if fresh && slot != Slot::Ability => fumble(step),
        _ => {}
    }
}

fn start(step: &mut Step, slot: Slot, id: PartId) {
    let (attack, hunter) = (&step.tuning.attack[id], &mut *step.hunter);
    hunter.arms.action = Some(ActiveAttack { attack: id, time: 0.0, fumbled: false });
    hunter.arms.cooldowns[slot as usize] = attack.cooldown.ticks();
    hunter.arms.charge -= attack.cost.get();
    if step.kit.empowered.id() == Some(id) {
        hunter.arms.empowered = 0;
    }
    if slot == Slot::Primary || attack.is_swing() {
        hunter.slows.attack = step.tuning.combat.attack_slow.ticks();
    }
    step.emit(Event::Attack(id));
}

/// A press before a swing's window drops the combo and lengthens the recovery.
fn fumble(step: &mut Step) {
    let Some(action) = &mut step.hunter.arms.action else { return };
    let attack = &step.tuning.attack[action.attack];
    // A time of zero is two buttons on one tick, which is one press.
    if attack.is_swing() && !action.fumbled && action.time > 0.0 && action.time < f32::from(attack.window.ticks()) {
        action.fumbled = true;
        step.emit(Event::Fumble);
    }
}

fn run_timeline(step: &mut Step, mut action: ActiveAttack) {
    let attack = &step.tuning.attack[action.attack];
    let (before, duration) = (action.time, f32::from(attack.duration.ticks()));
    let rate = (attack.max_rate * attack.rate.at(before / duration, Joins::Smooth)).max(MIN_RATE);
    action.time += if before < duration { rate } else { 1.0 };

    if before < duration {
        face(step, attack, before..action.time);
    }
    if (before..action.time).contains(&f32::from(attack.strike.ticks())) {
        let way = if attack.is_swing() { direction(step.hunter.facing) } else { step.aim() };
        if attack.kind == AttackKind::Telepod {
            telepod::throw(step, attack.range);
        }
        let origin =
            if attack.kind == AttackKind::Area { area::place(step, way, attack.range) } else { step.hunter.pos };
        step.emit(Event::Strike(Strike { attack: action.attack, origin, direction: way }));
    }

    let grace = if attack.is_swing() && !action.fumbled { step.tuning.melee.grace_ticks.0 } else { 0.0 };
    step.hunter.arms.action = Some(action).filter(|action| action.time < action.end(step.tuning) + grace);
}

/// A shooter turns to the aim. A swing holds the body still, except in its turn window.
fn face(step: &mut Step, attack: &Attack, span: std::ops::Range<f32>) {
    if !attack.is_swing() {
        step.hunter.heading = yaw_of(step.aim());
        return;
    }
    let start = f32::from(attack.turn_start.ticks());
    let end = start + f32::from(attack.turn_time.ticks().max(1));
    let hunter = &mut *step.hunter;
    if span.end > start && span.start < end {
        let (target, from) = (unpack_yaw(step.input.swing), span.start.max(start));
        let share = (span.end.min(end) - from) / (end - from);
        hunter.facing = turn_toward(hunter.facing, target, wrap(target - hunter.facing).abs() * share);
    }
    hunter.heading = hunter.facing;
}
