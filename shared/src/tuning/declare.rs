//! How a tunable is declared: once, with its unit, range and help. Validation and the reference derive from that.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::file::Flaw;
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
    /// Whether the value is the name of a dash or an attack.
    pub names_part: bool,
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

/// Declares tables of tunables. A number is followed by its unit and range: `speed: f32 ["m/s", 0, 30]`. Fields that
/// are not keys go in a `with` block after the table.
macro_rules! tunables {
    ($($(#[$attribute:meta])* pub struct $table:ident {
        $($(#[doc = $help:literal])+ $(#[serde($($option:tt)*)])? $field:ident: $kind:ty $([$unit:literal, $min:literal, $max:literal])?,)*
    } $(with { $($derived:tt)* })?)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        $(#[$attribute])*
        pub struct $table {
            $($(#[doc = $help])+ $(#[serde($($option)*)])? pub $field: $kind,)*
            $($($derived)*)?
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

/// Values as a table, with each number as short as it is in a file.
pub(super) fn table_of(values: &impl Serialize) -> toml::Table {
    toml::to_string(values).ok().and_then(|text| text.parse().ok()).expect("tunables are plain values")
}
