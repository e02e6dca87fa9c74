//! A grid of tunings and links. Every cell plays the same seeds.

mod findings;
mod page;

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use swoop_net::link::LinkSpec;
use swoop_server::Config;
use swoop_shared::file::FileError;
use swoop_shared::rules::Rules;
use toml::Value;

use crate::metrics::{Measure, Sample};
use crate::overlay;
use crate::stats::Estimate;

const MAX_CELLS: usize = 2_000;
/// The name of the axis of links.
const LINK: &str = "link";
/// Without that axis, corrections are counted on this link.
const USUAL_LINK: &str = "regional";

/// A key and its values, written `KEY=A,B,C`.
#[derive(Debug, Clone)]
pub struct Axis {
    pub key: String,
    pub values: Vec<Value>,
}

pub struct SweepPlan {
    axes: Vec<Axis>,
    /// For each cell, the place of its value on each axis. The last axis changes fastest.
    places: Vec<Vec<usize>>,
    configs: Vec<Config>,
    links: Vec<LinkSpec>,
    players: usize,
    seeds: u64,
}

#[derive(Serialize)]
pub struct Sweep {
    pub seeds: u64,
    pub findings: Vec<String>,
    pub cells: Vec<Cell>,
    pub violations: Vec<String>,
    #[serde(skip)]
    axes: Vec<Axis>,
    /// Each metric's name and unit.
    #[serde(skip)]
    metrics: Vec<(String, &'static str)>,
}

#[derive(Serialize)]
pub struct Cell {
    pub set: BTreeMap<String, Value>,
    pub metrics: BTreeMap<String, Estimate>,
    #[serde(skip)]
    places: Vec<usize>,
    /// For each metric, its value on each seed.
    #[serde(skip)]
    values: Vec<Vec<f64>>,
}

impl FromStr for Axis {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, list) =
            text.split_once('=').filter(|(_, list)| !list.trim().is_empty()).ok_or("expected KEY=A,B,C")?;
        // A name needs no quotes, and a fraction no zero before its point.
        let bare = |word: &str| word.parse::<f64>().map_or_else(|_| word.into(), Value::from);
        let values = match format!("[{list}]").parse() {
            Ok(Value::Array(values)) => values,
            _ => list.split(',').map(str::trim).map(|word| word.parse().unwrap_or_else(|_| bare(word))).collect(),
        };
        Ok(Self { key: key.trim().to_ascii_lowercase(), values })
    }
}

impl Axis {
    fn text(&self, place: usize) -> String {
        self.values[place].as_str().map_or_else(|| self.values[place].to_string(), str::to_owned)
    }
}

impl SweepPlan {
    /// Refuses a grid with any cell that is not a valid tuning.
    pub fn new(base: &Config, mut axes: Vec<Axis>, links: Vec<LinkSpec>, players: usize, seeds: u64) -> Result<Self> {
        let keys = axes.len();
        axes.extend((!links.is_empty()).then(|| Axis {
            key: LINK.to_owned(),
            values: links.iter().map(|link| link.to_string().into()).collect(),
        }));
        let cells = axes.iter().fold(1_usize, |cells, axis| cells.saturating_mul(axis.values.len()));
        ensure!(cells <= MAX_CELLS, FileError(format!("the grid has {cells} cells; the limit is {MAX_CELLS}")));
        if let Some(key) = axes.iter().map(|axis| &axis.key).duplicates().next() {
            return Err(FileError(format!("`{key}` is set twice; give its values in one list")).into());
        }
        let places: Vec<Vec<usize>> = axes.iter().map(|axis| 0..axis.values.len()).multi_cartesian_product().collect();
        let config = |(cell, places): (usize, &Vec<usize>)| {
            let settings =
                axes[..keys].iter().zip(places).map(|(axis, place)| (axis.key.as_str(), axis.values[*place].clone()));
            let apply = if cell == 0 { overlay::apply } else { overlay::apply_quietly };
            let tuning = apply(&base.rules.tuning, &overlay::table(settings), "--set")?;
            tuning.find_skill(&base.skill)?;
            Ok(Config { rules: Arc::new(Rules { tuning, arena: base.rules.arena.clone() }.checked()?), ..base.clone() })
        };
        let configs = places.par_iter().enumerate().map(config).collect::<Result<_, FileError>>()?;
        Ok(Self { axes, places, configs, links, players, seeds })
    }

