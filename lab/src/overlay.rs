//! Tuning keys that are set on the command line.

use bevy::log::tracing::subscriber::{NoSubscriber, with_default};
use swoop_shared::file::{FileError, Source};
use swoop_shared::tuning::Tuning;
use toml::{Table, Value};

/// The overlay that gives each dotted key its value.
pub fn table<'a>(settings: impl IntoIterator<Item = (&'a str, Value)>) -> Table {
    fn set(table: &mut Table, key: &str, value: Value) {
        let Some((first, rest)) = key.split_once('.') else { return drop(table.insert(key.to_owned(), value)) };
        if let Value::Table(inner) = table.entry(first).or_insert(Table::new().into()) {
            set(inner, rest, value);
        }
    }
    let mut table = Table::new();
    settings.into_iter().for_each(|(key, value)| set(&mut table, &key.to_ascii_lowercase(), value));
    table
}

/// An error names `flag`.
pub fn apply(base: &Tuning, overlay: &Table, flag: &str) -> Result<Tuning, FileError> {
    base.overlaid(&Source::new(flag, overlay.to_string()))
}

/// The same with no warnings, for one of many overlays of the same keys.
pub fn apply_quietly(base: &Tuning, overlay: &Table, flag: &str) -> Result<Tuning, FileError> {
    with_default(NoSubscriber::new(), || apply(base, overlay, flag))
}
