//! `measure`, `survey` and `solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use swoop_lab::measure::Measures;
use swoop_lab::solve::{Goal, Problem, Vary};
use swoop_lab::survey::Survey;
use swoop_output::edit::edited;
use swoop_shared::file::Source;
use swoop_shared::tuning::Tuning;

use super::outputs::Outputs;
use super::{progress, survey};

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// A file with the tuning keys to change
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// How many times each hunter chases and ambushes each [default: enough for 1,600 trials of each drill]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    seeds: Option<u32>,
    #[command(flatten)]
    outputs: Outputs,
}

impl MeasureArgs {
    pub fn run(self) -> Result<()> {
        let tuning = Tuning::load(self.tuning.as_ref())?;
        self.outputs.check()?;
        let measures = Measures::of(&tuning, self.seeds, &|_| true, &progress(Measures::steps(&tuning)))?;
        self.outputs.give(&measures, Measures::html)
    }
}

#[derive(clap::Args)]
pub struct SurveyArgs {
    /// islands, playground, expanse, bastion, or an arena, .map or glTF file
    arena: String,
    /// A file with the tuning keys to change
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

impl SurveyArgs {
    pub fn run(self) -> Result<()> {
        let rules = swoop_levels::load_rules(&self.arena, self.tuning.as_ref())?;
        self.outputs.check()?;
        self.outputs.give(&Survey::of(&rules, &survey(&rules)), |survey| Ok(survey.html()))
    }
}

#[derive(clap::Args)]
pub struct SolveArgs {
    /// A tuning key, and the range to search. It may be repeated
    #[arg(long, value_name = "KEY=LOW..HIGH", required = true, num_args = 1..)]
    vary: Vec<Vary>,
    /// A path into `measure --json`, such as hunters.shiv.jump_m, and its wanted value. It may be repeated
    #[arg(long, value_name = "FIGURE=VALUE", required = true, num_args = 1..)]
    goal: Vec<Goal>,
    /// The tuning to start from. What is printed holds all of it
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

impl SolveArgs {
    pub fn run(self) -> Result<()> {
        let source = self.tuning.as_deref().map(Source::read).transpose()?.unwrap_or_else(|| Source::new("", ""));
        let base = Tuning::default().overlaid(&source)?;
        let solution = Problem { base: &base, keys: &self.vary, goals: &self.goal, progress: &progress(1) }.solve()?;
        let (mut out, mut missed) = (io::stdout(), Vec::new());
        for (goal, figure) in self.goal.iter().zip(solution.figures) {
            let value = figure.map_or("none".to_owned(), |figure| figure.to_string());
            let line = format!("{} is {value}; the goal was {}", goal.figure.escape_debug(), goal.value);
            writeln!(out, "# {line}")?;
            missed.extend((!goal.is_met_by(figure)).then_some(line));
        }
        write!(out, "{}", edited(&source, &solution.overlay)?)?;
        ensure!(
            missed.is_empty(),
            "nothing was found that meets every goal. At the nearest:\n  {}",
            missed.join("\n  ")
        );
        Ok(())
    }
}
