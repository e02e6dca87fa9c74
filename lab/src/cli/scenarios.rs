//! `trace` and `test`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use swoop_lab::files::find_files;

use anyhow::{Result, ensure};
use rayon::prelude::*;
use swoop_lab::check::{FileKind, check};
use swoop_lab::scenario::{Run, Scenario};
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_shared::file::FileError;
use swoop_shared::tuning::Tuning;

use super::{progress, remark};

#[derive(clap::Args)]
struct ScenarioArgs {
    #[arg(long, help = format!("{LINK_HELP}. Each player is then a predicting client"))]
    link: Option<LinkSpec>,
    /// A file with the tuning keys to change. A scenario's own [tuning] overlays it
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct TraceArgs {
    scenario: PathBuf,
    #[command(flatten)]
    common: ScenarioArgs,
    /// Seeds the link
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl TraceArgs {
    pub fn run(self) -> Result<()> {
        let scenario = Scenario::read(&self.scenario, &Tuning::load(self.common.tuning.as_ref())?)?;
        let mut run = Run::new(&scenario, self.common.link.map(Into::into), self.seed)?;
        let mut out = BufWriter::new(io::stdout().lock());
        for line in std::iter::from_fn(|| run.next_tick()).flatten() {
            writeln!(out, "{}", serde_json::to_string(&line)?)?;
        }
        Ok(out.flush()?)
    }
}

#[derive(clap::Args)]
pub struct TestArgs {
    /// Scenario files, and folders to search for them
    #[arg(value_name = "SCENARIO_OR_DIR", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    common: ScenarioArgs,
}

impl TestArgs {
    pub fn run(self) -> Result<()> {
        let tuning = Tuning::load(self.common.tuning.as_ref())?;
        let mut scenarios = Vec::new();
        for path in &self.paths {
            let before = scenarios.len();
            for file in find_files(path)? {
                // A folder may also hold the arenas and tunings that its scenarios use.
                if file == *path || FileKind::of_file(&file)? == FileKind::Scenario {
                    scenarios.push((Scenario::read(&file, &tuning)?, file));
                }
            }
            ensure!(scenarios.len() > before, FileError(format!("{} holds no scenario (*.toml)", path.display())));
        }

        let bar = progress(scenarios.len() as u64);
        let tests = scenarios.par_iter().map(|(scenario, _)| scenario.test(self.common.link.clone().map(Into::into)));
        let results: Vec<Vec<String>> = tests.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
        drop(bar);

        let mut out = io::stdout().lock();
        for ((scenario, file), failures) in scenarios.iter().zip(&results) {
            let aside = if scenario.expectations.is_empty() { " (it expects nothing)" } else { "" };
            writeln!(out, "{} {}{aside}", if failures.is_empty() { "ok  " } else { "FAIL" }, file.display())?;
            failures.iter().for_each(|failure| remark(format_args!("     {}: {failure}", file.display())));
        }
        let failed = results.iter().filter(|failures| !failures.is_empty()).count();
        writeln!(out, "{} passed, {failed} failed", results.len() - failed)?;
        ensure!(failed == 0, "{failed} of {} scenarios failed", results.len());
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Tuning, arena, level and scenario files, and folders to search for them
    #[arg(value_name = "FILE", required = true)]
    paths: Vec<PathBuf>,
    /// Read scenarios under this tuning
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

impl CheckArgs {
    pub fn run(self) -> Result<()> {
        let tuning = Tuning::load(self.tuning.as_ref())?;
        let files = self.paths.iter().map(|path| find_files(path)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut wrong = 0;
        for file in &files {
            match check(file, &tuning) {
                Ok(kind) => writeln!(io::stdout(), "ok   {} ({kind})", file.display())?,
                Err(error) => {
                    remark(format_args!("error: {error}"));
                    wrong += 1;
                }
            }
        }
        ensure!(!files.is_empty(), FileError("found no TOML or level file to check".to_owned()));
        ensure!(wrong == 0, FileError(format!("{wrong} of {} files are wrong", files.len())));
        Ok(())
    }
}
