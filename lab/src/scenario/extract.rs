//! Writes a stretch of a replay as a scenario that plays it again exactly.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use swoop_replay::{Replay, Rerun};
use swoop_shared::event::PlayerId;
use swoop_shared::file::{FileError, MAX_FILE_BYTES, Source};
use swoop_shared::game::{Command, Match, Player};
use swoop_shared::input::Input;
use swoop_shared::time::Tick;

use super::file::Scenario;
use super::resume::Resume;
use super::script::describe_change;

/// A `[[player]]` table being written.
struct Cast {
    head: String,
    inputs: String,
    last: Input,
}

impl Cast {
    fn new(player: &Player, game: &Match) -> Self {
        let (hunter, name) = (&player.hunter, toml::Value::from(game.rules().tuning.hunter.name(player.hunter.kit)));
        let team = player.profile.team.map_or(String::new(), |team| format!("team = {team}\n"));
        let head = format!(
            "\n[[player]] # {:?}\nhunter = {name}\nat = {}\nvelocity = {}\n{team}",
            player.profile.name, hunter.pos, hunter.vel
        );
        Self { head, inputs: String::new(), last: Input::default() }
    }
}

/// The scenario's tick 0 is the replay's first tick of `ticks`.
pub fn extract(replay: &Replay, ticks: RangeInclusive<Tick>) -> Result<String> {
    let (from, to, length) = (*ticks.start(), *ticks.end(), replay.ticks());
    ensure!(
        from <= to && from < length && to <= length,
        FileError(format!("{} has {length} ticks, from 0; it has no stretch from {from} to {to}", replay.name))
    );
    let mut rerun = Rerun::new(replay, Arc::clone(&replay.rules))?;
    while rerun.tick < from {
        advance(&mut rerun)?;
    }

    let (rules, last) = (Arc::clone(rerun.game.rules()), to.min(length - 1) - from);
    let mut resume =
        Resume { saved_match: serde_json::from_str(&rerun.game.save())?, ids: Vec::new(), commands: Vec::new() };
    let mut cast: BTreeMap<PlayerId, Cast> =
        rerun.game.players().map(|player| (player.id(), Cast::new(player, &rerun.game))).collect();
    for tick in 0..=last {
        resume.commands.extend(advance(&mut rerun)?.into_iter().map(|command| (tick, command)));
        for player in rerun.game.players() {
            let cast = cast.entry(player.id()).or_insert_with(|| Cast::new(player, &rerun.game));
            cast.inputs.extend(describe_change(tick, std::mem::replace(&mut cast.last, player.input), player.input));
        }
    }
    ensure!(!cast.is_empty(), FileError(format!("{} has no players from tick {from} to {to}", replay.name)));
    resume.ids = cast.keys().copied().collect();

    let mut text = format!(
        "# Ticks {from} to {} of {:?}. It expects the positions and health that were recorded.\n\nticks = {}\nexpect = [\n",
        from + last,
        replay.name,
        last + 1
    );
    for (number, player) in
        resume.ids.iter().enumerate().filter_map(|(number, id)| Some((number, rerun.game.player(*id)?)))
    {
        let (pos, played) = (player.hunter.pos, last.checked_sub(player.behind().into()));
        let health = ("health", player.vitals.health, Some(last));
        for (field, value, tick) in
            [("pos.x", pos.x, played), ("pos.y", pos.y, played), ("pos.z", pos.z, played), health]
        {
            let Some(tick) = tick else { continue };
            writeln!(
                text,
                "  {{ player = {number}, ticks = [{tick}, {tick}], field = \"{field}\", min = {value}, max = {value} }},"
            )?;
        }
    }
    resume.commands.extend(overdue_inputs(&mut rerun, last)?);
    writeln!(text, "]\nresume = {}", toml::Value::from(serde_json::to_string(&resume)?))?;
    for Cast { head, inputs, .. } in cast.values() {
        writeln!(text, "{head}input = [\n{inputs}]")?;
    }
    let tables = BTreeMap::from([
        ("arena", rules.arena.to_toml().parse()?),
        ("tuning", rules.tuning.to_toml().parse::<toml::Table>()?),
    ]);
    write!(text, "\n{}", toml::to_string(&tables)?)?;
    ensure!(
        text.len() as u64 <= MAX_FILE_BYTES,
        FileError(format!(
            "that stretch would pass a scenario's limit of {} MiB; choose a shorter one",
            MAX_FILE_BYTES >> 20
        ))
    );
    let source = Source::new("the scenario", text);
    Scenario::parse(&source, Path::new(""), &rules.tuning)
        .map_err(|error| FileError(format!("no scenario can hold that stretch; choose another: {error}")))?;
    Ok(source.text().to_owned())
}

/// Plays on past the scenario's `last` tick, for the inputs up to it that the server was still waiting for.
fn overdue_inputs(rerun: &mut Rerun, last: Tick) -> Result<Vec<(Tick, Command)>> {
    let (end, mut commands) = (rerun.game.now(), Vec::new());
    while rerun.game.players().any(|player| player.played(rerun.game.now()) < end) {
        let Some((applied, _)) = rerun.advance()? else { break };
        let plays = applied.commands.into_iter().filter(|command| matches!(command, Command::Play(..)));
        commands.extend(plays.map(|command| (last + rerun.game.now() - end, command)));
    }
    Ok(commands)
}

/// Plays a tick, and returns the commands that came before it.
fn advance(rerun: &mut Rerun) -> Result<Vec<Command>> {
    match rerun.advance()?.context("the replay ends early")? {
        (_, Some(difference)) => bail!("this release does not simulate the replay as it was recorded: {difference}"),
        (applied, None) => Ok(applied.commands),
    }
}
