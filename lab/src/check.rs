//! Validates the files that users write.

use std::path::Path;

use swoop_bots::Routes;
use swoop_shared::arena::layout::Layout;
use swoop_shared::file::{FileError, Source};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;

use crate::scenario::Scenario;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum FileKind {
    Scenario,
    Arena,
    Tuning,
}

impl FileKind {
    /// Tells the kinds apart by their top-level keys. `rail` is a list in an arena and a table in a tuning.
    pub fn of_file(path: &Path) -> Result<Self, FileError> {
        if swoop_levels::is_level(path) {
            return Ok(FileKind::Arena);
        }
        let source = Source::read(path)?;
        let table = source.table()?.into_inner();
        let is_arena_key = |key: &str| table.get(key).is_some_and(|value| key != "rail" || value.get_ref().is_array());
        Ok(if ["ticks", "player", "expect"].into_iter().any(|key| table.contains_key(key)) {
            FileKind::Scenario
        } else if Layout::KEYS.into_iter().any(is_arena_key) {
            FileKind::Arena
        } else {
            FileKind::Tuning
        })
    }
}

/// Reads the file as whichever kind it is. A scenario is read, and an arena surveyed, under `tuning`.
pub fn check(path: &Path, tuning: &Tuning) -> Result<FileKind, FileError> {
    let kind = FileKind::of_file(path)?;
    match kind {
        FileKind::Scenario => drop(Scenario::read(path, tuning)?),
        FileKind::Arena => {
            let rules = Rules { arena: swoop_levels::open_file(path)?.arena, tuning: tuning.clone() };
            if rules.arena.layout.spawn.len() > 1 {
                Routes::survey(&rules).warn_if_cut_off(&rules, &path.display().to_string());
            }
        }
        FileKind::Tuning => drop(Tuning::default().overlaid(&Source::read(path)?)?),
    }
    Ok(kind)
}
