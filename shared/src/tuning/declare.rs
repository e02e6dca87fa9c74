//! How a tunable is declared: once, with its unit, range and help. Validation and the reference derive from that.

use std::collections::BTreeMap;
use std::ops::{Index, RangeInclusive};

use serde::{Deserialize, Serialize, Serializer};

use crate::file::{Flaw, find_name};
use crate::time::TICK_HZ;

/// One key of a tuning, as it was declared.
#[derive(Debug, Clone, Default)]
pub struct Key {
    pub path: Vec<String>,
    pub help: &'static str,
    pub unit: &'static str,
    pub range: Option<RangeInclusive<f32>>,
    /// The value, where it is a number.
    pub number: Option<f32>,
    /// The allowed words, where it is one of a few.
    pub choices: &'static [&'static str],
}

impl Key {
    pub(super) fn child(&self, name: &str) -> Self {
        Self { path: self.path.iter().cloned().chain([name.to_owned()]).collect(), ..Self::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.unit == "ticks" || self.unit == "count"
    }

    pub(super) fn check(&self) -> Result<(), Flaw> {
        let (Some(number), Some(range)) = (self.number, &self.range) else { return Ok(()) };
        let whole = self.is_whole();
        if range.contains(&number) && (!whole || number.fract() == 0.0) {
            return Ok(());
        }
        let kind = if whole { "a whole number" } else { "a number" };
        let (min, max, unit) = (range.start(), range.end(), self.unit);
        Err(Flaw::at(&self.path, format!("is {number}; it must be {kind} from {min} to {max} ({unit})")))
    }
}

pub(super) trait Tunable {
    /// Lists the keys at and under `key`.
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        keys.push(key);
    }
}

/// Declares tables of tunables. A number is followed by its unit and range: `speed: f32 ["m/s", 0, 30]`.
macro_rules! tunables {
    ($($(#[$attribute:meta])* pub struct $table:ident {
        $($(#[doc = $help:literal])+ $(#[serde($($option:tt)*)])? $field:ident: $kind:ty $([$unit:literal, $min:literal, $max:literal])?,)*
    })*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $table {
            $($(#[doc = $help])+ $(#[serde($($option)*)])? pub $field: $kind,)*
        }

        impl $table {
            pub const KEYS: &[&str] = &[$(stringify!($field)),*];
        }

        impl $crate::tuning::declare::Tunable for $table {
            fn list(&self, key: $crate::tuning::Key, keys: &mut Vec<$crate::tuning::Key>) {$(
                let child = $crate::tuning::Key {
                    help: concat!($($help),+).trim(),
                    $(unit: $unit, range: Some($min as f32..=$max as f32),)?
                    ..key.child(stringify!($field))
                };
                $crate::tuning::declare::Tunable::list(&self.$field, child, keys);
            )*}
        }
    )*};
}
pub(super) use tunables;

/// Declares that each of these enums is a tunable whose variants are its choices.
macro_rules! choices {
    ($($kind:ty),*) => {$(
        impl $crate::tuning::declare::Tunable for $kind {
            fn list(&self, key: $crate::tuning::Key, keys: &mut Vec<$crate::tuning::Key>) {
                keys.push($crate::tuning::Key { choices: <$kind as strum::VariantNames>::VARIANTS, ..key });
            }
        }
    )*};
}
pub(super) use choices;

/// A duration that the file gives in seconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Seconds(pub f32);

impl Seconds {
    pub fn ticks(self) -> u16 {
        (self.0 * TICK_HZ as f32 + 0.5) as u16
    }
}

/// A whole number: a duration in ticks, or a count. Kept as written, so that `6.0` reads and `-1` gets its range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Whole(pub f32);

impl Whole {
    pub fn get(self) -> u16 {
        self.0 as u16
    }
}

impl Tunable for f32 {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        keys.push(Key { number: Some(*self), ..key });
    }
}

impl Tunable for Seconds {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        self.0.list(key, keys);
    }
}

impl Tunable for Whole {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        self.0.list(key, keys);
    }
}

impl Tunable for bool {}
impl Tunable for String {}
impl Tunable for Part {}

/// A part's place among those of its kind.
pub type PartId = u8;

/// The parts of one kind (hunters, dashes, attacks, skills), in the order of their names.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "BTreeMap<String, T>")]
pub struct Parts<T> {
    names: Vec<String>,
    parts: Vec<T>,
}

impl<T> Parts<T> {
    pub const MAX: usize = 64;

    pub(super) fn none() -> Self {
        Self { names: Vec::new(), parts: Vec::new() }
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Finds a part by its name, in any letter case.
    pub fn find(&self, name: &str) -> Result<PartId, String> {
        find_name(name, self.names.iter().map(String::as_str)).map(|id| id as PartId)
    }

    pub fn name(&self, id: PartId) -> &str {
        &self.names[usize::from(id)]
    }

    pub fn get(&self, id: PartId) -> Option<&T> {
        self.parts.get(usize::from(id))
    }

    pub fn iter(&self) -> impl Iterator<Item = (PartId, &T)> {
        (0..).zip(&self.parts)
    }

    pub(super) fn named_mut(&mut self) -> impl Iterator<Item = (&String, &mut T)> {
        self.names.iter().zip(&mut self.parts)
    }
}

impl<T> Index<PartId> for Parts<T> {
    type Output = T;

    fn index(&self, id: PartId) -> &T {
        &self.parts[usize::from(id)]
    }
}

impl<T> TryFrom<BTreeMap<String, T>> for Parts<T> {
    type Error = String;

    fn try_from(map: BTreeMap<String, T>) -> Result<Self, String> {
        if map.len() > Self::MAX {
            return Err(format!("{} entries of one kind; the limit is {}", map.len(), Self::MAX));
        }
        let (names, parts) = map.into_iter().unzip();
        Ok(Self { names, parts })
    }
}

impl<T: Serialize> Serialize for Parts<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.names.iter().zip(&self.parts))
    }
}

impl<T: Tunable> Tunable for Parts<T> {
    fn list(&self, key: Key, keys: &mut Vec<Key>) {
        for (name, part) in self.names.iter().zip(&self.parts) {
            part.list(key.child(name), keys);
        }
    }
}

/// Names another part. An empty name means none, so an overlay can take a part away.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Part {
    name: String,
    #[serde(skip)]
    id: Option<PartId>,
}

impl Part {
    pub fn id(&self) -> Option<PartId> {
        self.id
    }

    pub(super) fn resolve<T>(&mut self, among: &Parts<T>, path: [&str; 3]) -> Result<(), Flaw> {
        if !self.name.is_empty() {
            let id = among.find(&self.name).map_err(|message| Flaw::at(path, message))?;
            *self = Self { name: among.name(id).to_owned(), id: Some(id) };
        }
        Ok(())
    }
}
