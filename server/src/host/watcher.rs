//! Applies each save of the tuning, the arena and the arena's models to the running match.
//!
//! It compares what the paths hold rather than listening for events, so that it makes no difference whether an editor
//! truncates, renames or replaces. A save counts once the files have stayed the same for one look.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread;
use std::time::Duration;

use bevy::log::{error, info};
use swoop_shared::file::{FileError, Source};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::admin::announced;
use crate::config::{Config, Watched};
use crate::server::{Server, Task};
use crate::stamps::Stamps;

const INTERVAL: Duration = Duration::from_millis(150);

/// What makes the new rules from a server's.
type Edit = Box<dyn FnOnce(&Config) -> Result<Rules, FileError> + Send>;
/// Reads a file, and also returns the files that it names.
type Read = fn(&Path) -> Result<(Edit, Vec<PathBuf>), FileError>;

struct Watcher {
    read: Read,
    /// What the last look found, and what was last applied or refused.
    seen: Stamps,
    taken: Stamps,
}

impl Watcher {
    fn look(&mut self, tasks: &Sender<Task>) {
        let now = self.seen.again();
        if std::mem::replace(&mut self.seen, now.clone()) != now || now == self.taken || now.is_unfinished() {
            return;
        }
        let (read, path) = ((self.read)(now.first()), now.first().to_owned());
        if let Ok((_, files)) = &read {
            self.seen.follow(files);
        }
        self.taken = self.seen.clone();
        drop(tasks.send(Box::new(move |server: &mut Server| {
            let authority = server.authority_mut();
            match read
                .and_then(|(edit, _)| edit(&authority.config))
                .and_then(|rules| authority.change_rules(rules, false))
            {
                Ok(from) => info!(file = %path.display(), "reloaded: {}", announced(from)),
                Err(error) => error!("{error}\nthe last good values stay"),
            }
        })));
    }
}

fn read_tuning(path: &Path) -> Result<(Edit, Vec<PathBuf>), FileError> {
    let tuning = Tuning::default().overlaid(&Source::read(path)?)?;
    let edit = |config: &Config| {
        let tuning = config.extra_hunters.iter().try_fold(tuning, |tuning, name| tuning.with_extra_hunter(name))?;
        Ok(Rules { tuning, arena: config.rules.arena.clone() })
    };
    Ok((Box::new(edit), Vec::new()))
}

fn read_arena(path: &Path) -> Result<(Edit, Vec<PathBuf>), FileError> {
    let swoop_levels::Opened { arena, files, .. } = swoop_levels::open_for_match(&path.to_string_lossy())?;
    // It keeps its text, which is better written here than between two ticks.
    arena.to_toml();
    Ok((Box::new(|config: &Config| Ok(Rules { tuning: config.rules.tuning.clone(), arena })), files))
}

/// Watches until what it returns is dropped.
pub fn watch(watched: Watched, tasks: Sender<Task>) -> Sender<()> {
    let watcher =
        |(stamps, read): (Option<Stamps>, Read)| stamps.map(|seen| Watcher { read, taken: seen.clone(), seen });
    let mut files: Vec<Watcher> =
        [(watched.tuning, read_tuning as Read), (watched.arena, read_arena)].into_iter().filter_map(watcher).collect();
    let (handle, dropped) = channel();
    thread::spawn(move || {
        while !files.is_empty() && dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            files.iter_mut().for_each(|file| file.look(&tasks));
        }
    });
    handle
}
