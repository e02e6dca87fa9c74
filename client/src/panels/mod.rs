//! The menu and the panels, and the keys that open them.

mod curve;
mod draft;
mod menu;
mod network;
mod options;
mod parts;
mod picker;
mod sheet;
mod timeline;
mod tuning;

use std::time::SystemTime;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32};
use bevy_egui::{EguiContexts, EguiPrimaryContextPass};
use swoop_output::{Output, cannot_write};
use swoop_replay::EXTENSION;

use crate::live::Live;
use crate::scene::Scene;
use crate::ui::Panels;

pub fn plugin(app: &mut App) {
    let in_scene =
        (tuning::draw, network::draw, timeline::draw, picker::follow_addition).chain().run_if(resource_exists::<Scene>);
    app.init_resource::<Panels>().init_resource::<menu::Menu>().add_systems(
        EguiPrimaryContextPass,
        (set_style.run_if(run_once), take_keys, in_scene, menu::draw, draw_toast).chain(),
    );
}

/// The night sky's colours, and text bright enough to read over the game.
fn set_style(mut contexts: EguiContexts) -> Result {
    let mut visuals = egui::Visuals::dark();
    (visuals.window_fill, visuals.extreme_bg_color) = (Color32::from_rgb(30, 26, 56), Color32::from_rgb(14, 11, 32));
    visuals.weak_text_color = Some(Color32::from_gray(165));
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.fg_stroke.color = Color32::from_gray(215);
    widgets.inactive.fg_stroke.color = Color32::from_gray(235);
    for (widget, lift) in [(&mut widgets.inactive, 0), (&mut widgets.hovered, 25), (&mut widgets.open, 0)] {
        widget.bg_fill = Color32::from_rgb(66 + lift, 62 + lift, 110 + lift);
        widget.weak_bg_fill = widget.bg_fill;
    }
    contexts.ctx_mut()?.set_visuals(visuals);
    Ok(())
}

fn take_keys(
    keys: Res<ButtonInput<KeyCode>>,
    pads: Query<&Gamepad>,
    live: Option<NonSend<Live>>,
    mut panels: ResMut<Panels>,
) {
    panels.menu ^= keys.just_pressed(KeyCode::Escape) || pads.iter().any(|pad| pad.just_pressed(GamepadButton::Start));
    panels.tuning ^= keys.just_pressed(KeyCode::F1);
    panels.network ^= keys.just_pressed(KeyCode::F2);
    if let Some(live) = live.filter(|_| keys.just_pressed(KeyCode::F8)) {
        let folder = dirs::data_dir().unwrap_or_default().join("swoop").join("replays");
        let name = format!("{}.{EXTENSION}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis());
        let path = folder.join(&name);
        let saved = Output::create_in(&folder, &name)
            .and_then(|out| live.replay_buffer.save(out).map_err(|error| cannot_write(&path, &error)));
        let news = saved.map_or_else(|error| error.0, |()| format!("Saved {}", path.display()));
        info!("{news}");
        panels.tell(news);
    }
}

fn draw_toast(mut contexts: EguiContexts, time: Res<Time<Real>>, mut panels: ResMut<Panels>) -> Result {
    let (news, left) = &mut panels.toast;
    *left -= time.delta_secs();
    if *left > 0.0 {
        egui::Area::new("toast".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -150.0]).interactable(false).show(
            contexts.ctx_mut()?,
            |ui| {
                ui.set_max_width(560.0);
                egui::Frame::popup(ui.style()).show(ui, |ui| ui.colored_label(Color32::WHITE, news.as_str()));
            },
        );
    }
    Ok(())
}
