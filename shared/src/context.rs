//! What the rules of movement and combat share while they work on one hunter's one tick.

use crate::arena::ArenaAt;
use crate::body::Body;
use crate::event::{Event, Events};
use crate::hunter::{Air, Flight, Hunter, Mode, Ride};
use crate::input::{Buttons, Input};
use crate::math::{Vec2, Vec3, direction};
use crate::tuning::{Kit, Moves, Tuning};

/// All that the rules of one tick work on.
pub(crate) struct Step<'a> {
    pub hunter: &'a mut Hunter,
    pub input: Input,
    pub arena: ArenaAt<'a>,
    pub tuning: &'a Tuning,
    pub kit: &'a Kit,
    /// The kit's.
    pub moves: &'a Moves,
    /// Where the hunter is asked to go: the move, unless a teledash has taken it.
    pub wish: Vec2,
    was_held: Buttons,
    events: &'a mut Events,
}

impl<'a> Step<'a> {
    pub fn new(
        hunter: &'a mut Hunter,
        input: Input,
        arena: ArenaAt<'a>,
        tuning: &'a Tuning,
        events: &'a mut Events,
    ) -> Self {
        let was_held = std::mem::replace(&mut hunter.held, input.buttons);
        let kit = &tuning.hunter[hunter.kit];
        Self { kit, moves: &kit.moves, wish: input.movement(), was_held, hunter, input, arena, tuning, events }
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
        Body::new(self.arena, self.moves, self.hunter.low)
    }

    pub fn emit(&mut self, event: Event) {
        if let Some(cue) = event.cue() {
            let count = &mut self.hunter.cues[cue as usize];
            *count = count.wrapping_add(1);
        }
        self.events.push(event);
    }

    /// Where the hunter stands when it is put at a point. On a slope, or a little way into a floor, is on that floor.
    pub fn room_at(&self, at: Vec3) -> Vec3 {
        let body = self.body();
        body.freed(body.floor(at, self.moves.body.radius, 0.0).map_or(at, |y| at.with_y(y)))
    }

    /// Puts the hunter somewhere else, on the floor if one is right there.
    pub fn teleport(&mut self, to: Vec3, event: Event) {
        self.hunter.pos = to;
        self.hunter.ride = Ride::default();
        if self.body().has_footing(to) {
            self.stand();
        } else {
            self.hunter.mode = Mode::Air(Air::new(self.moves));
        }
        self.emit(event);
    }

    /// Gives the hunter firm footing.
    fn stand(&mut self) {
        self.hunter.mode = Mode::Ground;
        self.hunter.vel.y = 0.0;
        self.hunter.flight = Flight::default();
    }

    pub fn land(&mut self) {
        self.stand();
        self.emit(Event::Land);
    }
}
