//! The replay viewer's controls.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2};

use crate::devices::Devices;
use crate::scene::Scene;
use crate::viewer::Viewer;

const SPEEDS: std::ops::RangeInclusive<f32> = 0.125..=8.0;

pub fn draw(mut contexts: EguiContexts, scene: Res<Scene>, devices: Devices, viewer: Option<ResMut<Viewer>>) -> Result {
    let (context, Some(mut viewer)) = (contexts.ctx_mut()?, viewer) else { return Ok(()) };
    let width = (context.content_rect().width() - 60.0).min(900.0);
    egui::Window::new("Replay").title_bar(false).resizable(false).anchor(Align2::CENTER_BOTTOM, [0.0, -8.0]).show(
        context,
        |ui| {
            ui.spacing_mut().slider_width = width - 110.0;
            let (mut tick, last) = (viewer.tick.floor(), viewer.last_tick());
            if ui.add(egui::Slider::new(&mut tick, 0.0..=last).fixed_decimals(0).prefix("tick ")).changed() {
                viewer.tick = tick;
            }
            ui.horizontal_wrapped(|ui| {
                let mut asked = |label: &str, hint: &str, key: KeyCode| {
                    ui.button(label).on_hover_text(hint).clicked() || devices.key(key)
                };
                viewer.paused ^= asked(if viewer.paused { "Play" } else { "Pause" }, "Space", KeyCode::Space);
                let step = f64::from(asked("-1 tick", "Left arrow", KeyCode::ArrowLeft))
                    - f64::from(asked("+1 tick", "Right arrow", KeyCode::ArrowRight));
                if step != 0.0 {
                    (viewer.paused, viewer.tick) = (true, viewer.tick.floor() - step);
                }
                let slower = f32::from(asked("Slower", "Down arrow", KeyCode::ArrowDown))
                    - f32::from(asked("Faster", "Up arrow", KeyCode::ArrowUp));
                viewer.speed = (viewer.speed / slower.exp2()).clamp(*SPEEDS.start(), *SPEEDS.end());
                if asked("Next player", "N", KeyCode::KeyN) {
                    viewer.focus = scene.next_player();
                }
                egui::ComboBox::from_id_salt("follow")
                    .selected_text(scene.focus.map_or("", |id| scene.name(id)))
                    .show_ui(ui, |ui| {
                        scene.roster.values().for_each(|profile| {
                            drop(ui.selectable_value(&mut viewer.focus, Some(profile.id), &profile.name))
                        });
                    });
                ui.label(format!("{}×", viewer.speed));
                if viewer.replay.header.witness.is_some() {
                    ui.weak("The green line is the path that the client predicted.");
                }
                if !viewer.replay.complete {
                    ui.weak("This replay was cut short.");
                }
            });
        },
    );
    Ok(())
}
