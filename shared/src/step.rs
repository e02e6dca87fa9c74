//! One hunter, one tick. The server, prediction, the bots' survey and the tests all call [`step`].

use crate::arena::ArenaAt;
use crate::combat::{attack, effect};
use crate::context::Step;
use crate::event::{Event, Events};
use crate::hunter::{Effect, Hunter, Mode, ScheduledEffect};
use crate::input::Input;
use crate::movement::{self, motor, ride};
use crate::rules::Rules;
use crate::time::{Tick, count_down};
use crate::tuning::Tuning;

/// Advances a hunter by one tick, and adds what happened to `events`. An arena with movers is given
/// [at](crate::arena::Arena::at) the tick being played.
pub fn step<'a>(
    hunter: &mut Hunter,
    input: Input,
    arena: impl Into<ArenaAt<'a>>,
    tuning: &Tuning,
    events: &mut Events,
) {
    let step = &mut Step::new(hunter, input, arena.into(), tuning, events);
    if !ride::follow_movers(step) {
        effect::begin(step, Effect::Death { by: None });
    }

    if step.hunter.in_control() {
        movement::read_buttons(step);
    }
    movement::advance(step);
    run_timers(step);
    attack::advance(step);
    motor::turn(step);
    effect::spawn_when_due(step);
    meet_abyss(step);
}

impl Hunter {
    /// The step of `tick`, after the scheduled effects that its input is the first to acknowledge. The server and
    /// the owner both play an input so, and so they begin each effect on the same one.
    pub fn play(&mut self, tick: Tick, input: Input, scheduled: &[ScheduledEffect], rules: &Rules) -> Vec<Event> {
        let acknowledged = self.effects_begun.saturating_add(1)..=tick.saturating_sub(input.confirmed_age.into());
        let (mut all, mut events) = (Vec::new(), Events::new());
        for scheduled in scheduled.iter().filter(|scheduled| acknowledged.contains(&scheduled.tick)) {
            self.effects_begun = scheduled.tick;
            self.impose(scheduled.effect, &rules.arena, &rules.tuning, &mut events);
            all.extend(events.drain(..));
        }
        step(self, input, rules.arena.at(tick), &rules.tuning, &mut events);
        all.extend(events);
        all
    }
}

fn run_timers(step: &mut Step) {
    let Hunter { slows, dash_cooldown, rail_lock, flight, .. } = step.hunter;
    count_down(dash_cooldown);
    slows.tick();
    rail_lock.tick();
    flight.tick(step.hunter.pos.y > step.arena.layout.soft_ceiling);
}

fn meet_abyss(step: &mut Step) {
    if step.hunter.pos.y < step.arena.layout.abyss && step.hunter.mode != Mode::Dead {
        effect::begin(step, Effect::Death { by: None });
    }
}
