//! Saves changes into a TOML file that a person also edits, keeping its comments and its layout.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use swoop_shared::file::{FileError, Source};
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike, TomlError};

use crate::{Output, cannot_write};

/// The keys of `after` whose values differ from those in `before`. One that is gone is "", as in an overlay.
pub fn changes(before: &Table, after: &Table) -> Table {
    let change = |(key, value): (&String, &Value)| match (before.get(key), value) {
        (Some(old), _) if old == value => None,
        (Some(Value::Table(old)), Value::Table(new)) => Some((key.clone(), changes(old, new).into())),
        _ => Some((key.clone(), value.clone())),
    };
    let gone = before.iter().filter(|(key, _)| !after.contains_key(*key)).map(|(key, _)| (key.clone(), "".into()));
    after.iter().filter_map(change).chain(gone).collect()
}

/// A file's text, which is empty if there is no such file yet.
pub fn read_or_empty(path: &Path) -> Result<Source, FileError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Source::new(path.display().to_string(), "")),
        _ => Source::read(path),
    }
}

/// The text of `source` with `changes` made.
pub fn edited(source: &Source, changes: &Table) -> Result<String, TomlError> {
    let mut document: DocumentMut = source.text().parse()?;
    apply(document.as_table_mut(), changes);
    let text = document.to_string();
    Ok(if source.text().contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
}

/// Writes `source` to `path` with `changes` made. A failure leaves the file as it was.
pub fn save(path: &Path, source: &Source, changes: &Table) -> Result<(), FileError> {
    let text = edited(source, changes).map_err(|error| cannot_write(path, &error))?;
    fs::create_dir_all(path.parent().unwrap_or(Path::new(""))).map_err(|error| cannot_write(path, &error))?;
    Output::create(path, "as it was read", |there| there == source.text().as_bytes())?.save(text.as_bytes())
}

fn apply(table: &mut dyn TableLike, changes: &Table) {
    for (key, change) in changes {
        if let Value::Table(changes) = change {
            let mut fresh = toml_edit::Table::new();
            fresh.set_implicit(true);
            if table.get(key).is_none_or(|item| !item.is_table_like()) {
                table.insert(key, Item::Table(fresh));
            }
            if let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) {
                apply(inner, changes);
            }
            continue;
        }
        let mut value: toml_edit::Value = change.to_string().parse().expect("it was just written as TOML");
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, Item::Value(value))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_save_keeps_comments_line_ends_and_other_files_and_refuses_a_file_that_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let [path, neighbour] = ["a.toml", "a.toml.new"].map(|name| folder.path().join(name));
        fs::write(&path, "speed = 1 # mine\r\n").and_then(|()| fs::write(&neighbour, "kept")).unwrap();
        let (source, changes) = (read_or_empty(&path).unwrap(), "speed = 2".parse().unwrap());
        save(&path, &source, &changes).unwrap();
        assert_eq!([&path, &neighbour].map(|path| fs::read_to_string(path).unwrap()), ["speed = 2 # mine\r\n", "kept"]);
        assert!(save(&path, &source, &changes).is_err());
    }
}
