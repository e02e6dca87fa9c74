//! What a person or a bot asks of a hunter on one tick. It is all integers, so both ends read the same thing.

use serde::{Deserialize, Serialize};

use crate::math::Vec2;
use crate::time::{TICK_HZ, Tick};

const MOVE_STEPS: f32 = 127.0;
const AIM_STEPS_PER_METRE: f32 = 128.0;
/// A runner moves 12 cm in a tick, so whole ticks would turn the edge of every hit into a miss.
const VIEW_STEPS_PER_TICK: f32 = 4.0;
const AIM_RANGE: f32 = 63.0;
/// An input stands in for missing ones this long. After that the hunter lets go of everything.
const LAPSE_TICKS: Tick = TICK_HZ / 2;

/// The buttons that are down. Presses are derived from it, so a repeated input repeats no press.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Buttons(u8);

bitflags::bitflags! {
    impl Buttons: u8 {
        const JUMP = 1;
        const DASH = 1 << 1;
        const PRIMARY = 1 << 2;
        const SECONDARY = 1 << 3;
        const ABILITY = 1 << 4;
        const GUARD = 1 << 5;
    }
}

impl Buttons {
    pub const COUNT: usize = <Self as bitflags::Flags>::FLAGS.len();

    /// Each button that is down, by its name in files.
    pub fn named(self) -> impl Iterator<Item = (String, Buttons)> {
        self.iter_names().map(|(name, button)| (name.to_ascii_lowercase(), button))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    pub buttons: Buttons,
    movement: [i8; 2],
    aim: [i16; 2],
    /// The packed yaw that a melee swing turns to. The sender chooses it from the enemies that it sees, so
    /// prediction never depends on a guess about another player.
    pub swing: i8,
    view_age: u8,
    /// How many ticks before this input lay the newest snapshot, whose scheduled effects it thereby acknowledges.
    /// Zero means that nobody predicts this hunter.
    pub confirmed_age: u8,
}

impl Input {
    /// `movement` is cut to length 1; `aim` is an offset from the hunter, in metres.
    pub fn new(buttons: Buttons, movement: Vec2, aim: Vec2) -> Self {
        // A move that was read from an input may be a rounding over 1, and must come back the same.
        let movement = (if movement.length() > 1.01 { movement.normalize() } else { movement } * MOVE_STEPS).round();
        let aim = (aim.clamp_length_max(AIM_RANGE) * AIM_STEPS_PER_METRE).round();
        Self {
            buttons,
            movement: [movement.x as i8, movement.y as i8],
            aim: [aim.x as i16, aim.y as i16],
            ..Self::default()
        }
    }

    /// The move, of length 1 at most whatever was sent.
    pub fn movement(&self) -> Vec2 {
        // One step short, so that rounding never leaves a full diagonal slower than a straight line.
        (Vec2::from(self.movement.map(f32::from)) / (MOVE_STEPS - 1.0)).clamp_length_max(1.0)
    }

    /// How many ticks before this input lay the picture of the other hunters. Hits are rewound by it.
    pub fn view_age(&self) -> f32 {
        f32::from(self.view_age) / VIEW_STEPS_PER_TICK
    }

    /// Every field as a number. Replays store these, in this order.
    pub fn columns(&self) -> [i32; 8] {
        let Self { buttons, movement: [move_x, move_z], aim: [aim_x, aim_z], swing, view_age, confirmed_age } = *self;
        [
            buttons.0.into(),
            move_x.into(),
            move_z.into(),
            aim_x.into(),
            aim_z.into(),
            swing.into(),
            view_age.into(),
            confirmed_age.into(),
        ]
    }

    pub fn from_columns([buttons, move_x, move_z, aim_x, aim_z, swing, view_age, confirmed_age]: [i32; 8]) -> Self {
        Self {
            buttons: Buttons(buttons as u8),
            movement: [move_x as i8, move_z as i8],
            aim: [aim_x as i16, aim_z as i16],
            swing: swing as i8,
            view_age: view_age as u8,
            confirmed_age: confirmed_age as u8,
        }
    }

    /// This input as a stand-in for one `ticks` later. It presses nothing again, and acknowledges nothing more.
    pub fn repeated(mut self, ticks: Tick) -> Self {
        if ticks > LAPSE_TICKS {
            return Self::default();
        }
        if self.confirmed_age > 0 {
            self.confirmed_age = self.confirmed_age.saturating_add(ticks as u8);
        }
        self
    }

    pub fn set_view_age(&mut self, ticks: f32) {
        self.view_age = (ticks * VIEW_STEPS_PER_TICK).round() as u8;
    }

    /// The move that `new` makes this input's from.
    pub fn stated_movement(&self) -> Vec2 {
        Vec2::from(self.movement.map(f32::from)) / MOVE_STEPS
    }

    /// The offset from the hunter to the point aimed at.
    pub fn aim(&self) -> Vec2 {
        Vec2::from(self.aim.map(f32::from)) / AIM_STEPS_PER_METRE
    }
}

/// Carries buttons from frames to ticks, so that every tap is one press at any frame rate.
#[derive(Debug, Default)]
pub struct Latch {
    held: Buttons,
    /// Presses that no tick has taken yet, by button.
    waiting: [u8; Buttons::COUNT],
    last_tick: Buttons,
}

impl Latch {
    /// More presses than this between two ticks are a stall's backlog, which nobody wants replayed.
    const MAX_WAITING: u8 = 2;

    /// Notes one frame: what is down at its end, and what went down during it.
    pub fn frame(&mut self, held: Buttons, pressed: Buttons) {
        self.held = held;
        for (waiting, button) in self.waiting.iter_mut().zip(Buttons::all()) {
            *waiting = (*waiting + u8::from(pressed.contains(button))).min(Self::MAX_WAITING);
        }
    }

    /// The buttons of the next tick.
    pub fn tick(&mut self) -> Buttons {
        let mut buttons = self.held;
        for (waiting, button) in self.waiting.iter_mut().zip(Buttons::all()).filter(|(waiting, _)| **waiting > 0) {
            // A press only shows after a tick with the button up.
            let shows = !self.last_tick.contains(button);
            buttons.set(button, shows);
            *waiting -= u8::from(shows);
        }
        self.last_tick = buttons;
        buttons
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_taps_between_ticks_are_two_presses_of_every_button() {
        for button in Buttons::all() {
            let mut latch = Latch::default();
            latch.frame(Buttons::empty(), button);
            latch.frame(Buttons::empty(), button);
            assert_eq!([(); 5].map(|()| latch.tick() == button), [true, false, true, false, false]);
        }
    }
}
