//! Plays each hunter's inputs: none, one or several in a tick, and never one for a later tick than the match's.

use super::cause::Cause;
use super::player::Player;
use super::timeline::LateStep;
use super::world::World;
use crate::event::{Event, PlayerId};
use crate::input::Input;
use crate::time::Tick;

pub(super) fn play_all(world: &mut World) {
    for id in world.ids(|_| true) {
        let Some(player) = world.players.get_mut(&id) else { continue };
        player.vitals.tick(&world.rules.tuning);
        player.timeline.late_steps.clear();
        let (held, due) = (player.input, usize::from(player.behind()) + 1);
        let least = due.saturating_sub(player.longest_wait().into());
        player.timeline.behind += 1;
        match player.timeline.batch.take().filter(|batch| (least..=due).contains(&batch.len())) {
            Some(batch) => play(world, id, batch.into_iter()),
            None => play(world, id, std::iter::repeat_n(held, due)),
        }
    }
}

/// Makes the guess that was published true, so that no late input can undo what it has gained.
pub(super) fn stop_waiting(world: &mut World, id: PlayerId) {
    let Some(player) = world.players.get_mut(&id).filter(|player| player.behind() > 0) else { return };
    player.interventions.add(Cause::LateInput);
    let (last, behind) = (player.input, player.behind());
    play(world, id, (1..=behind).map(|age| last.repeated(age.into())));
}

fn play(world: &mut World, id: PlayerId, inputs: impl Iterator<Item = Input>) {
    let World { rules, tick: now, players, shots, queue, .. } = world;
    let Some(player) = players.get_mut(&id) else { return };
    let guess = |player: &Player| player.timeline.guess(player.hunter, player.input, *now, rules);
    let before = (player.behind() > 1).then(|| guess(player));

    for input in inputs {
        player.timeline.behind -= 1;
        let tick = *now - Tick::from(player.behind());
        player.input = input;
        player.interventions.before_step();
        let events = player.hunter.play(tick, input, &player.scheduled, player.timeline.rules_at(tick, rules));
        player.scheduled.retain(|scheduled| scheduled.tick > player.hunter.effects_begun);
        player.timeline.cross_rules(&mut player.hunter, tick, rules);
        player.timeline.outdated.retain(|(last, _)| *last > tick);
        for event in &events {
            if let Event::Strike(strike) = event {
                shots.fire(player, *strike, *now, &rules.tuning);
            }
            queue.push_back((id, *event));
        }
        if tick < *now {
            player.timeline.late_steps.push(LateStep { tick, hunter: player.hunter, events });
        }
    }

    // An input that is on time is no news against a guess, but an earlier error may still be easing out.
    let expected = before.or_else(|| player.timeline.published.is_some().then(|| guess(player)));
    player.note_lead(*now);
    player.publish(expected, *now, rules);
    player.timeline.ease();
}
