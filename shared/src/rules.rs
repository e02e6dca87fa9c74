//! The tuning and arena of a match. The server owns them, and clients play on its copy.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::arena::Arena;
use crate::arena::layout::Spawn;
use crate::file::{FileError, Source};
use crate::hunter::Hunter;
use crate::tuning::{PartId, Tuning};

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
        let arena = Arena::read_for_match(&Arena::source(arena, Path::new(""))?)?;
        Self { tuning: Tuning::load(tuning)?, arena }.checked()
    }

    /// Refuses a tuning with a hunter for whom the arena has spawns, but none with room.
    pub fn checked(self) -> Result<Self, FileError> {
        let is_homeless = |kit: &PartId| !self.arena.layout.spawn.is_empty() && self.spawns_for(*kit).next().is_none();
        let Some(kit) = self.tuning.playable().find(is_homeless) else { return Ok(self) };
        let (name, body) = (self.tuning.hunter.name(kit), &self.tuning.hunter[kit].moves.body);
        Err(FileError(format!(
            "the body of `hunter.{name}`, {} m high and {} m wide, fits no spawn of the arena; \
             make it smaller, or add a spawn with more room",
            body.height,
            2.0 * body.radius
        )))
    }

    /// The spawns at which a hunter has room. The usual body takes any, and is pushed clear of whatever is there.
    pub fn spawns_for(&self, kit: PartId) -> impl Iterator<Item = &Spawn> + Clone {
        let (takes_any, radius) = (!self.tuning.has_own_body(kit), self.tuning.hunter[kit].moves.body.radius);
        self.arena.layout.spawn.iter().filter(move |spawn| {
            takes_any
                || Hunter::spawned(kit, spawn.at.get(), &self.arena, &self.tuning).pos.distance(spawn.at.get())
                    <= radius
        })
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
