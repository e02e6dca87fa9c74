//! `report` and `compare`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use swoop_lab::compare::{self, Limits};
use swoop_lab::{page, report};
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_server::{Config, ServeArgs, mode_parser};
use swoop_shared::file::{FileError, Source};
use swoop_shared::game::MatchMode;
use swoop_shared::tuning::Tuning;

use super::{print, progress, require_none, require_winnable};

/// Finds out before the work whether its result can be written.
fn require_writable(path: &Path) -> Result<(), FileError> {
    page::create(path).map(drop)
}

/// A failure here is the run's, not the call's.
fn write(path: &Path, html: &str) -> Result<()> {
    page::create(path).and_then(|out| out.save(html.as_bytes())).map_err(|error| anyhow!(error.0))
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// The page to write
    #[arg(long, value_name = "FILE.html")]
    out: PathBuf,
    /// A file with the tuning keys to change
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Plant a fault: the matrix's clients use this tuning in place of the server's
    #[arg(long, value_name = "FILE")]
    client_tuning: Option<PathBuf>,
    /// A link to report on, in place of the profiles. It may be repeated
    #[arg(long)]
    link: Vec<LinkSpec>,
    /// How many times each mechanic is tried on each link
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=10_000))]
    trials: u32,
    /// Seeds the links and the bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl ReportArgs {
    pub fn run(self) -> Result<()> {
        let mut plan =
            report::ReportPlan::new(swoop_levels::load_rules("islands", self.tuning.as_ref())?, self.trials, self.seed);
        plan.client_tuning = self.client_tuning.as_ref().map(|path| Tuning::load(Some(path))).transpose()?;
        if !self.link.is_empty() {
            plan.links = self.link;
        }
        let same_parts = plan.client_tuning.as_ref().is_none_or(|theirs| theirs.has_parts_of(&plan.rules.tuning));
        ensure!(
            same_parts,
            FileError("the clients' tuning must have the same hunters, dashes and attacks as the server's".to_owned())
        );
        require_writable(&self.out)?;
        let report = plan.run(&progress(plan.steps()))?;
        write(&self.out, &report.html()?)?;
        print(&report, self.json)?;
        require_none(&report.violations)
    }
}

#[derive(clap::Args)]
pub struct CompareArgs {
    #[arg(value_name = "A.toml")]
    a: PathBuf,
    #[arg(value_name = "B.toml")]
    b: PathBuf,
    /// How many seeds each tuning plays
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    seeds: u64,
    /// A file of limits. Breaking one makes the exit status 1
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// A page to write
    #[arg(long, value_name = "FILE.html")]
    out: Option<PathBuf>,
    /// The rules of the matches
    #[arg(long, value_name = "M", default_value_t, ignore_case = true, value_parser = mode_parser())]
    mode: MatchMode,
    /// islands, playground, expanse, bastion, or an arena, .map or glTF file
    #[arg(long, value_name = "A", default_value = "islands")]
    arena: String,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = ServeArgs::players(2))]
    players: usize,
    #[arg(long, help = format!("{LINK_HELP}. Corrections are counted on it"), default_value = "regional")]
    link: LinkSpec,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl CompareArgs {
    pub fn run(self) -> Result<()> {
        require_winnable(self.mode)?;
        let config = |path: &PathBuf| {
            swoop_levels::load_rules(&self.arena, Some(path)).map(|rules| Config::new(Arc::new(rules), self.mode))
        };
        let (names, configs) =
            ([&self.a, &self.b].map(|path| path.display().to_string()), [config(&self.a)?, config(&self.b)?]);
        let plan = compare::ComparePlan { names, configs, players: self.players, link: self.link, seeds: self.seeds };
        let limits = self
            .limits
            .map(|path| Limits::read(&Source::read(&path)?, &plan.metric_names()))
            .transpose()?
            .unwrap_or_default();
        self.out.as_deref().map_or(Ok(()), require_writable)?;

        let mut comparison = plan.run(&progress(plan.matches()))?;
        comparison.failures.extend(limits.broken_by(&comparison));
        self.out.map_or(Ok(()), |path| write(&path, &comparison.html()))?;
        print(&comparison, self.json)?;
        ensure!(comparison.failures.is_empty(), "the comparison fails:\n  {}", comparison.failures.join("\n  "));
        Ok(())
    }
}
