//! Records a server's matches into a folder, a file for each.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::log::{error, info};
use swoop_shared::game::Match;
use swoop_shared::replay::{EXTENSION, Recorder};
use swoop_shared::time::{TICK_HZ, Tick};

/// A match that goes on longer than this, as `practice` does, continues in a new file.
const FILE_TICKS: Tick = 3600 * TICK_HZ;

pub struct Recording {
    /// Where the next file goes. Without it, the recording is the one file.
    folder: Option<PathBuf>,
    path: PathBuf,
    recorder: Recorder,
    began: Tick,
    /// Whether the last tick was in the pause after a match.
    was_won: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot record to {}: {cause}", path.display())]
pub struct RecordError {
    path: PathBuf,
    cause: io::Error,
}

impl RecordError {
    pub(crate) fn log(&self) {
        error!("{self}; the match goes on without a recording");
    }
}

impl Recording {
    /// Replaces the file if it exists.
    pub fn to_file(path: &Path, game: &Match) -> Result<Self, RecordError> {
        let file = File::create(path).map_err(|cause| RecordError { path: path.to_owned(), cause })?;
        Ok(Self::start(file, path.to_owned(), None, game))
    }

    pub fn to_folder(folder: &Path, game: &Match) -> Result<Self, RecordError> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let path = folder.join(format!("{}-{}.{EXTENSION}", now.as_millis(), game.standing().mode));
        let file = fs::create_dir_all(folder).and_then(|()| File::create_new(&path));
        let file = file.map_err(|cause| RecordError { path: folder.to_owned(), cause })?;
        info!("recording to {}", path.display());
        Ok(Self::start(file, path, Some(folder.to_owned()), game))
    }

    fn start(file: File, path: PathBuf, folder: Option<PathBuf>, game: &Match) -> Self {
        Self { folder, path, recorder: Recorder::new(file, game), began: game.now(), was_won: false }
    }

    /// Adds the match's last tick, and returns what records the next. An error ends a folder's recording, not the match.
    pub fn record(mut self, game: &Match) -> Option<Self> {
        self.recorder.record(game);
        let won = game.standing().champion(game.rules()).is_some();
        let over = std::mem::replace(&mut self.was_won, won) && !won || game.now() - self.began >= FILE_TICKS;
        let Some(folder) = self.folder.clone().filter(|_| over || self.recorder.0.has_failed()) else {
            return Some(self);
        };
        let next = self.finish().and_then(|()| Self::to_folder(&folder, game));
        next.inspect_err(RecordError::log).ok()
    }

    pub fn finish(self) -> Result<(), RecordError> {
        self.recorder.0.finish().map_err(|cause| RecordError { path: self.path, cause })
    }
}
