//! The player's settings, kept in `swoop/settings.toml` in the user's config folder.

use std::path::PathBuf;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use swoop_net::join::check_name;
use swoop_output::edit;
use swoop_shared::file::{FileError, Flaw, Source, require};

use crate::bindings::Bindings;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preset {
    /// Low on a software renderer, and high otherwise.
    #[default]
    Auto,
    Low,
    High,
}

#[derive(Resource, Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub name: String,
    pub hunter: String,
    /// The last server joined.
    pub server: String,
    pub graphics: Preset,
    pub volume: f32,
    pub controls: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        let [name, hunter, server] = ["Player", "shiv", "localhost"].map(str::to_owned);
        Self { name, hunter, server, graphics: Preset::Auto, volume: 0.6, controls: Bindings::default() }
    }
}

fn path() -> PathBuf {
    dirs::config_dir().unwrap_or_default().join("swoop").join("settings.toml")
}

impl Settings {
    pub fn load() -> Result<Self, FileError> {
        Self::read(&edit::read_or_empty(&path())?)
    }

    /// Writes only what differs from the file, so its comments stay.
    pub fn save(&self) -> Result<(), FileError> {
        self.check().map_err(|flaw| Source::new("the settings", "").locate(flaw))?;
        let source = edit::read_or_empty(&path())?;
        let table =
            |settings: &Self| toml::to_string(settings).ok().and_then(|text| text.parse().ok()).unwrap_or_default();
        edit::save(&path(), &source, &edit::changes(&table(&Self::read(&source)?), &table(self)))
    }

    pub fn read(source: &Source) -> Result<Self, FileError> {
        let settings: Self = source.decode(source.table()?)?;
        settings.check().map(|()| settings).map_err(|flaw| source.locate(flaw))
    }

    fn check(&self) -> Result<(), Flaw> {
        check_name(&self.name).map_err(|rule| Flaw::at(["name"], format!("is wrong: {rule}")))?;
        require((0.0..=1.0).contains(&self.volume), "volume", "must be a number from 0 to 1")
    }
}
