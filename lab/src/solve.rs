//! Finds the values of tuning keys that give wanted figures: a coarse grid, and then Nelder and Mead's simplex.

use std::str::FromStr;

use anyhow::{Result, ensure};
use argmin::core::{CostFunction, Executor};
use argmin::solver::neldermead::NelderMead;
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use swoop_shared::file::{FileError, suggestion};
use swoop_shared::tuning::Tuning;
use toml::{Table, Value};

use crate::measure::Measures;
use crate::overlay;

const MAX_KEYS: usize = 6;
/// The grid's points along each key, for one key, for two, and for more.
const GRID: [usize; 3] = [9, 5, 3];
/// The simplex's steps for each key.
const STEPS: u64 = 40;
/// A goal is met within this share of its value, or of 1 if it is smaller. The search aims ten times closer.
const TOLERANCE: f64 = 0.005;
/// The cost of values that make no tuning, or none that has the figure.
const HOPELESS: f64 = 1e12;

/// `KEY=LOW..HIGH`.
#[derive(Debug, Clone)]
pub struct Vary {
    key: String,
    ends: [f64; 2],
}

/// `FIGURE=VALUE`.
#[derive(Debug, Clone)]
pub struct Goal {
    pub figure: String,
    pub value: f64,
}

pub struct Problem<'a> {
    pub base: &'a Tuning,
    pub keys: &'a [Vary],
    pub goals: &'a [Goal],
    pub progress: &'a ProgressBar,
}

pub struct Solution {
    pub overlay: Table,
    /// What each goal's figure comes to.
    pub figures: Vec<Option<f64>>,
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl FromStr for Vary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (key, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..")?;
            Some(Self { key: key.trim().to_ascii_lowercase(), ends: [number(low)?, number(high)?] })
                .filter(|vary| vary.ends[0] < vary.ends[1])
        };
        read().ok_or("expected KEY=LOW..HIGH, with the lower number first")
    }
}

impl FromStr for Goal {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let goal = text.split_once('=').and_then(|(figure, value)| {
            Some(Self { figure: figure.trim().to_ascii_lowercase(), value: number(value)? })
        });
        goal.ok_or("expected FIGURE=NUMBER, such as hunters.shiv.jump_m=2")
    }
}

impl Goal {
    pub fn is_met_by(&self, figure: Option<f64>) -> bool {
        self.miss(figure).abs() <= TOLERANCE
    }

    fn miss(&self, figure: Option<f64>) -> f64 {
        figure.map_or(HOPELESS.sqrt(), |figure| (figure - self.value) / self.value.abs().max(1.0))
    }
}

impl Problem<'_> {
    pub fn solve(&self) -> Result<Solution> {
        self.check()?;
        let (keys, points) = (self.keys.len(), GRID[self.keys.len().min(GRID.len()) - 1]);
        let stride = 1.0 / (points - 1) as f64;
        let grid =
            (0..keys).map(|_| (0..points).map(|point| point as f64 * stride)).multi_cartesian_product().collect_vec();
        self.progress.set_length(grid.len() as u64 + 2 * STEPS * keys as u64);
        let costs = grid.par_iter().map(|point| self.cost(point)).collect::<Result<Vec<f64>>>()?;
        let start = &grid[costs.iter().position_min_by(|a, b| a.total_cmp(b)).unwrap_or(0)];
        let mut simplex = vec![start.clone(); keys + 1];
        (0..keys).for_each(|key| simplex[key][key] += if start[key] < 0.5 { stride } else { -stride } / 2.0);
        let search = Executor::new(self, NelderMead::new(simplex).with_sd_tolerance(1e-12)?);
        let found = search
            .configure(|state| state.max_iters(STEPS * keys as u64).target_cost((TOLERANCE / 10.0).powi(2)))
            .run()?;
        let (overlay, tuning) = self.tuning_at(found.state.best_param.as_ref().unwrap_or(start))?;
        Ok(Solution { figures: self.figures(&tuning)?, overlay })
    }

    /// Refuses what is misspelt, and a range that leaves its key's.
    fn check(&self) -> Result<()> {
        ensure!(self.keys.len() <= MAX_KEYS, FileError(format!("at most {MAX_KEYS} keys can be varied at once")));
        ensure!(self.keys.iter().map(|vary| &vary.key).all_unique(), FileError("a key is varied twice".to_owned()));
        for (vary, end) in self.keys.iter().cartesian_product(0..2) {
            let apply = if end == 0 { overlay::apply } else { overlay::apply_quietly };
            apply(self.base, &overlay::table([(vary.key.as_str(), vary.ends[end].into())]), "--vary")?;
        }
        let known = Measures::of(self.base, None, &|_| false, &ProgressBar::hidden())?.by_path();
        for Goal { figure, .. } in self.goals {
            let hint = suggestion(figure, known.keys().map(String::as_str));
            ensure!(
                known.contains_key(figure),
                FileError(format!("`{figure}` is no path into `swoop-lab measure --json`{hint}"))
            );
        }
        Ok(())
    }

    /// A point gives each key's place in its range, from 0 to 1. Values have five digits, or none after the point if a key takes only those.
    fn tuning_at(&self, point: &[f64]) -> Result<(Table, Tuning), FileError> {
        let setting = |(vary, place): (&'_ Vary, &f64)| {
            let value = vary.ends[0] + (vary.ends[1] - vary.ends[0]) * place.clamp(0.0, 1.0);
            let value = format!("{value:.4e}").parse().unwrap_or(value).clamp(vary.ends[0], vary.ends[1]);
            let is_taken =
                overlay::apply_quietly(self.base, &overlay::table([(vary.key.as_str(), value.into())]), "--vary")
                    .is_ok();
            Value::from(if is_taken { value } else { value.round() })
        };
        let values = self.keys.iter().zip(point).map(setting);
        let overlay = overlay::table(self.keys.iter().map(|vary| vary.key.as_str()).zip(values));
        overlay::apply_quietly(self.base, &overlay, "--vary").map(|tuning| (overlay, tuning))
    }

    fn figures(&self, tuning: &Tuning) -> Result<Vec<Option<f64>>> {
        let is_goal = |path: &str| self.goals.iter().any(|goal| goal.figure == path);
        let all = Measures::of(tuning, None, &is_goal, &ProgressBar::hidden())?.by_path();
        Ok(self.goals.iter().map(|goal| all.get(&goal.figure).copied().flatten()).collect())
    }
}

impl CostFunction for &Problem<'_> {
    type Param = Vec<f64>;
    type Output = f64;

    fn cost(&self, point: &Vec<f64>) -> Result<f64> {
        self.progress.inc(1);
        let Ok((_, tuning)) = self.tuning_at(point) else { return Ok(HOPELESS) };
        let misses = self.goals.iter().zip(self.figures(&tuning)?).map(|(goal, figure)| goal.miss(figure));
        // Past the end of a range the figures stay level, which would leave the simplex nothing to follow.
        let outside = point.iter().map(|place| place - place.clamp(0.0, 1.0));
        Ok(misses.chain(outside).map(|miss| miss * miss).sum())
    }
}
