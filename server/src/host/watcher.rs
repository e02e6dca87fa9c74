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

use super::Errand;
use crate::Server;
use crate::config::Watched;

const INTERVAL: Duration = Duration::from_millis(150);

/// Reads a file, and returns what puts it into the rules.
type Read = fn(&Source) -> Result<Box<dyn FnOnce(&mut Rules) + Send>, FileError>;

struct File {
    path: PathBuf,
    read: Read,
    /// Its time and length at the last look, and when it was last read.
    seen: Option<(SystemTime, u64)>,
    taken: Option<(SystemTime, u64)>,
}

impl File {
    fn new(path: PathBuf, read: Read) -> Self {
        let stamp = stamp(&path);
        Self { path, read, seen: stamp, taken: stamp }
    }

    fn look(&mut self, errands: &Sender<Errand>) {
        let stamp = stamp(&self.path);
        let settled = std::mem::replace(&mut self.seen, stamp) == stamp;
        if !settled || stamp == self.taken || stamp.is_none_or(|(_, length)| length == 0) {
            return;
        }
        let source = Source::read(&self.path);
        if self::stamp(&self.path) != stamp {
            return;
        }
        self.taken = stamp;
        let (edit, path) = (source.and_then(|source| (self.read)(&source)), self.path.clone());
        drop(errands.send(Box::new(move |server: &mut Server| {
            let game = server.game_mut();
            let mut rules = Rules::clone(&game.config.rules);
            match edit.map(|edit| edit(&mut rules)).and_then(|()| game.change_rules(rules, false)) {
                Ok(from_tick) => info!(file = %path.display(), from_tick, "reloaded"),
                Err(error) => error!("{error}\nthe last good values stay"),
            }
        })));
    }
}

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

/// Watches until what it returns is dropped.
pub fn watch(watched: Watched, errands: Sender<Errand>) -> Sender<()> {
    let tuning: Read = |source| {
        let tuning = Tuning::default().overlaid(source)?;
        Ok(Box::new(|rules| rules.tuning = tuning))
    };
    let arena: Read = |source| {
        let arena = Arena::read_for_match(source)?;
        Ok(Box::new(|rules| rules.arena = arena))
    };
    let mut files: Vec<File> = [(watched.tuning, tuning), (watched.arena, arena)]
        .into_iter()
        .filter_map(|(path, read)| Some(File::new(path?, read)))
        .collect();
    let (handle, dropped) = channel();
    thread::spawn(move || {
        while !files.is_empty() && dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            files.iter_mut().for_each(|file| file.look(&errands));
        }
    });
    handle
}
