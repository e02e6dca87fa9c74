//! Records a server's matches into a folder, a file for each. Trouble with the disk ends one file, and holds up no tick.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use bevy::log::{error, info};
use swoop_output::Output;
use swoop_replay::{EXTENSION, LinkSample, Recorder};
use swoop_shared::file::FileError;
use swoop_shared::game::Match;
use swoop_shared::time::{TICK_HZ, Tick};

/// A match that goes on longer than this, as `practice` does, continues in a new file.
const FILE_TICKS: Tick = 3600 * TICK_HZ;
/// No file is begun while this many wait for a stalled disk, since each holds a thread and up to a minute of ticks.
const MAX_UNWRITTEN: usize = 4;

/// Makes the file of this name in this folder.
type Open = Arc<dyn Fn(&Path, &str) -> Result<Output, FileError> + Send + Sync>;

pub struct Recording {
    folder: PathBuf,
    open: Open,
    /// `None` from a failure until the next file is due.
    current: Option<MatchFile>,
    /// The files that have had their last tick, and are still being written.
    unwritten: Vec<MatchFile>,
    /// The number of the match, and the tick on which its file began.
    began: (u32, Tick),
    /// The milliseconds in the last file's name.
    stamp: u128,
}

struct MatchFile {
    path: PathBuf,
    recorder: Recorder,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot record to {}: {cause}", path.display())]
pub struct RecordError {
    path: PathBuf,
    cause: io::Error,
}

impl MatchFile {
    /// How it ended, if it does within `patience`.
    fn outcome(&self, patience: Duration) -> Option<Result<(), RecordError>> {
        self.recorder.0.outcome(patience).map(|outcome| outcome.map_err(|cause| self.error(cause)))
    }

    /// Logs the error that it has ended with, if any.
    fn has_ended(&self) -> bool {
        self.outcome(Duration::ZERO).map(|outcome| outcome.inspect_err(log)).is_some()
    }

    fn error(&self, cause: io::Error) -> RecordError {
        RecordError { path: self.path.clone(), cause }
    }
}

impl Recording {
    /// Records from the match's next tick on.
    pub fn new(folder: PathBuf, game: &Match) -> Self {
        Self::with_disk(folder, Arc::new(Output::create_in), game)
    }

    /// The same, with files that `open` makes.
    pub fn with_disk(folder: PathBuf, open: Open, game: &Match) -> Self {
        let mut recording = Self { folder, open, current: None, unwritten: Vec::new(), began: (0, 0), stamp: 0 };
        recording.begin_file(game);
        recording
    }

    /// Adds the match's last tick.
    pub fn record(&mut self, game: &Match, links: &[LinkSample]) {
        self.unwritten.retain(|file| !file.has_ended());
        self.current.take_if(|file| file.has_ended());
        if let Some(file) = &mut self.current {
            file.recorder.record(game, links);
        }
        if let Some(mut file) = self.current.take_if(|file| file.recorder.0.is_behind()) {
            log(&file.error(io::Error::other("the disk is a minute behind, so the recording is cut here")));
            file.recorder.0.cut();
            self.unwritten.push(file);
        }
        if game.number() != self.began.0 || game.now() - self.began.1 >= FILE_TICKS {
            self.close_file();
            self.begin_file(game);
        }
    }

    /// Ends the last file, and waits this long for the disk.
    pub fn finish(mut self, patience: Duration) -> Result<(), RecordError> {
        self.close_file();
        let deadline = Instant::now() + patience;
        let wait = |file: &MatchFile| {
            let stalled = || Err(file.error(io::Error::other("the disk has stalled, so the recording is cut short")));
            file.outcome(deadline.saturating_duration_since(Instant::now())).unwrap_or_else(stalled)
        };
        self.unwritten.iter().map(wait).fold(Ok(()), Result::and)
    }

    fn close_file(&mut self) {
        if let Some(mut file) = self.current.take() {
            file.recorder.0.close();
            self.unwritten.push(file);
        }
    }

    fn begin_file(&mut self, game: &Match) {
        self.began = (game.number(), game.now());
        if self.unwritten.len() >= MAX_UNWRITTEN {
            return log(&RecordError {
                path: self.folder.clone(),
                cause: io::Error::other("the disk is still stalled"),
            });
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        // Matches in virtual time can be shorter than a millisecond, and clocks can be set back.
        self.stamp = now.as_millis().max(self.stamp + 1);
        let name = format!("{}-{}.{EXTENSION}", self.stamp, game.state().mode);
        let (path, folder, open) = (self.folder.join(&name), self.folder.clone(), Arc::clone(&self.open));
        let create = move || open(&folder, &name).inspect(|_| info!("recording to {}", folder.join(&name).display()));
        self.current = Some(MatchFile { path, recorder: Recorder::new(create, game) });
    }
}

fn log(error: &RecordError) {
    error!("{error}; play goes on, and the next match gets a new file");
}
