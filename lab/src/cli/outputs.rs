//! The flags that say where a command's results go.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;
use swoop_lab::{page, spreadsheet};
use swoop_shared::file::FileError;

use super::print;

#[derive(clap::Args)]
pub struct Outputs {
    /// A page to write
    #[arg(long, value_name = "FILE.html")]
    pub out: Option<PathBuf>,
    /// Print the figures as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub struct Csv {
    /// A table to write
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
}

impl Outputs {
    /// Finds out before the work whether its result can be written.
    pub fn check(&self) -> Result<(), FileError> {
        self.out.iter().try_for_each(|path| page::create(path).map(drop))
    }

    pub fn give<T: Serialize + Display>(&self, result: &T, html: impl FnOnce(&T) -> Result<String>) -> Result<()> {
        if let Some(path) = &self.out {
            let html = html(result)?;
            page::create(path).and_then(|out| out.save(html.as_bytes())).map_err(of_the_run)?;
        }
        print(result, self.json)
    }
}

impl Csv {
    pub fn check(&self, first_heading: &str) -> Result<(), FileError> {
        self.csv.iter().try_for_each(|path| spreadsheet::create(path, first_heading).map(drop))
    }

    pub fn give(&self, rows: Vec<Vec<String>>) -> Result<()> {
        let save = |path: &Path| {
            let (out, bytes) = (spreadsheet::create(path, &rows[0][0]), spreadsheet::csv(rows)?);
            out.and_then(|out| out.save(&bytes)).map_err(of_the_run)
        };
        self.csv.as_deref().map_or(Ok(()), save)
    }
}

/// A failure after the work is the run's, not the call's.
fn of_the_run(error: FileError) -> anyhow::Error {
    anyhow!(error.0)
}
