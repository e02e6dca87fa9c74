//! The tuning and arena of a match. The server owns them, and clients play on its copy.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::file::{FileError, Source};
use crate::tuning::Tuning;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "RulesText", try_from = "RulesText")]
pub struct Rules {
    pub tuning: Tuning,
    pub arena: Arena,
}

/// The rules as whole files. A receiver reads them with the same checks as a file from disk.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RulesText {
    tuning: String,
    arena: String,
}

impl Rules {
    /// `arena` is a built-in name or a path; `tuning` overlays the defaults.
    pub fn load(arena: &str, tuning: Option<&PathBuf>) -> Result<Self, FileError> {
        Ok(Self { tuning: Tuning::load(tuning)?, arena: Arena::read_for_match(&Arena::source(arena, Path::new(""))?)? })
    }

    pub fn text(&self) -> RulesText {
        RulesText { tuning: self.tuning.to_toml(), arena: self.arena.to_toml() }
    }
}

impl RulesText {
    pub fn read(self) -> Result<Rules, FileError> {
        Ok(Rules {
            tuning: Tuning::read_whole(&Source::new("the match's tuning", self.tuning))?,
            arena: Arena::read(&Source::new("the match's arena", self.arena))?,
        })
    }
}

impl From<Rules> for RulesText {
    fn from(rules: Rules) -> Self {
        rules.text()
    }
}

impl TryFrom<RulesText> for Rules {
    type Error = FileError;

    fn try_from(text: RulesText) -> Result<Self, FileError> {
        text.read()
    }
}
