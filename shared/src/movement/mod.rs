//! One hunter, one tick. The server, prediction, bot route checks and tests all call [`step`].

mod adapt;
mod air;
mod body;
mod dash;
mod glide;
mod jump;
mod mantle;
mod motor;
pub(crate) mod rail;
mod slide;
mod teledash;
pub(crate) mod telepod;

pub use self::air::Air;
pub use self::body::Body;
pub use self::dash::Dashing;
pub use self::glide::{Flight, Glide};
pub use self::mantle::Mantling;
pub use self::rail::{Grind, RailLock};
pub use self::slide::Sliding;
pub use self::teledash::Cursor;
pub use self::telepod::Pod;
use crate::arena::Arena;
use crate::combat::{attack, effect};
use crate::event::{Event, Events};
use crate::hunter::{Hunter, Mode};
use crate::input::{Buttons, Input};
use crate::math::{Vec2, Vec3, direction};
use crate::time::count_down;
use crate::tuning::{Kit, Tuning};

/// Advances a hunter by one tick, and adds what happened to `events`.
pub fn step(hunter: &mut Hunter, input: Input, arena: &Arena, tuning: &Tuning, events: &mut Events) {
    let step = &mut Step::new(hunter, input, arena, tuning, events);

    if step.hunter.in_control() {
        dash::expire(step);
        dash::press(step);
        teledash::steer(step);
        rail::release(step);
        jump::press(step);
        glide::release(step);
    }

    motor::keep_stride(step);
    match step.hunter.mode {
        Mode::Ground => motor::run(step),
        Mode::Air(air) => air::fall(step, air),
        Mode::Glide(glide) => glide::fly(step, glide),
        Mode::Dash(dashing) => dash::advance(step, dashing),
        Mode::Grind(grind) => rail::ride(step, grind),
        Mode::Mantle(mantling) => mantle::climb(step, mantling),
        Mode::Slide(sliding) => slide::advance(step, sliding),
        Mode::Spiked => air::plunge(step),
        Mode::Stunned { .. } | Mode::Downed { carried: false } => air::slump(step),
        Mode::Downed { carried: true } | Mode::Dead => {}
    }
    jump::use_buffer(step);
    rail::catch(step);
    slide::stand_up(step);
    telepod::fly(step);

    step.run_timers();
    attack::advance(step);
    motor::turn(step);
    effect::begin_due(step);
    step.meet_abyss();
}

/// All that the rules of one tick work on.
pub(crate) struct Step<'a> {
    pub hunter: &'a mut Hunter,
    pub input: Input,
    pub arena: &'a Arena,
    pub tuning: &'a Tuning,
    pub kit: &'a Kit,
    /// Where the hunter is asked to go: the move, unless a teledash has taken it.
    pub wish: Vec2,
    was_held: Buttons,
    events: &'a mut Events,
}

impl<'a> Step<'a> {
    pub fn new(
        hunter: &'a mut Hunter,
        input: Input,
        arena: &'a Arena,
        tuning: &'a Tuning,
        events: &'a mut Events,
    ) -> Self {
        let was_held = std::mem::replace(&mut hunter.held, input.buttons);
        Self { kit: &tuning.hunter[hunter.kit], wish: input.movement(), was_held, hunter, input, arena, tuning, events }
    }

    pub fn held(&self, button: Buttons) -> bool {
        self.input.buttons.contains(button)
    }

    pub fn pressed(&self, button: Buttons) -> bool {
        self.held(button) && !self.was_held.contains(button)
    }

    pub fn released(&self, button: Buttons) -> bool {
        !self.held(button) && self.was_held.contains(button)
    }

    /// The direction of the aim, or of the body when the aim is on the hunter.
    pub fn aim(&self) -> Vec2 {
        self.input.aim().try_normalize().unwrap_or_else(|| direction(self.hunter.facing))
    }

    pub fn body(&self) -> Body<'a> {
        Body::new(self.arena, self.tuning, self.hunter.low)
    }

    pub fn emit(&mut self, event: Event) {
        if let Some(cue) = event.cue() {
            let count = &mut self.hunter.cues[cue as usize];
            *count = count.wrapping_add(1);
        }
        self.events.push(event);
    }

    /// Puts the hunter somewhere else, on the floor if one is right there.
    pub fn teleport(&mut self, to: Vec3, event: Event) {
        self.hunter.pos = to;
        if self.body().has_footing(to) {
            self.stand();
        } else {
            self.hunter.mode = Mode::Air(Air::new(self.tuning));
        }
        self.emit(event);
    }

    /// Gives the hunter firm footing.
    fn stand(&mut self) {
        self.hunter.mode = Mode::Ground;
        self.hunter.vel.y = 0.0;
        self.hunter.flight = Flight::default();
    }

    fn land(&mut self) {
        self.stand();
        self.emit(Event::Land);
    }

    fn run_timers(&mut self) {
        let Hunter { slows, dash_cooldown, rail_lock, flight, .. } = self.hunter;
        for timer in [&mut slows.minor, &mut slows.major, &mut slows.attack, &mut slows.recovery, dash_cooldown] {
            count_down(timer);
        }
        rail_lock.tick();
        flight.tick(self.hunter.pos.y > self.arena.layout.soft_ceiling);
    }

    fn meet_abyss(&mut self) {
        if self.hunter.pos.y < self.arena.layout.abyss && self.hunter.mode != Mode::Dead {
            effect::begin(self, effect::Effect::Death { by: None });
        }
    }
}
