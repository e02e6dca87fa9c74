//! `verify` and `extract`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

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
