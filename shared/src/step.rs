//! One hunter, one tick. The server, prediction, the bots' survey and the tests all call [`step`].

use crate::arena::Arena;
use crate::combat::{attack, effect};
use crate::context::Step;
use crate::event::Events;
use crate::hunter::{Effect, Hunter, Mode};
use crate::input::Input;
use crate::movement::{self, motor};
use crate::time::count_down;
use crate::tuning::Tuning;

/// Advances a hunter by one tick, and adds what happened to `events`.
pub fn step(hunter: &mut Hunter, input: Input, arena: &Arena, tuning: &Tuning, events: &mut Events) {
    let step = &mut Step::new(hunter, input, arena, tuning, events);

    if step.hunter.in_control() {
        movement::read_buttons(step);
    }
    movement::advance(step);
    run_timers(step);
    attack::advance(step);
    motor::turn(step);
    effect::begin_due(step);
    meet_abyss(step);
}

fn run_timers(step: &mut Step) {
    let Hunter { slows, dash_cooldown, rail_lock, flight, .. } = step.hunter;
    for timer in [&mut slows.minor, &mut slows.major, &mut slows.attack, &mut slows.recovery, dash_cooldown] {
        count_down(timer);
    }
    rail_lock.tick();
    flight.tick(step.hunter.pos.y > step.arena.layout.soft_ceiling);
}

fn meet_abyss(step: &mut Step) {
    if step.hunter.pos.y < step.arena.layout.abyss && step.hunter.mode != Mode::Dead {
        effect::begin(step, Effect::Death { by: None });
    }
}
