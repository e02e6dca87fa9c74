//! The flags and output of each command.

pub mod bots;
pub mod costs;
pub mod replays;
pub mod reports;
pub mod scenarios;

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use swoop_shared::file::FileError;
use swoop_shared::game::MatchMode;

/// Shows on standard error, and only if that is a terminal.
fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% · {eta} left").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn print(value: &(impl Serialize + Display), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string(value)? } else { value.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// Fails the run if any invariant broke.
fn require_none(violations: &[String]) -> Result<()> {
    ensure!(violations.is_empty(), "violations:\n  {}", violations.join("\n  "));
    Ok(())
}

fn require_winnable(mode: MatchMode) -> Result<()> {
    ensure!(mode != MatchMode::Practice, FileError("nobody wins `practice`; use --mode brawl or rounds".to_owned()));
    Ok(())
}
