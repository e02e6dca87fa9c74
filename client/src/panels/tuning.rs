//! The tuning panel, made from the tunables' own declarations.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Ui};
use swoop_net::client::Session;
use swoop_net::join::AdminCommand;
use swoop_shared::tuning::{Colour, Key, Policy, Tuning};
use toml::{Table, Value};

use super::draft::{Draft, value_at};
use super::sheet::Sheet;
use super::{curve, parts};
use crate::args::Args;
use crate::live::Live;
use crate::scene::Scene;
use crate::ui::{Panels, title};

#[derive(Default)]
pub struct PanelState {
    draft: Option<Draft>,
    search: String,
    copy_name: String,
    file: Option<String>,
    measured: curve::Measured,
    sheet: Sheet,
}

pub fn draw(
    mut contexts: EguiContexts,
    (scene, args, keys): (Res<Scene>, Res<Args>, Res<ButtonInput<KeyCode>>),
    session: Res<Session>,
    live: Option<NonSendMut<Live>>,
    mut panels: ResMut<Panels>,
    state: Local<PanelState>,
) -> Result {
    let (context, Some(mut live), mut state) = (contexts.ctx_mut()?, live, state) else { return Ok(()) };
    let PanelState { draft, search, copy_name, file, measured, sheet } = &mut *state;
    // An edit starts from the newest values, though they may have yet to apply.
    let announced = Arc::clone(session.announced());
    if keys.just_pressed(KeyCode::F3) {
        panels.tell(flip_onset(&mut live, &announced.tuning));
    }
    if let Some(refusal) = live.admin.as_mut().and_then(|admin| admin.refusal()) {
        panels.tell(refusal.to_string());
        draft.iter_mut().for_each(|draft| draft.revert(&announced));
    }
    if live.is_added() {
        *draft = None;
    }
    if !panels.tuning {
        return Ok(());
    }

    let draft = draft.get_or_insert_with(|| Draft::new(&announced));
    let file = file.get_or_insert_with(|| {
        args.serve.game.tuning.as_ref().map_or("tuning.toml".to_owned(), |path| path.display().to_string())
    });
    let (mut news, height) = (None, context.content_rect().height() - 70.0);
    egui::Window::new("Tuning").open(&mut panels.tuning).default_pos([8.0, 8.0]).default_size([370.0, height]).show(
        context,
        |ui| {
            let editable = live.admin.is_some();
            if !editable {
                ui.label("Only the host or an admin may edit. Join with --admin-secret to do so.");
            }
            ui.horizontal(|ui| {
                let shortcut = ui.input_mut(|input| input.consume_key(egui::Modifiers::COMMAND, egui::Key::Z));
                if ui.add_enabled(editable && draft.can_undo(), egui::Button::new("Undo")).clicked()
                    || (editable && shortcut)
                {
                    draft.undo();
                }
                if ui.button("Save to").clicked() {
                    news = Some(draft.save(Path::new(file)).map_or_else(|error| error.0, |()| format!("Saved {file}")));
                }
                ui.text_edit_singleline(file);
            });
            ui.add_enabled_ui(editable, |ui| ui.horizontal(|ui| tools(ui, draft, &scene, &mut live)));
            ui.add(egui::TextEdit::singleline(search).hint_text("Search the keys"));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                curve::draw(ui, draft, &scene, measured, editable);
                tables(ui, draft, &search.to_lowercase(), copy_name, editable);
            });
        },
    );
    sheet.draw(context, draft, &scene);
    draft.exchange(&announced, live.admin.as_mut(), context.input(|input| input.pointer.any_down()));
    news.into_iter().for_each(|news| panels.tell(news));
    Ok(())
}

fn flip_onset(live: &mut Live, tuning: &Tuning) -> String {
    let Some(admin) = &mut live.admin else {
        return "Only the host or an admin may flip the onset policy".to_owned();
    };
    let policy = if tuning.onset.slow == Policy::Scheduled { "immediate" } else { "scheduled" };
    admin.give(AdminCommand::Tune(format!(
        "onset = {{ slow = '{policy}', knockback = '{policy}', spike = '{policy}', stun = '{policy}' }}"
    )));
    format!("Slows, stuns, knockback and spikes are now {policy}")
}