    /// How many matches `run` plays.
    pub fn matches(&self) -> u64 {
        self.configs.len() as u64 * self.seeds * if self.links.is_empty() { 2 } else { 1 }
    }

    /// About how long `run` takes, going by one seed of the first cell for each core.
    pub fn duration(&self) -> Result<Duration> {
        let (began, cores) = (Instant::now(), rayon::current_num_threads() as u64);
        self.play(0, cores, &ProgressBar::hidden())?;
        Ok(began.elapsed().mul_f64(self.configs.len() as f64 * self.seeds as f64 / cores as f64))
    }

    pub fn run(self, progress: &ProgressBar) -> Result<Sweep> {
        let measures = Measure::all(&self.configs);
        let cell = |(index, places): (usize, &Vec<usize>)| {
            let samples = self.play(index, self.seeds, progress)?;
            let values: Vec<Vec<f64>> = measures.iter().map(|measure| measure.values(&samples)).collect();
            let cell = Cell {
                set: self
                    .axes
                    .iter()
                    .zip(places)
                    .map(|(axis, place)| (axis.key.clone(), axis.values[*place].clone()))
                    .collect(),
                metrics: measures
                    .iter()
                    .zip(&values)
                    .map(|(measure, values)| (measure.name.clone(), Estimate::of(values)))
                    .collect(),
                places: places.clone(),
                values,
            };
            Ok((cell, Sample::violations(&samples, &label(&self.axes, places))))
        };
        let (cells, violations): (Vec<Cell>, Vec<Vec<String>>) =
            self.places.par_iter().enumerate().map(cell).collect::<Result<_>>()?;
        let metrics = measures.into_iter().map(|measure| (measure.name, measure.unit)).collect();
        let sweep = Sweep {
            seeds: self.seeds,
            findings: Vec::new(),
            cells,
            violations: violations.concat(),
            axes: self.axes,
            metrics,
        };
        Ok(Sweep { findings: sweep.find(), ..sweep })
    }

    fn play(&self, cell: usize, seeds: u64, progress: &ProgressBar) -> Result<Vec<Sample>> {
        let link = self.places[cell].last().and_then(|place| self.links.get(*place)).cloned();
        let network = link.unwrap_or_else(|| USUAL_LINK.parse().expect("it is a profile")).into();
        Sample::play(self.configs[cell].clone(), self.players, &network, !self.links.is_empty(), seeds, progress)
    }
}

fn label(axes: &[Axis], places: &[usize]) -> String {
    axes.iter().zip(places).map(|(axis, place)| format!("{} = {}", axis.key, axis.text(*place))).join(", ")
}

impl Sweep {
    pub const FIRST_HEADING: &str = "cell";

    /// The headings, and a row for each cell and metric.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let keys = self.axes.iter().map(|axis| axis.key.as_str());
        let mut rows = vec![
            [Self::FIRST_HEADING]
                .into_iter()
                .chain(keys)
                .chain(["metric", "mean", "low", "high"])
                .map(str::to_owned)
                .collect(),
        ];
        for ((number, cell), (name, _)) in self.cells.iter().enumerate().cartesian_product(&self.metrics) {
            let (values, Estimate { mean, low, high }) =
                (self.axes.iter().zip(&cell.places).map(|(axis, place)| axis.text(*place)), cell.metrics[name]);
            rows.push(
                [number.to_string()]
                    .into_iter()
                    .chain(values)
                    .chain([name.clone()])
                    .chain([mean, low, high].map(|number| number.to_string()))
                    .collect(),
            );
        }
        rows
    }
}

impl Display for Sweep {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for cell in &self.cells {
            writeln!(out, "{}", label(&self.axes, &cell.places).escape_debug())?;
            self.metrics
                .iter()
                .try_for_each(|(name, _)| writeln!(out, "  {name:<20} {:>18}", cell.metrics[name].to_string()))?;
        }
        write!(out, "\n{}", self.findings.join("\n"))
    }
}
