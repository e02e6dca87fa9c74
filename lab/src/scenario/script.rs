//! A player's scripted input.

use bevy::prelude::Resource;
use serde::Deserialize;
use swoop_bots::Senses;
use swoop_shared::arena::layout::Coords;
use swoop_shared::file::{Flaw, each, find_name, require};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::Vec2;
use swoop_shared::time::Tick;

use super::ticks::{MAX_TICKS, require_tick};
use crate::driver::Driver;

/// Where the columns of an input that `client` gives begin.
const CLIENT_COLUMNS: usize = 5;

/// One entry of `input`. Each key lasts until a later entry changes it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InputChange {
    tick: f32,
    #[serde(rename = "move")]
    movement: Option<Coords<2>>,
    aim: Option<Coords<2>>,
    hold: Option<Vec<String>>,
    /// What a client adds: the way that a swing turns, and the two ages of its lag. `extract` writes it.
    client: Option<[i32; 3]>,
}

/// The input from each tick on, in order of tick.
#[derive(Debug, Clone, Default)]
pub struct Script(Vec<(Tick, Input)>);

impl Script {
    pub(super) fn new(changes: &[InputChange], ticks: Tick) -> Result<Self, Flaw> {
        let (mut last, mut buttons, mut movement, mut aim) = (0, Buttons::empty(), Vec2::ZERO, Vec2::ZERO);
        let mut client = [0; 3];
        let inputs = each("input", changes, MAX_TICKS as usize, |change| {
            let tick = require_tick(change.tick, "tick", ticks - 1)?;
            require(
                tick >= last,
                "tick",
                format!("is {tick}, after an entry for tick {last}; put the entries in order"),
            )?;
            last = tick;
            movement = change.movement.map_or(movement, Coords::<2>::get);
            aim = change.aim.map_or(aim, Coords::<2>::get);
            if let Some(names) = &change.hold {
                buttons = each("hold", names, 64, |name| button(name))?.into_iter().collect();
            }
            client = change.client.unwrap_or(client);
            let mut columns = Input::new(buttons, movement, aim).columns();
            columns[CLIENT_COLUMNS..].copy_from_slice(&client);
            Ok((tick, Input::from_columns(columns)))
        });
        inputs.map(Self)
    }

    pub fn at(&self, tick: Tick) -> Input {
        let begun = self.0.partition_point(|(from, _)| *from <= tick);
        self.0[..begun].last().map_or_else(Input::default, |(_, input)| *input)
    }
}

/// The entry of `input` that turns one input into another, if they differ.
pub(super) fn describe_change(tick: Tick, before: Input, after: Input) -> Option<String> {
    let keys = |input: Input| {
        let hold: Vec<String> = input.buttons.named().map(|(name, _)| name).collect();
        let client = &input.columns()[CLIENT_COLUMNS..];
        [
            format!("move = {:.3}", input.stated_movement()),
            format!("aim = {:.3}", input.aim()),
            format!("hold = {hold:?}"),
            format!("client = {client:?}"),
        ]
    };
    let changed: Vec<String> =
        keys(after).into_iter().zip(keys(before)).filter(|(new, old)| new != old).map(|(new, _)| new).collect();
    (!changed.is_empty()).then(|| format!("  {{ tick = {tick}, {} }},\n", changed.join(", ")))
}

fn button(name: &str) -> Result<Buttons, Flaw> {
    let buttons: Vec<(String, Buttons)> = Buttons::all().named().collect();
    let found = find_name(name, buttons.iter().map(|(name, _)| name.as_str())).map_err(Flaw::new)?;
    Ok(buttons[found].1)
}

/// Plays a script from the server's tick `start`.
#[derive(Resource, Default)]
pub struct ScriptDriver {
    pub script: Script,
    pub start: Tick,
    /// Whether the script has its swings' directions already, as one from a replay does.
    pub exact: bool,
}

impl Driver for ScriptDriver {
    fn decide(&mut self, senses: &Senses) -> Input {
        senses.now.checked_sub(self.start).map_or_else(Input::default, |tick| self.script.at(tick))
    }

    fn input(&mut self, senses: &Senses) -> Input {
        if self.exact { self.decide(senses) } else { senses.with_soft_target(self.decide(senses)) }
    }
}
