//! Finds the files that a command is given as folders.

use std::fs;
use std::path::{Path, PathBuf};

use swoop_shared::file::FileError;

/// The path itself, or the `.toml` files and levels under it.
pub fn find_files(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    files_under(path, &|file| swoop_levels::has_ending(file, "toml") || swoop_levels::is_level(file))
}

/// The path itself, or the files under it that are `wanted`, in order of name.
pub fn files_under(path: &Path, wanted: &dyn Fn(&Path) -> bool) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut files = Vec::new();
    for entry in entries.map_err(|error| FileError(format!("cannot read {}: {error}", path.display())))? {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) || wanted(&entry.path()) {
            files.extend(files_under(&entry.path(), wanted)?);
        }
    }
    files.sort();
    Ok(files)
}
