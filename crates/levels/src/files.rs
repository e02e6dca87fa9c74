//! Reads the files of a level. One that another names must lie beside or under that one.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Of one file, and of all that one level file names.
pub const MAX_BYTES: u64 = 128 << 20;

/// The files that have been read, to watch for changes.
#[derive(Default)]
pub struct Files(pub Vec<PathBuf>);

impl Files {
    pub fn read(&mut self, path: &Path, limit: u64) -> Result<Vec<u8>, String> {
        self.0.push(path.to_owned());
        let read = || {
            let about = fs::metadata(path)?;
            if !about.is_file() {
                return Err(io::Error::other("it is not a plain file"));
            }
            if about.len() > limit {
                return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
            }
            let mut bytes = Vec::new();
            File::open(path)?.take(limit).read_to_end(&mut bytes).map(|_| bytes)
        };
        read().map_err(|error| format!("cannot read {}: {error}", path.display()))
    }
}

/// The path of the file that one in `folder` calls `name`.
pub fn named(name: &str, folder: &Path) -> Result<PathBuf, String> {
    let relative = PathBuf::from(name.replace('\\', "/"));
    let path = folder.join(&relative);
    let goes_down = !name.contains(':')
        && relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    // A link could lead anywhere. A file that is missing is reported when it is read.
    let stays = || {
        fs::canonicalize(&path)
            .and_then(|real| Ok(real.starts_with(fs::canonicalize(folder.join("."))?)))
            .unwrap_or(true)
    };
    if goes_down && stays() {
        Ok(path)
    } else {
        Err(format!("names {name:.200?}, but a level reads only the files beside or under it, and no URL"))
    }
}
