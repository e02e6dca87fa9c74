//! The tuning panel's tools for hunters, dashes and attacks: copy one, remove one, and override a hunter's moves.

use bevy_egui::egui::{self, Ui};
use swoop_shared::tuning::{Key, Moves};
use toml::{Table, Value};

use super::draft::{Draft, value_at};

/// The row of buttons in the fold of the part at `path`, such as `hunter.shiv`. `name` is the name typed for a copy.
pub fn tools(ui: &mut Ui, draft: &mut Draft, path: &[String], name: &mut String) {
    let [kind, original] = path else { return };
    ui.horizontal(|ui| {
        if ui.button(format!("Copy this {kind}")).clicked() {
            copy(&mut draft.values, kind, original, &std::mem::take(name));
        }
        ui.add(egui::TextEdit::singleline(name).hint_text("as").desired_width(90.0));
        if ui.button("Remove").clicked() {
            remove(&mut draft.values, path);
        }
    });
    if kind == "hunter" {
        ui.menu_button("Override a key of its moves", |ui| {
            for table in Moves::KEYS {
                ui.menu_button(*table, |ui| {
                    for key in draft.keys.iter().filter(|key| key.path[0] == *table) {
                        if ui.button(&key.path[1]).on_hover_text(key.help).clicked() {
                            take_over(&mut draft.values, path, key);
                        }
                    }
                });
            }
        });
    }
}

/// Whether it is a hunter's override.
pub fn is_override(key: &Key) -> bool {
    key.path.len() == 4 && Moves::KEYS.contains(&key.path[2].as_str())
}

/// Removes the value at `path`, and its table if that is left empty.
pub fn remove(values: &mut Table, path: &[String]) {
    let Some((last, parent)) = path.split_last() else { return };
    if let Some(Value::Table(table)) = value_at(values, parent) {
        table.remove(last);
        if table.is_empty() && parent.len() > 1 {
            remove(values, parent);
        }
    }
}

/// Without a name, or with one that is taken, the copy is numbered. A hunter's keeps the figure, in a colour of its own.
fn copy(values: &mut Table, kind: &str, original: &str, name: &str) {
    let Some(Value::Table(parts)) = values.get_mut(kind) else { return };
    let Some(mut part) = parts.get(original).cloned() else { return };
    if let Some(figure) =
        part.get_mut("look").and_then(|look| look.get_mut("figure")).filter(|figure| figure.as_str() == Some("auto"))
    {
        *figure = original.parse::<swoop_shared::tuning::Figure>().map_or("auto", |_| original).into();
    }
    let stem = if name.trim().is_empty() { original.to_owned() } else { name.trim().to_ascii_lowercase() };
    let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    let free = names.find(|name| !parts.contains_key(name));
    parts.extend(free.map(|name| (name, part)));
}

/// Gives the hunter at `path` its own value of `key`, which starts as the common one.
fn take_over(values: &mut Table, path: &[String], key: &Key) {
    let Some(common) = value_at(values, &key.path).cloned() else { return };
    if let Some(Value::Table(hunter)) = value_at(values, path)
        && let Value::Table(table) = hunter.entry(&key.path[0]).or_insert(Table::new().into())
    {
        table.entry(&key.path[1]).or_insert(common);
    }
}

#[cfg(test)]
mod tests {
    use swoop_output::edit::changes;
    use swoop_shared::file::Source;
    use swoop_shared::tuning::{Figure, Tuning};

    use super::*;

    #[test]
    fn a_copy_an_override_and_their_removal_each_reach_the_server_as_an_overlay() {
        let send = |tuning: &Tuning, edit: &dyn Fn(&mut Table)| {
            let mut values = tuning.to_table();
            edit(&mut values);
            tuning.overlaid(&Source::new("panel", changes(&tuning.to_table(), &values).to_string())).unwrap()
        };
        let path = ["hunter", "kai_2", "body", "radius"].map(str::to_owned);
        let copied = send(&Tuning::default(), &|values| copy(values, "hunter", "kai", ""));
        assert_eq!(copied.hunter[copied.hunter.find("kai_2").unwrap()].look.figure, Figure::Kai);
        let overridden = send(&copied, &|values| take_over(values, &path[..2], &copied.keys()[0]));
        assert!(overridden.keys().iter().any(|key| key.path == path));
        assert_eq!(send(&overridden, &|values| remove(values, &path)), copied);
        assert_eq!(send(&overridden, &|values| remove(values, &path[..2])), Tuning::default());
    }
}
