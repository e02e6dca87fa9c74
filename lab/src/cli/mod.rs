//! The flags and output of each command.

pub mod bots;
pub mod costs;
pub mod design;
mod outputs;
pub mod replays;
pub mod reports;
pub mod scenarios;

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};
use bevy::log::tracing_subscriber;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use swoop_bots::Routes;
use swoop_server::Config;
use swoop_shared::file::FileError;
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;

/// Shows on standard error, and only if that is a terminal.
fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% · {eta} left").expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

fn survey(rules: &Rules) -> Routes {
    let bar = progress(100);
    Routes::survey_watched(rules, &|share| bar.set_position((share * 100.0) as u64))
}

/// Gives the config its arena's routes, and warns if its spawns are cut off.
fn surveyed(config: Config) -> Config {
    let routes = survey(&config.rules);
    routes.warn_if_cut_off(&config.rules, "the arena");
    Config { routes: Some(Arc::new(routes)), ..config }
}

fn print(value: &(impl Serialize + Display), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string(value)? } else { value.to_string() };
    Ok(writeln!(io::stdout(), "{text}")?)
}

/// A line on standard error. If nobody is there to read it, the work goes on.
fn remark(line: impl Display) {
    drop(writeln!(io::stderr(), "{line}"));
}

/// Shows the warnings about files. The rest of the log is of servers and clients that the lab reports on itself.
pub fn show_warnings() {
    let log = tracing_subscriber::fmt().with_env_filter("swoop_shared::file=warn").with_writer(io::stderr);
    log.without_time().with_level(false).with_target(false).log_internal_errors(false).init();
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
