//! The tuning reference, written from the tunables' own declarations.

use std::collections::HashSet;

use swoop_shared::tuning::{Key, Tuning};

/// A Markdown section for each table of the tuning file.
pub fn markdown(tuning: &Tuning) -> String {
    let values = tuning.to_table();
    let (mut text, mut listed) = (String::new(), HashSet::new());
    for key in tuning.keys() {
        // Every part of one kind has the same keys, so they are listed once and without a default.
        let (table, is_part) = (&key.path[0], key.path.len() > 2);
        if listed.insert((table.clone(), String::new())) {
            let (heading, column, rule) =
                if is_part { (format!("{table}.NAME"), "", "") } else { (table.clone(), " Default |", "---|") };
            text += &format!("\n## `[{heading}]`\n\n| Key |{column} Range | Meaning |\n|---|{rule}---|---|\n");
        }
        let name = &key.path[if is_part { 2 } else { 1 }..].join(".");
        if listed.insert((table.clone(), name.clone())) {
            let default = key
                .number
                .map_or_else(|| values[table].get(name).map(ToString::to_string), |number| Some(number.to_string()));
            let default = default.filter(|_| !is_part).map_or(String::new(), |default| format!(" {default} |"));
            text += &format!("| `{name}` |{default} {} | {} |\n", range(&key), key.help);
        }
    }
    text
}

fn range(key: &Key) -> String {
    let unit = if ["share", "count"].contains(&key.unit) { String::new() } else { format!(" {}", key.unit) };
    key.range.as_ref().map_or(String::new(), |range| format!("{} to {}{unit}", range.start(), range.end()))
}
