//! Re-simulates a replay from its inputs, and compares each tick with what was recorded.

use std::fmt;
use std::sync::Arc;

use swoop_shared::file::FileError;
use swoop_shared::game::Match;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use crate::format::FORMAT;
use crate::reader::Replay;
use crate::tracks::Applied;

/// The checksums that mean the same in every format. The others cover timers, which releases store differently.
const LASTING_FIELDS: [&str; 9] = ["pos", "vel", "facing", "heading", "kit", "low", "health", "bucket", "score"];

pub struct Rerun<'a> {
    replay: &'a Replay,
    pub game: Match,
    /// The replay's next tick.
    pub tick: Tick,
    /// The rest of the current stretch.
    ahead: std::vec::IntoIter<Applied>,
}

/// Where a re-simulation first left the recording.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub tick: Tick,
    /// The fields that differ, in the order of the hunter's state.
    pub fields: Vec<String>,
    /// The names of the players who differ.
    pub players: Vec<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fields: Vec<String> = self.fields.iter().map(|field| format!("`{field}`")).collect();
        write!(
            out,
            "tick {} differs in {}",
            self.tick,
            if fields.is_empty() { "its state".to_owned() } else { fields.join(", ") }
        )?;
        if self.players.is_empty() { Ok(()) } else { write!(out, ", for {:?}", self.players) }
    }
}

impl<'a> Rerun<'a> {
    /// `rules` are the replay's own, unless the point is to see where others would differ.
    pub fn new(replay: &'a Replay, rules: Arc<Rules>) -> Result<Self, FileError> {
        let name = &replay.name;
        let saved_match = replay.header.saved_match.as_ref();
        let saved_match = saved_match.ok_or_else(|| {
            FileError(format!("{name} was saved by a client and holds no inputs; use a server's recording"))
        })?;
        let game = Match::resume(saved_match, rules)
            .map_err(|why| FileError(format!("{name}: its first state cannot be used: {why}")))?;
        Ok(Self { replay, game, tick: 0, ahead: Vec::new().into_iter() })
    }

    /// Plays the next tick. Returns what was applied and any difference, or `None` at the end.
    pub fn advance(&mut self) -> Result<Option<(Applied, Option<Difference>)>, FileError> {
        if let Some(stretch) = self.replay.stretch_at(self.tick).filter(|stretch| stretch.ticks.start == self.tick) {
            self.ahead = self.replay.applied(stretch)?.into_iter();
        }
        let Some(applied) = self.ahead.next() else { return Ok(None) };
        applied.commands.iter().for_each(|command| self.game.command(command.clone()));
        applied.inputs.iter().for_each(|(id, input)| self.game.set_input(*id, *input));
        self.game.tick();
        let difference = self.compare(&applied.checksums);
        self.tick += 1;
        Ok(Some((applied, difference)))
    }

    /// Plays to the end, or to the first difference.
    pub fn verify(mut self, mut progress: impl FnMut(Tick)) -> Result<Option<Difference>, FileError> {
        while let Some((_, difference)) = self.advance()? {
            if difference.is_some() {
                return Ok(difference);
            }
            progress(self.tick);
        }
        Ok(None)
    }

    fn compare(&self, recorded: &[u8]) -> Option<Difference> {
        let own = Applied::of(&self.game).checksums;
        if recorded.starts_with(&own) {
            return None;
        }
        let (names, current) = (&self.replay.header.fields, self.replay.format == FORMAT);
        let differs = |(name, sum): &(&String, &u8)| {
            let comparable = current || LASTING_FIELDS.contains(&name.as_str());
            comparable && Applied::fields().position(|field| field == *name).is_some_and(|index| own[index] != **sum)
        };
        let fields: Vec<String> = names.iter().zip(recorded).filter(differs).map(|(name, _)| name.clone()).collect();
        if !current {
            return (!fields.is_empty()).then_some(Difference { tick: self.tick, fields, players: Vec::new() });
        }
        let players = (names.len()..).zip(self.game.profiles()).filter(|(at, _)| own.get(*at) != recorded.get(*at));
        Some(Difference { tick: self.tick, fields, players: players.map(|(_, player)| player.name.clone()).collect() })
    }
}
