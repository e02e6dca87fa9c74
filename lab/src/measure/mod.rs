//! What each hunter can do under a tuning. Every figure comes from playing the simulation.

mod pursuit;

use std::fmt::{self, Display};

use anyhow::Result;
use serde::Serialize;
use swoop_shared::tuning::Tuning;

pub use self::pursuit::{Pursuit, SAFE_SECONDS, SURPRISE_SECONDS};
use crate::stats::Estimate;

#[derive(Debug, Serialize)]
pub struct Measures {
    pub chase: Chase,
    pub ambush: Ambush,
}

/// A share, with its 95% interval.
#[derive(Debug, Serialize)]
pub struct Chase {
    pub caught: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Debug, Serialize)]
pub struct Ambush {
    pub killed: f64,
    pub low: f64,
    pub high: f64,
}

impl Measures {
    pub fn of(tuning: &Tuning, seeds: u32) -> Result<Self> {
        let Estimate { mean: caught, low, high } = Pursuit::Chase.kills(tuning, None, seeds, 0)?;
        let chase = Chase { caught, low, high };
        let Estimate { mean: killed, low, high } = Pursuit::Ambush.kills(tuning, None, seeds, 0)?;
        Ok(Self { chase, ambush: Ambush { killed, low, high } })
    }
}

impl Display for Measures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (chase, ambush) = (&self.chase, &self.ambush);
        let percent = |shares: [f64; 3]| {
            let [share, low, high] = shares.map(|share| share * 100.0);
            format!("{share:.1}% ({low:.1} to {high:.1})")
        };
        writeln!(out, "chase   {} caught", percent([chase.caught, chase.low, chase.high]))?;
        write!(out, "ambush  {} killed", percent([ambush.killed, ambush.low, ambush.high]))
    }
}
