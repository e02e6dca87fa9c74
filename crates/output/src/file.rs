//! A file being written, in place or as a draft that replaces it.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use swoop_shared::file::{FileError, MAX_FILE_BYTES};
use tempfile::NamedTempFile;

/// A file being written. Dropped before anything is written, it leaves no trace.
pub struct Output {
    path: PathBuf,
    file: File,
    /// What takes the place of the file that is there. With nothing to lose, the file itself is written.
    draft: Option<NamedTempFile>,
    created: bool,
}

impl Output {
    /// `is_kind` gets the start of any file that is there, and says whether it is `kind`, such as "a replay".
    pub fn create(path: &Path, kind: &str, is_kind: impl FnOnce(&[u8]) -> bool) -> Result<Self, FileError> {
        let open = || {
            let created = fs::symlink_metadata(path).is_err();
            let file = File::options().write(true).create(true).truncate(false).create_new(created).open(path)?;
            let there = file.metadata()?;
            if !there.is_file() || there.len() == 0 {
                return Ok(Self { path: path.to_owned(), file, draft: None, created });
            }
            let mut start = Vec::new();
            File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut start)?;
            if !is_kind(&start) {
                return Err(io::Error::other(format!(
                    "it exists and is not {kind}; choose another name, or remove it"
                )));
            }
            // A link stays a link: the draft replaces the file that it points to.
            let path = fs::canonicalize(path)?;
            let draft = NamedTempFile::with_prefix_in(".swoop-", path.parent().unwrap_or(&path))?;
            draft.as_file().set_permissions(there.permissions())?;
            Ok(Self { path, file: draft.reopen()?, draft: Some(draft), created })
        };
        open().map_err(|error| cannot_write(path, &error))
    }

    /// A file that replaces none, in a folder that is made if need be.
    pub fn create_in(folder: &Path, name: &str) -> Result<Self, FileError> {
        fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
        Self::create(&folder.join(name), "empty", |_| false)
    }

    /// Writes the whole of the file.
    pub fn save(mut self, contents: &[u8]) -> Result<(), FileError> {
        self.write_all(contents).and_then(|()| self.commit()).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Puts what has been written in the place of the file that was there.
    pub fn commit(&mut self) -> io::Result<()> {
        let Some(draft) = self.draft.take() else { return Ok(()) };
        self.file.sync_all()?;
        Ok(draft.persist(&self.path).map(drop)?)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if self.created && self.file.metadata().is_ok_and(|file| file.len() == 0) {
            drop(fs::remove_file(&self.path));
        }
    }
}

pub fn cannot_write(path: &Path, cause: &dyn std::error::Error) -> FileError {
    FileError(format!("cannot write {}: {cause}", path.display()))
}
