//! A scenario's expectations: an event's count, a field's bounds or a mode, over some ticks.

use std::ops::RangeInclusive;

use serde::Deserialize;
use strum::VariantNames;
use swoop_shared::event::Event;
use swoop_shared::file::{Flaw, find_name, require};
use swoop_shared::hunter::Stance;
use swoop_shared::time::Tick;

use super::ticks::require_tick;
use super::trace::{FIELDS, Line};

/// An `[[expect]]` table as it is written.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Expect {
    #[serde(default)]
    player: f32,
    ticks: Option<Vec<f32>>,
    event: Option<String>,
    field: Option<String>,
    #[serde(default, deserialize_with = "swoop_shared::file::any_case")]
    mode: Option<Stance>,
    #[serde(default)]
    of: Of,
    min: Option<f32>,
    max: Option<f32>,
}

/// Which of a field's values must lie within the bounds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Of {
    #[default]
    Each,
    Highest,
    Lowest,
}

#[derive(Debug, Clone)]
pub struct Expectation {
    player: usize,
    ticks: RangeInclusive<Tick>,
    subject: Subject,
    bounds: RangeInclusive<f32>,
}

#[derive(Debug, Clone)]
enum Subject {
    Event(&'static str),
    Field(&'static str, fn(&Line) -> f32, Of),
    Mode(Stance),
}

impl Expect {
    pub(super) fn check(&self, ticks: Tick, players: usize) -> Result<Expectation, Flaw> {
        let known = self.player.fract() == 0.0 && (0.0..players as f32).contains(&self.player);
        require(known, "player", format!("is {}, but the scenario has {players}, numbered from 0", self.player))?;
        let range = match self.ticks.as_deref() {
            None => 0..=ticks - 1,
            Some(&[from, to]) if from <= to => {
                require_tick(from, "ticks", ticks - 1)?..=require_tick(to, "ticks", ticks)?
            }
            Some(_) => return Err(Flaw::at(["ticks"], "must be [first, last], in that order")),
        };
        let bounded = self.min.is_some() || self.max.is_some();
        let subject = match (&self.event, &self.field, self.mode) {
            (Some(event), None, None) => Subject::Event(Event::VARIANTS[find("event", event, Event::VARIANTS)?]),
            (None, Some(field), None) => {
                require(bounded, "field", "needs a `min`, a `max` or both")?;
                let (name, read) = FIELDS[find("field", field, &FIELDS.map(|(name, _)| name))?];
                Subject::Field(name, read, self.of)
            }
            (None, None, Some(mode)) => {
                require(!bounded, "mode", "takes no `min` or `max`").map(|()| Subject::Mode(mode))?
            }
            _ => return Err(Flaw::new("needs exactly one of `event`, `field` and `mode`")),
        };
        require(self.of == Of::Each || self.field.is_some(), "of", "goes with `field`")?;
        // An event with no bounds must happen at least once.
        let bounds =
            self.min.unwrap_or(if bounded { f32::NEG_INFINITY } else { 1.0 })..=self.max.unwrap_or(f32::INFINITY);
        require(!bounds.is_empty(), "max", "must be a number no less than `min`")?;
        Ok(Expectation { player: self.player as usize, ticks: range, subject, bounds })
    }
}

fn find(key: &str, name: &str, names: &[&str]) -> Result<usize, Flaw> {
    find_name(name, names.iter().copied()).map_err(|message| Flaw::at([key], message))
}

impl Expectation {
    /// Says what the trace shows instead, if it does not meet this.
    pub fn failure(&self, trace: &[Line]) -> Option<String> {
        let mut lines = trace.iter().filter(|line| line.player == self.player && self.ticks.contains(&line.tick));
        let found = match self.subject {
            Subject::Event(event) => {
                let count = lines.flat_map(|line| &line.events).filter(|name| **name == event).count();
                (!self.bounds.contains(&(count as f32)))
                    .then(|| format!("`{event}` happened {count} times; expected {}", self.wanted()))
            }
            Subject::Field(name, read, of) => {
                let by_value = |a: &&Line, b: &&Line| read(a).total_cmp(&read(b));
                let line = match of {
                    Of::Each => lines.find(|line| !self.bounds.contains(&read(line))),
                    Of::Highest => lines.max_by(by_value),
                    Of::Lowest => lines.min_by(by_value),
                };
                let line = line.filter(|line| !self.bounds.contains(&read(line)));
                line.map(|line| format!("`{name}` is {} on tick {}; expected {}", read(line), line.tick, self.wanted()))
            }
            Subject::Mode(mode) => lines.find(|line| line.mode != mode).map(|line| {
                format!(
                    "the mode is `{}` on tick {}; expected `{}`",
                    <&str>::from(line.mode),
                    line.tick,
                    <&str>::from(mode)
                )
            }),
        };
        found.map(|found| {
            format!("player {}, ticks {} to {}: {found}", self.player, self.ticks.start(), self.ticks.end())
        })
    }

    fn wanted(&self) -> String {
        match (*self.bounds.start(), *self.bounds.end()) {
            (min, max) if min == max => min.to_string(),
            (min, f32::INFINITY) => format!("at least {min}"),
            (f32::NEG_INFINITY, max) => format!("at most {max}"),
            (min, max) => format!("{min} to {max}"),
        }
    }
}
