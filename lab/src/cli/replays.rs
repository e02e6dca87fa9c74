//! `verify` and `extract`.

use super::outputs::{Csv, Outputs};
use anyhow::ensure;
use itertools::Itertools;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use swoop_lab::files::files_under;
use swoop_lab::review::{Player, Review};
use swoop_shared::file::FileError;

use anyhow::{Result, bail};
use swoop_lab::scenario::extract;
use swoop_replay::{FORMAT, Replay, Rerun};
use swoop_shared::file::Source;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use super::{progress, remark};

fn open(path: &Path) -> Result<Replay> {
    let replay = Replay::open(path)?;
    if !replay.complete {
        remark(format_args!("note: {} was cut short; its first {} ticks are whole", replay.name, replay.ticks()));
    }
    Ok(replay)
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    replay: PathBuf,
    /// Re-simulate with these keys changed, to see where they first matter
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
}

impl VerifyArgs {
    pub fn run(self) -> Result<()> {
        let replay = open(&self.replay)?;
        let mut rules = Rules::clone(&replay.rules);
        if let Some(path) = &self.tuning {
            rules.tuning = rules.tuning.overlaid(&Source::read(path)?)?;
        }
        replay.stretches.iter().try_for_each(|stretch| replay.frames(stretch).map(drop))?;
        let bar = progress(replay.ticks().into());
        let difference = Rerun::new(&replay, Arc::new(rules))?.verify(|tick| bar.set_position(tick.into()))?;
        drop(bar);
        match difference {
            Some(difference) if replay.format < FORMAT => bail!(
                "{difference}; an older release, {}, made {}, and the rules have changed since. \
                 It still plays with `swoop --replay`",
                replay.header.release,
                replay.name
            ),
            Some(difference) => {
                bail!("{difference}; {} was recorded by release {}", replay.name, replay.header.release)
            }
            None => Ok(writeln!(io::stdout(), "ok: all {} ticks re-simulate as they were recorded", replay.ticks())?),
        }
    }
}

#[derive(clap::Args)]
pub struct ExtractArgs {
    replay: PathBuf,
    /// The first tick, counted from the replay's start
    #[arg(long, value_name = "TICK")]
    from: Tick,
    /// The last tick
    #[arg(long, value_name = "TICK")]
    to: Tick,
}

impl ExtractArgs {
    pub fn run(self) -> Result<()> {
        Ok(io::stdout().write_all(extract(&open(&self.replay)?, self.from..=self.to)?.as_bytes())?)
    }
}

#[derive(clap::Args)]
pub struct ReviewArgs {
    /// Replays, or folders of them
    #[arg(value_name = "REPLAY_OR_DIR", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    csv: Csv,
}

impl ReviewArgs {
    pub fn run(self) -> Result<()> {
        const STEPS: u64 = 100;
        let is_replay = |path: &Path| swoop_levels::has_ending(path, swoop_replay::EXTENSION);
        let files =
            self.paths.iter().map(|path| files_under(path, &is_replay)).collect::<Result<Vec<_>, _>>()?.concat();
        ensure!(!files.is_empty(), FileError("found no replay to review".to_owned()));
        self.outputs.check()?;
        self.csv.check(Player::FIRST_HEADING)?;
        let (mut review, bar) = (Review::default(), progress(STEPS * files.len() as u64));
        files.iter().unique().try_for_each(|file| review.add(&Replay::open(file)?, &bar, STEPS))?;
        drop(bar);
        let review = review.finish();
        self.csv.give(Player::rows(&review.players))?;
        self.outputs.give(&review, Review::html)
    }
}
