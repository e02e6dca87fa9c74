//! Carries out an admin's orders.

use bevy::prelude::*;
use swoop_net::join::Order;
use swoop_shared::arena::Arena;
use swoop_shared::event::PlayerId;
use swoop_shared::file::{FileError, Source};
use swoop_shared::game::{Command, Entry, Phase, Player};
use swoop_shared::rules::Rules;

use crate::client::Seat;
use crate::play::Game;
use crate::{admission, names};

/// Returns what to tell the admin.
pub fn obey(order: Order, world: &mut World) -> Result<String, FileError> {
    let mut seats = world.query::<(Entity, &Seat)>();
    let clients: Vec<(Entity, String)> = seats.iter(world).map(|(link, seat)| (link, seat.name.clone())).collect();
    let mut game = world.resource_mut::<Game>();
    let current = Rules::clone(&game.config.rules);
    let announced = |from: u32| format!("the new rules apply from tick {from}");
    match order {
        Order::Players => Ok(clients.iter().map(|(_, name)| name.as_str()).collect::<Vec<&str>>().join("\n")),
        Order::Kick(name) => {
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
        Order::Arena(text) => {
            let arena = Arena::read_for_match(&Source::new("the arena", text))?;
            game.change_rules(Rules { arena, ..current }, true).map(announced)
        }
        Order::Tune(text) => {
            let source = Source::new("the tuning", text);
            let (tuning, mut reply) = current.tuning.overlaid_by_table(&source, &[], source.table()?)?;
            reply.push(announced(game.change_rules(Rules { tuning, ..current }, false)?));
            Ok(reply.join("\n"))
        }
        Order::Mode(mode) => {
            game.new_match(mode);
            Ok(format!("the next match is {mode}"))
        }
        Order::Place { player, hunter, at } => place(&mut game, player, &hunter, at).map(|()| "placed".to_owned()),
    }
}

fn place(game: &mut Game, id: PlayerId, hunter: &str, at: Option<Vec3>) -> Result<(), FileError> {
    let kit = game.config.rules.tuning.find_playable(hunter).map_err(FileError)?;
    let player: &Player = game.game.player(id).ok_or_else(|| FileError("that player has left".to_owned()))?;
    if game.game.is_round_closed() {
        return Err(FileError("that would be a second life in this round; wait for the next".to_owned()));
    }
    let here = player.is_standing().then_some(player.hunter.pos);
    let (home, notice) = (at.filter(|at| at.is_finite()).or(here), player.lead() + 2);
    if matches!(game.game.standing().phase, Phase::Over(_)) {
        game.game.choose_hunter(id, kit);
        return Ok(());
    }
    game.game.recast(id, Entry { kit, home, ..Entry::default() }, Vec3::ZERO, notice);
    // A station stays the place to respawn at. A change of hunter on the spot does not.
    if at.is_none() {
        game.game.command(Command::ForgetHome(id));
    }
    Ok(())
}
