//! Which key, click or gamepad button does what.

use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use swoop_shared::input::Buttons;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Up,
    Left,
    Down,
    Right,
    Jump,
    Dash,
    Primary,
    Secondary,
    Ability,
    Guard,
    Scores,
}

/// A key by its place on a US keyboard, or a mouse button.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a key such as \"KeyW\", \"Space\" or \"ShiftLeft\", or a mouse button such as \"Left\""
)]
pub enum Control {
    Key(KeyCode),
    Click(MouseButton),
}

/// Each action with its default controls, and the hunter's button that it is: four ways to move, every
/// button, and the scores.
pub const ACTIONS: [(Action, Control, Option<GamepadButton>, Buttons); 4 + Buttons::COUNT + 1] = {
    use Control::{Click, Key};
    use GamepadButton::{East, LeftTrigger, LeftTrigger2, North, RightTrigger, RightTrigger2, Select};
    [
        (Action::Up, Key(KeyCode::KeyW), None, Buttons::empty()),
        (Action::Left, Key(KeyCode::KeyA), None, Buttons::empty()),
        (Action::Down, Key(KeyCode::KeyS), None, Buttons::empty()),
        (Action::Right, Key(KeyCode::KeyD), None, Buttons::empty()),
        (Action::Jump, Key(KeyCode::Space), Some(LeftTrigger), Buttons::JUMP),
        (Action::Dash, Key(KeyCode::ShiftLeft), Some(RightTrigger), Buttons::DASH),
        (Action::Primary, Click(MouseButton::Left), Some(RightTrigger2), Buttons::PRIMARY),
        (Action::Secondary, Click(MouseButton::Right), Some(LeftTrigger2), Buttons::SECONDARY),
        (Action::Ability, Key(KeyCode::KeyQ), Some(North), Buttons::ABILITY),
        (Action::Guard, Key(KeyCode::KeyE), Some(East), Buttons::GUARD),
        (Action::Scores, Key(KeyCode::Tab), Some(Select), Buttons::empty()),
    ]
};

/// The controls that differ from the defaults.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Bindings {
    pub keys: BTreeMap<Action, Control>,
    pub gamepad: BTreeMap<Action, GamepadButton>,
}

impl Bindings {
    pub fn control(&self, action: Action) -> Control {
        self.keys.get(&action).copied().unwrap_or(ACTIONS[action as usize].1)
    }

    pub fn button(&self, action: Action) -> Option<GamepadButton> {
        self.gamepad.get(&action).copied().or(ACTIONS[action as usize].2)
    }

    /// An action that had this control takes the one given up, so that none is left without.
    pub fn bind(&mut self, action: Action, control: Control) {
        let displaced = ACTIONS.iter().map(|(other, ..)| *other).find(|other| self.control(*other) == control);
        self.keys.extend(displaced.map(|other| (other, self.control(action))).into_iter().chain([(action, control)]));
    }

    pub fn bind_button(&mut self, action: Action, button: GamepadButton) {
        let displaced = ACTIONS.iter().map(|(other, ..)| *other).find(|other| self.button(*other) == Some(button));
        self.gamepad.extend(displaced.zip(self.button(action)).into_iter().chain([(action, button)]));
    }

    pub fn label(&self, action: Action) -> String {
        match self.control(action) {
            Control::Key(KeyCode::ShiftLeft) => "Shift".to_owned(),
            Control::Key(key) => format!("{key:?}").trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
            Control::Click(button) => format!("{button:?} click"),
        }
    }
}

/// Bevy calls the bumpers triggers, and the triggers second triggers.
pub fn button_label(button: GamepadButton) -> String {
    format!("{button:?}").replace("Trigger2", " trigger").replace("Trigger", " bumper")
}
