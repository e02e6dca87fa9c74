//! The tuning and arena of a match. The server owns them, and clients play on its copy.

use serde::{Deserialize, Serialize};

use crate::arena::layout::Spawn;
use crate::arena::{Arena, ArenaAt, built_in};
use crate::file::{FileError, Source};
use crate::hunter::Hunter;
use crate::tuning::{PartId, Tuning};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "RulesText", try_from = "RulesText")]
pub struct Rules {
    pub tuning: Tuning,
    pub arena: Arena,
}

/// The rules on one tick, with the movers where they are then.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub tuning: &'a Tuning,
    pub arena: ArenaAt<'a>,
}

/// The rules as whole files. A receiver reads them with the same checks as a file from disk.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RulesText {
    pub tuning: String,
    /// Empty if it is that of the rules before.
    pub arena: String,
}

impl Rules {
    /// The default tuning, in a built-in arena. `swoop_levels::load_rules` reads files.
    pub fn built_in(arena: &str) -> Result<Self, FileError> {
        let source = built_in(arena).ok_or_else(|| FileError(format!("no arena called {arena:?} is built in")))?;
        Ok(Self { tuning: Tuning::default(), arena: Arena::read(&source)? })
    }

    pub fn at(&self, tick: impl Into<f64>) -> Moment<'_> {
        Moment { tuning: &self.tuning, arena: self.arena.at(tick) }
    }

    /// Without the movers.
    pub fn still(&self) -> Moment<'_> {
        Moment { tuning: &self.tuning, arena: self.arena.still() }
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
        RulesText { tuning: self.tuning.to_toml(), arena: self.arena.to_toml().to_owned() }
    }

    /// For one who has the `old` rules. An arena can be megabytes, and most changes leave it as it is.
    pub fn text_after(&self, old: &Self) -> RulesText {
        if self.arena == old.arena {
            RulesText { tuning: self.tuning.to_toml(), arena: String::new() }
        } else {
            self.text()
        }
    }
}

impl RulesText {
    pub fn read(self) -> Result<Rules, FileError> {
        self.read_after(&Arena::default())
    }

    pub fn read_after(self, old: &Arena) -> Result<Rules, FileError> {
        Ok(Rules {
            tuning: Tuning::read_whole(&Source::new("the match's tuning", self.tuning))?,
            arena: if self.arena.is_empty() {
                old.clone()
            } else {
                Arena::read(&Source::new("the match's arena", self.arena))?
            },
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
