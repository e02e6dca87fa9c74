//! `report`, `compare` and `sweep`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::HumanDuration;
use swoop_lab::compare::{self, Limits};
use swoop_lab::report::{self, Report};
use swoop_lab::stage::Network;
use swoop_lab::sweep::{Axis, Sweep, SweepPlan};
use swoop_net::link::{LINK_HELP, LinkSpec};
use swoop_server::{Config, ServeArgs, mode_parser};
use swoop_shared::file::{FileError, Source};
use swoop_shared::game::MatchMode;
use swoop_shared::tuning::Tuning;

use super::outputs::{Csv, Outputs};
use super::{progress, remark, require_none, require_winnable};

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
        let outputs = Outputs { out: Some(self.out), json: self.json };
        outputs.check()?;
        let report = plan.run(&progress(plan.steps()))?;
        outputs.give(&report, Report::html)?;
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
    /// The rules of the matches
    #[arg(long, value_name = "M", default_value_t, ignore_case = true, value_parser = mode_parser())]
    mode: MatchMode,
    /// islands, playground, expanse, bastion, or an arena, .map or glTF file
    #[arg(long, value_name = "A", default_value = "islands")]
    arena: String,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = ServeArgs::players(2))]
    players: usize,
    #[arg(long, help = format!("{LINK_HELP}. Corrections are counted on it. Repeat it, and the players take the links in turn"), default_value = "regional")]
    link: Vec<LinkSpec>,
    #[command(flatten)]
    outputs: Outputs,
}

impl CompareArgs {
    pub fn run(self) -> Result<()> {
        require_winnable(self.mode)?;
        let config = |path: &PathBuf| {
            swoop_levels::load_rules(&self.arena, Some(path)).map(|rules| Config::new(Arc::new(rules), self.mode))
        };
        let (names, configs) =
            ([&self.a, &self.b].map(|path| path.display().to_string()), [config(&self.a)?, config(&self.b)?]);
        let plan = compare::ComparePlan {
            names,
            configs,
            players: self.players,
            network: Network { links: self.link, client_rules: None },
            seeds: self.seeds,
        };
        let limits = self
            .limits
            .map(|path| Limits::read(&Source::read(&path)?, &plan.metric_names()))
            .transpose()?
            .unwrap_or_default();
        self.outputs.check()?;

        let mut comparison = plan.run(&progress(plan.matches()))?;
        comparison.failures.extend(limits.broken_by(&comparison));
        self.outputs.give(&comparison, |comparison| Ok(comparison.html()))?;
        ensure!(comparison.failures.is_empty(), "the comparison fails:\n  {}", comparison.failures.join("\n  "));
        Ok(())
    }
}

/// A sweep of more matches than this is timed before it starts, and says so if it will take longer than this.
const LONG_SWEEP: (u64, Duration) = (200, Duration::from_secs(120));

#[derive(clap::Args)]
pub struct SweepArgs {
    /// A tuning key and its values. Repeat it for a grid
    #[arg(long, value_name = "KEY=A,B,C", required_unless_present = "link", num_args = 1..)]
    set: Vec<Axis>,
    #[arg(long, help = format!("{LINK_HELP}. Each is one more column of the grid, and its whole matches are played on it"))]
    link: Vec<LinkSpec>,
    /// How many seeds each cell plays
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u64).range(2..=100_000))]
    seeds: u64,
    /// How many bots play
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = ServeArgs::players(2))]
    players: usize,
    #[command(flatten)]
    serve: ServeArgs,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    csv: Csv,
}

impl SweepArgs {
    pub fn run(self) -> Result<()> {
        let config = self.serve.config()?;
        require_winnable(config.mode)?;
        let plan = SweepPlan::new(&config, self.set, self.link, self.players, self.seeds)?;
        self.outputs.check()?;
        self.csv.check(Sweep::FIRST_HEADING)?;
        let matches = plan.matches();
        let duration = (matches > LONG_SWEEP.0).then(|| plan.duration()).transpose()?;
        if let Some(duration) = duration.filter(|duration| *duration > LONG_SWEEP.1) {
            remark(format_args!(
                "this grid plays {matches} matches, which will take about {}",
                HumanDuration(duration)
            ));
        }
        let sweep = plan.run(&progress(matches))?;
        self.csv.give(sweep.rows())?;
        self.outputs.give(&sweep, Sweep::html)?;
        require_none(&sweep.violations)
    }
}
