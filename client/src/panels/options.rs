//! The menu's settings page.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};
use swoop_net::join::MAX_NAME_CHARS;

use crate::bindings::{ACTIONS, Action, Control, button_label};
use crate::settings::{Preset, Settings};
use crate::viewer::Viewer;

/// The action that waits for a press, and whether that is to be a gamepad's.
pub type Rebinding = (Action, bool);

/// The devices as they are, for hearing a new binding.
#[derive(SystemParam)]
pub struct Listening<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
    viewer: Option<Res<'w, Viewer>>,
}

impl Listening<'_, '_> {
    pub fn watching_replay(&self) -> bool {
        self.viewer.is_some()
    }
}

/// A row of a grid: a label, and a button for each choice.
pub fn choice<T: PartialEq>(ui: &mut Ui, label: &str, value: &mut T, choices: impl IntoIterator<Item = (String, T)>) {
    ui.label(label);
    ui.horizontal(|ui| choices.into_iter().for_each(|(name, choice)| drop(ui.selectable_value(value, choice, name))));
    ui.end_row();
}

pub fn draw(ui: &mut Ui, settings: &mut Settings, rebinding: &mut Option<Rebinding>, devices: &Listening) {
    let was_waiting = rebinding.is_some();
    rebinding.take_if(|(action, gamepad)| listen(*action, *gamepad, settings, devices));

    egui::Grid::new("options").spacing([12.0, 6.0]).num_columns(2).show(ui, |ui| {
        ui.label("Name");
        ui.add(egui::TextEdit::singleline(&mut settings.name).char_limit(MAX_NAME_CHARS));
        ui.end_row();
        choice(
            ui,
            "Graphics",
            &mut settings.graphics,
            [Preset::Auto, Preset::Low, Preset::High].map(|preset| (format!("{preset:?}"), preset)),
        );
        ui.label("Volume");
        ui.add(egui::Slider::new(&mut settings.volume, 0.0..=1.0));
    });
    ui.separator();
    egui::Grid::new("bindings").spacing([12.0, 2.0]).min_col_width(110.0).show(ui, |ui| {
        for (action, ..) in ACTIONS {
            ui.label(format!("{action:?}"));
            let labels = [Some(settings.controls.label(action)), settings.controls.button(action).map(button_label)];
            for (gamepad, label) in [false, true].into_iter().zip(labels) {
                let Some(label) = label else { continue };
                let waiting = *rebinding == Some((action, gamepad));
                if ui.button(if waiting { "Press it now" } else { &label }).clicked() && !was_waiting {
                    *rebinding = Some((action, gamepad));
                }
            }
            ui.end_row();
        }
    });
}

/// Binds what has just been let go, if anything has. Waiting for the release keeps a click from also pressing a button.
fn listen(action: Action, gamepad: bool, settings: &mut Settings, devices: &Listening) -> bool {
    if gamepad {
        let button = devices.pads.iter().find_map(|pad| pad.get_just_released().next());
        return button.map(|button| settings.controls.bind_button(action, *button)).is_some();
    }
    let key = devices.keys.get_just_released().next().map(|key| Control::Key(*key));
    let control = key.or(devices.mouse.get_just_released().next().map(|button| Control::Click(*button)));
    control.map(|control| settings.controls.bind(action, control)).is_some()
}
