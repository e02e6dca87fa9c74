//! Means, quantiles and confidence intervals.

use std::fmt::{self, Display};

use distrs::{Normal, StudentsT};
use serde::Serialize;
use swoop_shared::time::{TICK_HZ, Tick};

/// A mean, with its 95% confidence interval.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Estimate {
    pub mean: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// By Student's t. It takes two values or more.
    pub fn of(values: &[f64]) -> Self {
        Self::one_of(values, 1)
    }

    /// Widened by Bonferroni's rule, so that all of so many `intervals` hold together 95 times in 100.
    pub fn one_of(values: &[f64], intervals: usize) -> Self {
        let (centre, freedom) = (mean(values.iter().copied()), values.len() as f64 - 1.0);
        let variance = mean(values.iter().map(|value| (value - centre).powi(2)));
        let margin = StudentsT::ppf(1.0 - 0.025 / intervals as f64, freedom) * (variance / freedom).sqrt();
        Self { mean: centre, low: centre - margin, high: centre + margin }
    }

    /// A share of trials, with Wilson's interval, which holds near 0 and 1 too.
    pub fn of_share(successes: usize, trials: usize) -> Self {
        let (share, trials) = (ratio(successes as f64, trials as f64), trials.max(1) as f64);
        let z = Normal::ppf(0.975, 0.0, 1.0);
        let pull = z * z / trials;
        let (centre, margin) = (share + pull / 2.0, z * ((share * (1.0 - share) + pull / 4.0) / trials).sqrt());
        Self { mean: share, low: (centre - margin) / (1.0 + pull), high: (centre + margin) / (1.0 + pull) }
    }

    /// Of each `after` less its `before`.
    pub fn of_differences(before: &[f64], after: &[f64]) -> Self {
        Self::of(&before.iter().zip(after).map(|(before, after)| after - before).collect::<Vec<f64>>())
    }

    /// For a share: `40% (37 to 42)`.
    pub fn as_percent(&self) -> String {
        format!("{:.0}% ({:.0} to {:.0})", self.mean * 100.0, self.low * 100.0, self.high * 100.0)
    }

    pub fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

impl Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:.3} ± {:.3}", self.mean, (self.high - self.low) / 2.0)
    }
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

/// Zero when the whole is.
pub fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}

/// The least of the values that at least this share of them do not exceed. Zero when there are none.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let rank = (values.len() as f64 * share).ceil() as usize;
    values.get(rank.saturating_sub(1)).copied().unwrap_or(0.0)
}

pub fn milliseconds(ticks: Tick) -> f64 {
    f64::from(ticks) * 1000.0 / f64::from(TICK_HZ)
}
