//! Carries out admin commands.

use bevy::prelude::*;
use swoop_net::join::{AdminCommand, Refusal};
use swoop_shared::arena::Arena;
use swoop_shared::event::PlayerId;
use swoop_shared::file::{FileError, Source};
use swoop_shared::game::{Command, Entry, Phase, Player};
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;

use crate::authority::Authority;
use crate::client::ClientSlot;
use crate::{admission, names};

/// Returns what to tell the admin.
pub fn administer(command: AdminCommand, world: &mut World) -> Result<String, FileError> {
    let mut slots = world.query::<(Entity, &ClientSlot)>();
    let clients: Vec<(Entity, String)> = slots.iter(world).map(|(link, slot)| (link, slot.name.clone())).collect();
    let mut authority = world.resource_mut::<Authority>();
    let current = Rules::clone(&authority.config.rules);
    match command {
        AdminCommand::Players => Ok(clients.iter().map(|(_, name)| name.as_str()).collect::<Vec<&str>>().join("\n")),
        AdminCommand::Kick(name) => {
            let links: Vec<Entity> = clients
                .iter()
                .filter(|(_, other)| names::likeness(other) == names::likeness(&name))
                .map(|(link, _)| *link)
                .collect();
            links.iter().for_each(|link| admission::kick(*link, world));
            (!links.is_empty())
                .then(|| format!("removed {name:?}"))
                .ok_or_else(|| FileError(format!("no client is called {name:?}")))
        }
        AdminCommand::Arena(text) => change_arena(read_arena(text)?, &mut authority),
        AdminCommand::Tune(text) => {
            let source = Source::new("the tuning", text);
            let (tuning, mut reply) = current.tuning.overlaid_by_table(&source, &[], source.table()?)?;
            reply.push(announced(authority.change_rules(Rules { tuning, ..current }, false)?));
            Ok(reply.join("\n"))
        }
        AdminCommand::AddHunter(name) => {
            let rules = authority.config.rules_with_hunter(&name)?;
            authority.change_rules(rules, false).map(announced)
        }
        AdminCommand::Mode(mode) => {
            authority.new_match(mode);
            Ok(format!("the next match is {mode}"))
        }
        AdminCommand::Place { player, hunter, at } => {
            place(&mut authority, player, &hunter, at).map(|()| "placed".to_owned())
        }
    }
}

/// For a level this takes longer than a tick, so a server on the wall clock does it on another thread.
pub fn read_arena(text: String) -> Result<Arena, FileError> {
    let arena = Arena::read(&Source::new("the arena", text))?;
    arena.to_toml();
    if arena.layout.spawn.is_empty() {
        Err(FileError("a match needs at least one [[spawn]]".to_owned()))
    } else {
        Ok(arena)
    }
}

/// Starts a new match there.
pub fn change_arena(arena: Arena, authority: &mut Authority) -> Result<String, FileError> {
    authority.change_rules(Rules { arena, tuning: authority.config.rules.tuning.clone() }, true).map(announced)
}

pub fn logged(outcome: Result<String, FileError>) -> Result<String, Refusal> {
    let outcome = outcome.map_err(|error| Refusal::Invalid(error.0));
    info!(?outcome, "an admin command");
    outcome
}

pub fn announced(from: Option<Tick>) -> String {
    from.map_or("the new rules apply once the clients have them".to_owned(), |from| {
        format!("the new rules apply from tick {from}")
    })
}

fn place(authority: &mut Authority, id: PlayerId, hunter: &str, at: Option<Vec3>) -> Result<(), FileError> {
    let kit = authority.game.rules().tuning.find_playable(hunter).map_err(FileError)?;
    let player: &Player = authority.game.player(id).ok_or_else(|| FileError("that player has left".to_owned()))?;
    if authority.game.is_round_closed() {
        return Err(FileError("that would be a second life in this round; wait for the next".to_owned()));
    }
    let here = player.is_standing().then_some(player.published().pos);
    let (home, notice) = (at.filter(|at| at.is_finite()).or(here), player.lead() + 2);
    if matches!(authority.game.state().phase, Phase::Over(_)) {
        authority.game.choose_hunter(id, kit);
        return Ok(());
    }
    authority.game.recast(id, Entry { kit, home, ..Entry::default() }, Vec3::ZERO, notice);
    // A station stays the place to respawn at. A change of hunter on the spot does not.
    if at.is_none() {
        authority.game.command(Command::ForgetHome(id));
    }
    Ok(())
}
