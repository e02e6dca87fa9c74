//! What each hunter can do under a tuning. Every figure comes from playing the simulation.

mod page;
mod pursuit;

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use swoop_shared::trial::{Figure, sheet};
use swoop_shared::tuning::{PartId, Tuning};

use self::pursuit::time_to_kill;
pub use self::pursuit::{Pursuit, seeds_for};
use crate::stats::Estimate;

/// Of each drill. They give an interval of 2.5 points each way.
pub const TRIALS: u32 = 1600;
const TIME_TO_KILL: &str = "time_to_kill_s";

pub struct Measures {
    pub hunters: Vec<HunterSheet>,
    /// The shares of victims who are killed.
    pub chase: Option<Estimate>,
    pub ambush: Option<Estimate>,
    tuning: Tuning,
}

pub struct HunterSheet {
    pub name: String,
    pub moves: Vec<Figure>,
    /// The seconds that it takes to kill each hunter, whose name is the key.
    pub kills: Vec<Figure>,
}

impl Measures {
    /// How far `of` moves its progress bar.
    pub fn steps(tuning: &Tuning) -> u64 {
        tuning.playable().count() as u64 + 2
    }

    /// `wanted` is asked about the path of each figure that takes long. One that it refuses has no value.
    pub fn of(
        tuning: &Tuning,
        seeds: Option<u32>,
        wanted: &(dyn Fn(&str) -> bool + Sync),
        progress: &ProgressBar,
    ) -> Result<Self> {
        let hunter = |kit: PartId| {
            let name = tuning.hunter.name(kit).to_owned();
            let kill = |victim: PartId| {
                let key = tuning.hunter.name(victim).to_owned();
                let seconds = wanted(&format!("hunters.{name}.{TIME_TO_KILL}.{key}"))
                    .then(|| time_to_kill(tuning, [kit, victim]));
                Ok(Figure {
                    label: format!("Time to kill {key}"),
                    key,
                    value: seconds.transpose()?.flatten().map(|seconds| seconds as f32),
                })
            };
            let (kills, moves) = (
                tuning.playable().map(kill).collect::<Result<_>>()?,
                sheet(tuning, kit, |key| wanted(&format!("hunters.{name}.{key}"))),
            );
            progress.inc(1);
            Ok(HunterSheet { name, moves, kills })
        };
        let drill = |pursuit: Pursuit, paths: [&str; 3]| {
            let kills = paths
                .into_iter()
                .any(wanted)
                .then(|| pursuit.kills(tuning, None, seeds.unwrap_or(seeds_for(TRIALS, tuning)), 0));
            progress.inc(1);
            kills.transpose()
        };
        let (hunters, (chase, ambush)) = rayon::join(
            || tuning.playable().collect::<Vec<PartId>>().into_par_iter().map(hunter).collect::<Result<_>>(),
            || {
                rayon::join(
                    || drill(Pursuit::Chase, ["chase.caught", "chase.low", "chase.high"]),
                    || drill(Pursuit::Ambush, ["ambush.killed", "ambush.low", "ambush.high"]),
                )
            },
        );
        Ok(Self { hunters: hunters?, chase: chase?, ambush: ambush?, tuning: tuning.clone() })
    }

    /// Every figure by its path in the JSON, such as `hunters.shiv.dash_m`.
    pub fn by_path(&self) -> BTreeMap<String, Option<f64>> {
        fn add(path: String, value: Value, all: &mut BTreeMap<String, Option<f64>>) {
            match value {
                Value::Object(inner) => {
                    inner.into_iter().for_each(|(key, value)| add(format!("{path}{key}."), value, all))
                }
                value => drop(all.insert(path.trim_end_matches('.').to_owned(), value.as_f64())),
            }
        }
        let mut all = BTreeMap::new();
        add(String::new(), self.json(), &mut all);
        all
    }

    fn json(&self) -> Value {
        let number = |figure: &Figure| match figure.value {
            Some(tick) if figure.key.ends_with("_tick") => json!(tick as u16),
            value => json!(value.map(|value| (f64::from(value) * 1e4).round() / 1e4)),
        };
        let object =
            |figures: &[Figure]| Value::from_iter(figures.iter().map(|figure| (figure.key.clone(), number(figure))));
        let hunters = self.hunters.iter().map(|hunter| {
            let mut figures = object(&hunter.moves);
            figures[TIME_TO_KILL] = object(&hunter.kills);
            (hunter.name.clone(), figures)
        });
        let drill = |key: &str, share: Option<Estimate>| json!({ key: share.map(|share| share.mean), "low": share.map(|share| share.low), "high": share.map(|share| share.high) });
        json!({ "hunters": Value::from_iter(hunters), "chase": drill("caught", self.chase), "ambush": drill("killed", self.ambush) })
    }

    /// Each is a label, and that figure of each hunter. A gap or a ledge has its timing window beside it.
    fn rows(&self) -> Vec<Vec<String>> {
        let cells = |hunter: &HunterSheet| {
            let (plain, feats) = Figure::split(&hunter.moves);
            let feats = feats.iter().map(|[size, window]| {
                (
                    size.label.clone(),
                    window.value.map_or(size.text(), |_| format!("{} · {}", size.text(), window.text())),
                )
            });
            let kills = hunter.kills.iter().map(|kill| {
                (kill.label.clone(), kill.value.map_or("never".to_owned(), |seconds| format!("{seconds:.1} s")))
            });
            plain.iter().map(|figure| (figure.label.clone(), figure.text())).chain(feats).chain(kills).collect()
        };
        let columns: Vec<Vec<(String, String)>> = self.hunters.iter().map(cells).collect();
        let row = |row: usize| {
            [columns[0][row].0.clone()].into_iter().chain(columns.iter().map(|column| column[row].1.clone())).collect()
        };
        (0..columns[0].len()).map(row).collect()
    }
}

impl Serialize for Measures {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl Display for Measures {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names = [String::new()].into_iter().chain(self.hunters.iter().map(|hunter| hunter.name.clone())).collect();
        for row in [names].into_iter().chain(self.rows()) {
            write!(out, "{:<34}", row[0].escape_debug().to_string())?;
            row[1..].iter().try_for_each(|cell| write!(out, "{:>19}", cell.escape_debug().to_string()))?;
            writeln!(out)?;
        }
        write!(out, "\n{}", self.findings().join("\n"))
    }
}
