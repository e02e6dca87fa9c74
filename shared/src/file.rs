//! Reads the TOML files that users write, and points errors at the line that caused them.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

pub const MAX_FILE_BYTES: u64 = 8 << 20;
/// How a replay starts.
pub const REPLAY_MAGIC: &[u8; 12] = b"SWOOP REPLAY";

/// What is wrong with a file, ready to show to its author.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct FileError(pub String);

/// A value that parses but is not allowed, and the keys and indexes that lead to it.
#[derive(Debug)]
pub struct Flaw {
    path: Vec<String>,
    message: String,
}

impl Flaw {
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: Vec::new(), message: message.into() }
    }

    pub fn at(path: impl IntoIterator<Item = impl Display>, message: impl Into<String>) -> Self {
        Self { path: path.into_iter().map(|key| key.to_string()).collect(), message: message.into() }
    }

    /// The same flaw, seen from one table or array further out.
    pub fn under(mut self, key: impl Display) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    fn dotted_path(&self) -> String {
        self.path.iter().map(|key| if key.is_empty() { "\"\"" } else { key }).collect::<Vec<&str>>().join(".")
    }
}

/// A flaw at `key`, unless the condition holds.
pub fn require(holds: bool, key: &str, message: impl Into<String>) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err(Flaw::at([key], message)) }
}

/// Checks or converts each table of the array at `key`.
pub fn each<'a, T, U>(
    key: &str,
    items: &'a [T],
    limit: usize,
    mut convert: impl FnMut(&'a T) -> Result<U, Flaw>,
) -> Result<Vec<U>, Flaw> {
    require(items.len() <= limit, key, format!("has {} entries; the limit is {limit}", items.len()))?;
    items.iter().enumerate().map(|(index, item)| convert(item).map_err(|flaw| flaw.under(index).under(key))).collect()
}

/// A file's text, with the name that errors call it by.
#[derive(Debug, Clone, PartialEq)]
pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub fn read(path: &Path) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| FileError(format!("cannot read {name}: {error}")))?;
        if bytes.starts_with(REPLAY_MAGIC) {
            return Err(FileError(format!(
                "{name} is not TOML. This is a replay: watch it with `swoop --replay`, or give it to `swoop-lab verify` \
                 or `swoop-lab extract`"
            )));
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(FileError(format!("{name} is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let text = String::from_utf8(bytes).map_err(|error| FileError(format!("{name}: {error}; save it as UTF-8")))?;
        Ok(Self { name, text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The whole file as a table whose values remember where they stood.
    pub fn table(&self) -> Result<Spanned<DeTable<'_>>, FileError> {
        DeTable::parse(&self.text).map_err(|error| self.error(error.span(), error.message()))
    }

    /// Turns a table that came from this file into a `T`.
    pub fn decode<T: DeserializeOwned>(&self, table: Spanned<DeTable<'_>>) -> Result<T, FileError> {
        self.decode_value(Spanned::new(table.span(), DeValue::Table(table.into_inner())))
    }

    /// The same, for one value.
    pub fn decode_value<T: DeserializeOwned>(&self, value: Spanned<DeValue<'_>>) -> Result<T, FileError> {
        T::deserialize(ValueDeserializer::from(value))
            .map_err(|error| self.error(error.span(), &with_suggestion(error.message())))
    }

    /// Points a flaw at its line, or at the nearest table around it that the file has.
    pub fn locate(&self, flaw: Flaw) -> FileError {
        let message =
            if flaw.path.is_empty() { flaw.message } else { format!("`{}` {}", flaw.dotted_path(), flaw.message) };
        let Ok(root) = self.table() else { return self.error(None, &message) };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut span) = (&root, None);
        for key in &flaw.path {
            let in_any_case = || value.as_table()?.iter().find(|(name, _)| name.get_ref().eq_ignore_ascii_case(key));
            let child = value.get(key.as_str()).or_else(|| value.get(key.parse::<usize>().ok()?));
            let child = child.or_else(|| in_any_case().map(|(_, child)| child));
            let Some(child) = child else { break };
            (value, span) = (child.get_ref(), Some(child.span()));
        }
        self.error(span, &message)
    }

    /// Logs a flaw that the file can be read in spite of, and returns what it logged.
    pub fn warn(&self, flaw: Flaw) -> String {
        warn(self.locate(flaw))
    }

    fn error(&self, span: Option<Range<usize>>, message: &str) -> FileError {
        let Some(before) = span.and_then(|span| self.text.get(..span.start)) else {
            return FileError(format!("{}: {message}", self.name));
        };
        let number = before.matches('\n').count() + 1;
        let line = self.text.lines().nth(number - 1).unwrap_or_default();
        FileError(format!("{}:{number}: {message}\n  {number} | {:.160}", self.name, line.trim()))
    }
}

/// Logs something about a file that is read all the same, and returns what it logged.
pub fn warn(what: impl Display) -> String {
    let warning = format!("warning: {what}");
    bevy::log::warn!("{warning}");
    warning
}

/// Serde lists the allowed names after an unknown one, each in backticks. This adds the nearest of them.
fn with_suggestion(message: &str) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let unknown = names.next().filter(|_| message.starts_with("unknown "));
    format!("{message}{}", unknown.map_or(String::new(), |unknown| suggestion(unknown, names)))
}

/// "; did you mean `x`?" for the one of `names` that is most like `unknown`, or nothing if none is.
pub fn suggestion<'a>(unknown: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&unknown.to_lowercase(), name);
    let nearest =
        names.into_iter().filter(|name| likeness(name) >= 0.5).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map_or(String::new(), |name| format!("; did you mean `{name}`?"))
}

/// The place of `name` among `names`, in any letter case, or the rest of a sentence that says what is allowed.
pub fn find_name<'a>(name: &str, names: impl IntoIterator<Item = &'a str, IntoIter: Clone>) -> Result<usize, String> {
    let names = names.into_iter();
    names.clone().position(|known| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        format!(
            "is `{name}`; it must be one of {}{}",
            names.clone().collect::<Vec<_>>().join(", "),
            suggestion(name, names)
        )
    })
}

/// For `deserialize_with`: an optional variant's name, in any letter case.
pub fn any_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(String::deserialize(deserializer)?.to_ascii_lowercase().into_deserializer()).map(Some)
}
