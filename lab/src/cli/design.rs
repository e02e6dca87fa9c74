//! `measure`.

use std::path::PathBuf;

use anyhow::Result;
use swoop_lab::measure::Measures;
use swoop_shared::tuning::Tuning;

use super::print;

#[derive(clap::Args)]
pub struct MeasureArgs {
    /// A file with the tuning keys to change
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// How many times each hunter chases and ambushes each [default: enough for 1,600 trials of each drill]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    seeds: Option<u32>,
    /// Print the figures as one JSON object
    #[arg(long)]
    json: bool,
}

impl MeasureArgs {
    pub fn run(self) -> Result<()> {
        print(&Measures::of(&Tuning::load(self.tuning.as_ref())?, self.seeds)?, self.json)
    }
}
