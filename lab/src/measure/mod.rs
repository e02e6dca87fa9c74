//! What each hunter can do under a tuning. Every figure comes from playing the simulation.

mod pursuit;

use std::fmt::{self, Display};

use anyhow::Result;
use serde::Serialize;
use swoop_shared::tuning::Tuning;

pub use self::pursuit::{Pursuit, seeds_for};
use crate::stats::Estimate;

/// Of each drill. They give an interval of 2.5 points each way.
pub const TRIALS: u32 = 1600;

#[derive(Debug, Serialize)]
pub struct Measures {
    pub chase: Chase,
    pub ambush: Ambush,
}

/// A share, with its 95% interval.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Chase {
    pub caught: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Ambush {
    pub killed: f64,
    pub low: f64,
    pub high: f64,
}

impl Measures {
    pub fn of(tuning: &Tuning, seeds: Option<u32>) -> Result<Self> {
        let seeds = seeds.unwrap_or(seeds_for(TRIALS, tuning));
        let Estimate { mean: caught, low, high } = Pursuit::Chase.kills(tuning, None, seeds, 0)?;
        let chase = Chase { caught, low, high };
        let Estimate { mean: killed, low, high } = Pursuit::Ambush.kills(tuning, None, seeds, 0)?;
        Ok(Self { chase, ambush: Ambush { killed, low, high } })
    }
}

impl Display for Measures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Chase { caught, low, high }, ambush) = (self.chase, self.ambush);
        writeln!(out, "chase   {} caught", Estimate { mean: caught, low, high }.as_percent())?;
        write!(
            out,
            "ambush  {} killed",
            Estimate { mean: ambush.killed, low: ambush.low, high: ambush.high }.as_percent()
        )
    }
}
