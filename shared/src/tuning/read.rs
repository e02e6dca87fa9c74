//! Reads a tuning: the built-in one, under a user's file.

use std::path::PathBuf;
use std::sync::LazyLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::declare::Parts;
use super::lint;
use super::tables::Tuning;
use crate::file::{FileError, Flaw, Source};

const BUILT_IN: &str = include_str!("../../../assets/tuning.toml");

const _: () = {
    let mut table = 0;
    while table < Tuning::KEYS.len() {
        assert!(
            has_table(BUILT_IN.as_bytes(), Tuning::KEYS[table].as_bytes()),
            "add the new table to assets/tuning.toml"
        );
        table += 1;
    }
};

impl Default for Tuning {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Tuning> = LazyLock::new(|| {
            let source = Source::new("assets/tuning.toml", BUILT_IN);
            let read = || source.decode::<Tuning>(source.table()?)?.checked().map_err(|flaw| source.locate(flaw));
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
        source.decode(Spanned::new(span, table))
    }
}

/// Adds what the overlay leaves out. The overlay's own values keep their places in its file, for errors.
fn fill<'a>(overlay: &mut DeTable<'a>, base: DeTable<'a>) {
    for (key, value) in base {
        let Some(own) = overlay.get_mut(key.get_ref().as_ref()) else {
            overlay.insert(key, value);
            continue;
        };
        if let (DeValue::Table(own), DeValue::Table(base)) = (own.get_mut(), value.into_inner()) {
            fill(own, base);
        }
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

/// Whether `[name` stands anywhere in the text. The compiler runs this, so it has no iterators.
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
