//! Applies each save of the tuning and arena files to the running match.
//!
//! It compares what the path holds rather than listening for events, so that it makes no difference whether an editor
//! truncates, renames or replaces. A file counts once it has stayed the same for one look, and an empty one never
//! does: that is how a file looks in the middle of being saved, and as a tuning it would mean the defaults.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use bevy::log::{error, info};
use swoop_shared::arena::Arena;
use swoop_shared::file::{FileError, Source};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::config::{Config, Watched, WatchedFile};
use crate::server::{Server, Task};

const INTERVAL: Duration = Duration::from_millis(150);

/// Reads a file, and returns what makes the new rules of it.
type Read = fn(&Source) -> Result<Box<dyn FnOnce(&Config) -> Result<Rules, FileError> + Send>, FileError>;

struct Watcher {
    path: PathBuf,
    read: Read,
    /// What the last look found, and what was last applied or refused.
    seen: Contents,
    taken: Contents,
}

#[derive(Clone, PartialEq)]
struct Contents {
    /// Saving the same text again counts too, since that undoes an admin's changes.
    modified: Option<SystemTime>,
    source: Result<Source, FileError>,
}

impl Watcher {
    fn new(WatchedFile { path, source }: WatchedFile, read: Read) -> Self {
        let contents = Contents { modified: modified(&path), source: Ok(source) };
        Self { path, read, seen: contents.clone(), taken: contents }
    }

    fn look(&mut self, tasks: &Sender<Task>) {
        let Some(time) = modified(&self.path) else { return };
        let contents = Contents { modified: Some(time), source: Source::read(&self.path) };
        if contents != self.seen {
            self.seen = contents;
            return;
        }
        if contents == self.taken || contents.source.as_ref().is_ok_and(|source| source.text().is_empty()) {
            return;
        }
        self.taken = contents.clone();
        let (edit, path) = (contents.source.and_then(|source| (self.read)(&source)), self.path.clone());
        drop(tasks.send(Box::new(move |server: &mut Server| {
            let authority = server.authority_mut();
            match edit.and_then(|edit| edit(&authority.config)).and_then(|rules| authority.change_rules(rules, false)) {
                Ok(from_tick) => info!(file = %path.display(), from_tick, "reloaded"),
                Err(error) => error!("{error}\nthe last good values stay"),
            }
        })));
    }
}

/// `None` unless a plain file is there: a pipe cannot be read a second time.
fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

/// Watches until what it returns is dropped.
pub fn watch(watched: Watched, tasks: Sender<Task>) -> Sender<()> {
    let tuning: Read = |source| {
        let tuning = Tuning::default().overlaid(source)?;
        Ok(Box::new(|config| {
            let tuning = config.extra_hunters.iter().try_fold(tuning, |tuning, name| tuning.with_extra_hunter(name))?;
            Ok(Rules { tuning, arena: config.rules.arena.clone() })
        }))
    };
    let arena: Read = |source| {
        let arena = Arena::read_for_match(source)?;
        Ok(Box::new(|config| Ok(Rules { tuning: config.rules.tuning.clone(), arena })))
    };
    let mut files: Vec<Watcher> = [(watched.tuning, tuning), (watched.arena, arena)]
        .into_iter()
        .filter_map(|(file, read)| Some(Watcher::new(file?, read)))
        .collect();
    let (handle, dropped) = channel();
    thread::spawn(move || {
        while !files.is_empty() && dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            files.iter_mut().for_each(|file| file.look(&tasks));
        }
    });
    handle
}
