//! The hunters' sheets as a page.

use anyhow::Result;
use maud::html;

use super::{HunterSheet, Measures};
use crate::page::{dashes, findings, page, table};

impl Measures {
    pub fn html(&self) -> Result<String> {
        let names = self.hunters.iter().map(|hunter| hunter.name.as_str());
        Ok(page(
            "What each hunter can do",
            &html! {
                (findings(&self.findings()))
                (table([""].into_iter().chain(names), self.rows()))
                p.note { "A gap lies between two floors of one height. Each gap and ledge is met at full speed with the best timing, and a mantle may end it. "
                    "Beside it is the time within which the hardest press must come, for one that is 5% smaller." }
                p.note { "A time to kill runs from the first hit, by a bot that never misses, on a victim who stands still." }
                (dashes(&self.tuning)?)
            },
        ))
    }

    pub(super) fn findings(&self) -> Vec<String> {
        let extremes = |kind: &str, verb: &str| {
            let best = |hunter: &HunterSheet| {
                let sizes =
                    hunter.moves.iter().filter(|figure| figure.key.starts_with(kind) && figure.key.ends_with("_m"));
                (sizes.filter_map(|figure| figure.value).fold(0.0, f32::max), hunter.name.escape_debug().to_string())
            };
            let mut bests: Vec<(f32, String)> = self.hunters.iter().map(best).collect();
            bests.sort_by(|a, b| a.0.total_cmp(&b.0));
            let ((least, worst), (most, name)) = (&bests[0], &bests[bests.len() - 1]);
            let every = format!("Every hunter can {verb} of {least:.1} m");
            if most - least < 0.1 {
                format!("{every}.")
            } else {
                format!("{every}, which is the limit of {worst}. The best, {name}, manages {most:.1} m.")
            }
        };
        let chase = self.chase.map(|share| format!("Of runners at half health, {} are caught.", share.as_percent()));
        let ambush = self
            .ambush
            .map(|share| format!("Of those who are ambushed at full health, {} are killed.", share.as_percent()));
        [extremes("gap", "cross a gap"), extremes("ledge", "climb a ledge")]
            .into_iter()
            .chain(chase)
            .chain(ambush)
            .collect()
    }
}