fn tools(ui: &mut Ui, draft: &mut Draft, scene: &Scene, live: &mut Live) {
    ui.checkbox(&mut draft.cooldowns_off, "Cooldowns off");
    let (Some(player), Some(own), Some(admin)) = (scene.focus, &scene.own, &mut live.admin) else { return };
    let (tuning, layout) = (&scene.rules.tuning, &scene.rules.arena.layout);
    let mut place = |kit: u8, at: Option<Vec3>| {
        admin.give(AdminCommand::Place { player, hunter: tuning.hunter.name(kit).to_owned(), at })
    };
    ui.menu_button("Swap hunter", |ui| {
        tuning
            .playable()
            .filter(|kit| ui.button(title(tuning.hunter.name(*kit))).clicked())
            .for_each(|kit| place(kit, None))
    });
    ui.add_enabled_ui(!layout.station.is_empty(), |ui| {
        ui.menu_button("Reset to a station", |ui| {
            layout
                .station
                .iter()
                .filter(|station| ui.button(&station.name).clicked())
                .for_each(|station| place(own.hunter.kit, Some(station.at.get())));
        })
    });
}

/// A fold for each table or part, with the keys that match the search.
fn tables(ui: &mut Ui, draft: &mut Draft, search: &str, copy_name: &mut String, editable: bool) {
    let matches = |key: &&Key| {
        search.is_empty() || key.path.join(".").contains(search) || key.help.to_lowercase().contains(search)
    };
    let mut folds: Vec<(Vec<String>, Vec<Key>)> = Vec::new();
    for key in draft.keys.iter().filter(matches) {
        let path = &key.path[..(key.path.len() - 1).min(2)];
        match folds.iter_mut().rfind(|(fold, _)| fold == path) {
            Some((_, keys)) => keys.push(key.clone()),
            None => folds.push((path.to_vec(), vec![key.clone()])),
        }
    }
    for (path, keys) in folds {
        egui::CollapsingHeader::new(path.join(".")).open((!search.is_empty()).then_some(true)).show(ui, |ui| {
            ui.add_enabled_ui(editable, |ui| {
                parts::tools(ui, draft, &path, copy_name);
                egui::Grid::new(&path)
                    .num_columns(3)
                    .show(ui, |ui| keys.iter().for_each(|key| row(ui, key, path.len(), &mut draft.values)));
            });
        });
    }
}

/// `depth` is how much of the key's path its fold shows.
fn row(ui: &mut Ui, key: &Key, depth: usize, values: &mut Table) {
    let kind = if key.path.ends_with(&["dash".to_owned()]) { "dash" } else { "attack" };
    let parts: Vec<String> =
        values[kind].as_table().into_iter().flat_map(Table::keys).filter(|_| key.names_part).cloned().collect();
    let (name, Some(value)) = (key.path[depth..].join("."), value_at(values, &key.path)) else { return };
    ui.label(&name).on_hover_text(key.help).on_disabled_hover_text(key.help);
    match (value, &key.range) {
        (Value::Float(number), Some(range)) => {
            let (mut edited, range) = (*number, f64::from(*range.start())..=f64::from(*range.end()));
            let decimals = if key.is_whole() { 0 } else { 3 };
            let speed = if key.is_whole() { 0.1 } else { (number.abs() / 200.0).max(0.002) };
            let drag = egui::DragValue::new(&mut edited)
                .range(range)
                .clamp_existing_to_range(false)
                .speed(speed)
                .max_decimals(decimals);
            if ui.add(drag.suffix(format!(" {}", key.unit))).on_hover_text(key.help).changed() {
                *number = curve::rounded(edited, decimals as i32);
            }
        }
        (Value::Boolean(flag), _) => drop(ui.checkbox(flag, "")),
        (Value::String(text), _) if name == "look.colour" => {
            let mut rgb = Colour::try_from(text.clone()).unwrap_or_default().0.unwrap_or([128; 3]);
            if ui.color_edit_button_srgb(&mut rgb).changed() {
                *text = Colour(Some(rgb)).into();
            }
        }
        (Value::String(text), _) if !key.names_part && key.choices.is_empty() => drop(ui.text_edit_singleline(text)),
        (Value::String(text), _) => {
            let choices: Vec<&str> = if key.choices.is_empty() {
                [""].into_iter().chain(parts.iter().map(String::as_str)).collect()
            } else {
                key.choices.to_vec()
            };
            egui::ComboBox::from_id_salt(&key.path).selected_text(text.as_str()).show_ui(ui, |ui| {
                choices.into_iter().for_each(|choice| drop(ui.selectable_value(text, choice.to_owned(), choice)));
            });
        }
        (points, _) => curve::edit(ui, points, None, 90.0),
    }
    if parts::is_override(key) && ui.small_button("×").on_hover_text("Go back to the common value").clicked() {
        parts::remove(values, &key.path);
    }
    ui.end_row();
}
