//! What some files hold, in brief, to tell when one has been saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use swoop_shared::file::MAX_FILE_BYTES;
use xxhash_rust::xxh3::xxh3_64;

/// The first is the file that names the others.
#[derive(Clone, PartialEq)]
pub struct Stamps(Vec<(PathBuf, Option<Stamp>)>);

#[derive(Clone, PartialEq)]
struct Stamp {
    /// Saving the same text again counts too, since that undoes an admin's changes.
    modified: SystemTime,
    length: u64,
    /// Of a file that is small enough to be read at every look.
    hash: Option<u64>,
}

impl Stamps {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect())
    }

    pub fn first(&self) -> &Path {
        &self.0[0].0
    }

    /// The same files, as they are now.
    pub fn again(&self) -> Self {
        Self::of(self.0.iter().map(|(path, _)| path.clone()))
    }

    /// Whether one is missing or empty, which is how a file looks in the middle of being saved.
    pub fn is_unfinished(&self) -> bool {
        self.0[0].1.is_none() || self.0.iter().any(|(_, stamp)| stamp.as_ref().is_some_and(|stamp| stamp.length == 0))
    }

    /// Has these files in place of all but the first. Those that it had keep their stamps.
    pub fn follow(&mut self, paths: &[PathBuf]) {
        let first = self.first().to_owned();
        self.0.retain(|(path, _)| *path == first || paths.contains(path));
        let new: Vec<PathBuf> =
            paths.iter().filter(|path| self.0.iter().all(|(known, _)| known != *path)).cloned().collect();
        self.0.extend(Self::of(new).0);
    }
}

/// `None` unless a plain file is there: a pipe cannot be read a second time.
fn stamp(path: &Path) -> Option<Stamp> {
    let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let hash = (about.len() <= MAX_FILE_BYTES).then(|| fs::read(path).ok()).flatten().map(|bytes| xxh3_64(&bytes));
    Some(Stamp { modified: about.modified().ok()?, length: about.len(), hash })
}
