//! Reads a tuning: the built-in one, under a user's file.

use std::path::PathBuf;
use std::sync::LazyLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::lint;
use super::moves::Moves;
use super::overrides::{decode, drop_blanks, fill};
use super::parts::Parts;
use super::tables::Tuning;
use crate::file::{FileError, Flaw, Source};

const BUILT_IN: &str = include_str!("../../../assets/tuning.toml");

/// Hunters that ship as tuning files of their own, so that a tuning has them only if it asks.
pub const EXTRA_HUNTERS: [(&str, &str); 1] = [("bramble", include_str!("../../../assets/hunters/bramble.toml"))];

const _: () = assert!(has_tables(Tuning::KEYS) && has_tables(Moves::KEYS), "add the new table to assets/tuning.toml");

impl Default for Tuning {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Tuning> = LazyLock::new(|| {
            let source = Source::new("assets/tuning.toml", BUILT_IN);
            let read = || decode(&source, source.table()?)?.checked().map_err(|flaw| source.locate(flaw));
            read().unwrap_or_else(|error| panic!("{error}"))
        });
        DEFAULTS.clone()
    }
}

impl Tuning {
    /// The defaults, under the overlay file if there is one.
    pub fn load(overlay: Option<&PathBuf>) -> Result<Self, FileError> {
        match overlay {
            Some(path) => Self::default().overlaid(&Source::read(path)?),
            None => Ok(Self::default()),
        }
    }

    /// This tuning with one of the [`EXTRA_HUNTERS`] added, unless it has a hunter of that name, or none of them has.
    pub fn with_extra_hunter(&self, name: &str) -> Result<Self, FileError> {
        match EXTRA_HUNTERS.iter().find(|(extra, _)| extra.eq_ignore_ascii_case(name)) {
            Some((name, text)) if self.hunter.find(name).is_err() => self.overlaid(&Source::new(*name, *text)),
            _ => Ok(self.clone()),
        }
    }

    /// Reads what [`Tuning::to_toml`] wrote, in this release or an earlier one. Keys added since take their defaults,
    /// but no part is added, so every part keeps its id.
    pub fn read_whole(source: &Source) -> Result<Self, FileError> {
        Self::without_parts().merged(source, source.table()?)?.checked().map_err(|flaw| source.locate(flaw))
    }

    /// The base of a whole tuning that was stored. It is no tuning to play by.
    pub fn without_parts() -> Self {
        Self {
            skill: Parts::none(),
            hunter: Parts::none(),
            dash: Parts::none(),
            attack: Parts::none(),
            ..Self::default()
        }
    }

    /// This tuning, with the keys that a file changes. What is doubtful in the file is logged as a warning.
    pub fn overlaid(&self, source: &Source) -> Result<Self, FileError> {
        self.overlaid_by_table(source, &[], source.table()?).map(|(tuning, _)| tuning)
    }

    /// The same, for an overlay that is the table at `path` of a file. It also returns the warnings.
    pub fn overlaid_by_table(
        &self,
        source: &Source,
        path: &[&str],
        table: Spanned<DeTable<'_>>,
    ) -> Result<(Self, Vec<String>), FileError> {
        let in_file = |flaw: Flaw| path.iter().rev().fold(flaw, Flaw::under);
        let tuning = self.merged(source, table.clone())?.checked().map_err(|flaw| source.locate(in_file(flaw)))?;
        let flaws = lint::flaws(table.get_ref(), self, &tuning);
        Ok((tuning, flaws.into_iter().map(|flaw| source.warn(in_file(flaw))).collect()))
    }

    fn merged(&self, source: &Source, overlay: Spanned<DeTable<'_>>) -> Result<Self, FileError> {
        let base = Source::new("the tuning", self.to_toml());
        let (span, mut table) = (overlay.span(), in_lower_case(overlay.into_inner()));
        for (name, key, _) in lint::RETIRED {
            if let Some(DeValue::Table(keys)) = table.get_mut(name).map(Spanned::get_mut) {
                keys.remove(key);
            }
        }
        fill(&mut table, base.table()?.into_inner());
        ["hunter", "dash", "attack", "skill"].into_iter().for_each(|kind| drop_blanks(&mut table, kind));
        decode(source, Spanned::new(span, table))
    }
}

/// Every key and string of a tuning is a name, and a name means the same in any letter case.
fn in_lower_case(table: DeTable<'_>) -> DeTable<'_> {
    let mut lowered = DeTable::new();
    for (mut key, mut value) in table {
        key.get_mut().to_mut().make_ascii_lowercase();
        match value.get_mut() {
            DeValue::String(name) => name.to_mut().make_ascii_lowercase(),
            DeValue::Table(inner) => *inner = in_lower_case(std::mem::take(inner)),
            _ => {}
        }
        fill(&mut lowered, DeTable::from_iter([(key, value)]));
    }
    lowered
}

/// The compiler runs this, so it has no iterators.
const fn has_tables(names: &[&str]) -> bool {
    match names {
        [first, rest @ ..] => has_table(BUILT_IN.as_bytes(), first.as_bytes()) && has_tables(rest),
        [] => true,
    }
}

/// Whether `[name` stands anywhere in the text.
const fn has_table(mut text: &[u8], name: &[u8]) -> bool {
    while let [first, rest @ ..] = text {
        let mut same = 0;
        while *first == b'[' && same < name.len() && same < rest.len() && rest[same] == name[same] {
            same += 1;
        }
        if same == name.len() {
            return true;
        }
        text = rest;
    }
    false
}
