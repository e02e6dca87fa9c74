//! The keyboard, the mouse and gamepads, as actions.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::input::EguiWantsInput;
use swoop_shared::input::Buttons;

use crate::bindings::{ACTIONS, Action, Control};
use crate::settings::Settings;
use crate::ui::Panels;

const STICK_TO_WORLD: Vec2 = Vec2::new(1.0, -1.0);
const STICK_DEAD_ZONE: f32 = 0.2;

/// Every device, through the player's bindings. What a panel or the menu is using does not reach the game.
#[derive(SystemParam)]
pub struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
    settings: Res<'w, Settings>,
    wanted: Res<'w, EguiWantsInput>,
    panels: Res<'w, Panels>,
}

impl Devices<'_, '_> {
    pub fn held(&self, action: Action) -> bool {
        self.state(action)[0]
    }

    pub fn pressed(&self, action: Action) -> bool {
        self.state(action)[1]
    }

    /// A key that is no binding, unless text is being typed.
    pub fn key(&self, key: KeyCode) -> bool {
        self.keys.just_pressed(key) && !self.wanted.wants_keyboard_input() && !self.panels.menu
    }

    /// A gamepad's button that is no binding.
    pub fn button(&self, button: GamepadButton) -> bool {
        self.pads.iter().any(|pad| pad.just_pressed(button)) && !self.panels.menu
    }

    /// Whether the action is down, and whether it went down on this frame.
    fn state(&self, action: Action) -> [bool; 2] {
        let bindings = &self.settings.controls;
        let [held, pressed] = match bindings.control(action) {
            _ if self.panels.menu => return [false; 2],
            Control::Key(key) if !self.wanted.wants_keyboard_input() => {
                [self.keys.pressed(key), self.keys.just_pressed(key)]
            }
            Control::Click(button) if !self.wanted.wants_any_pointer_input() => {
                [self.mouse.pressed(button), self.mouse.just_pressed(button)]
            }
            _ => [false; 2],
        };
        let on_pad = |is: fn(&Gamepad, GamepadButton) -> bool| {
            bindings.button(action).is_some_and(|button| self.pads.iter().any(|pad| is(pad, button)))
        };
        [held || on_pad(Gamepad::pressed), pressed || on_pad(Gamepad::just_pressed)]
    }

    pub fn buttons(&self, is: fn(&Self, Action) -> bool) -> Buttons {
        ACTIONS.iter().filter(|(action, ..)| is(self, *action)).map(|(.., button)| *button).collect()
    }

    /// One axis from two opposite keys, of which the latest wins.
    pub fn axis(&self, [less, more]: [Action; 2], latest: &mut f32) -> f32 {
        if self.pressed(less) != self.pressed(more) {
            *latest = if self.pressed(more) { 1.0 } else { -1.0 };
        }
        match [less, more].map(|action| self.held(action) || self.pressed(action)) {
            [true, true] => *latest,
            [less, more] => f32::from(more) - f32::from(less),
        }
    }

    pub fn stick(&self, stick: fn(&Gamepad) -> Vec2) -> Option<Vec2> {
        self.pads
            .iter()
            .map(stick)
            .find(|tilt| tilt.length() > STICK_DEAD_ZONE && !self.panels.menu)
            .map(|tilt| tilt * STICK_TO_WORLD)
    }
}
