//! What plays a hunter in the lab: a bot, a script or a reflex, either in a client or straight on the simulation.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use lightyear::prelude::LocalTimeline;
use swoop_bots::{Bot, Seen, SeenArea, Senses};
use swoop_net::client::{ClientState, NextInput, ReadInput};
use swoop_net::headless::Headless;
use swoop_shared::event::PlayerId;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::direction;

/// Decides the input of each tick.
pub trait Driver: Resource<Mutability = Mutable> + Sized {
    fn decide(&mut self, senses: &Senses) -> Input;

    /// The decision with the way that a swing turns filled in, where there is no client to do that.
    fn input(&mut self, senses: &Senses) -> Input {
        senses.with_soft_target(self.decide(senses))
    }

    /// Has it play this client, which then holds it as a resource.
    fn attach(self, client: &mut Headless) {
        client.app_mut().insert_resource(self).add_systems(FixedUpdate, drive::<Self>.in_set(ReadInput));
    }
}

fn drive<D: Driver>(
    timeline: Res<LocalTimeline>,
    client: ClientState,
    mut driver: ResMut<D>,
    mut next: ResMut<NextInput>,
) {
    let ClientState { session, view, prediction, .. } = &client;
    let Some((me, hunter)) = session.profile().zip(prediction.hunter()) else { return };
    let now = timeline.tick().0;
    let others = view.poses_at(now.into(), &session.rules.arena).into_iter().filter(|pose| pose.id != me.id);
    let others: Vec<Seen> =
        others.filter_map(|pose| Some(Seen::by(me, session.scoreboard.roster.get(&pose.id)?, pose))).collect();
    let is_enemy = |id: PlayerId| session.scoreboard.roster.get(&id).is_some_and(|owner| me.is_enemy(owner));
    let areas = session.scoreboard.areas.values().map(|area| SeenArea { area: *area, enemy: is_enemy(area.owner) });
    next.input = driver.decide(&Senses {
        now,
        rules: &session.rules,
        state: &session.scoreboard.state,
        hunter,
        health: view.health() as f32 / session.rules.tuning.hunter[hunter.kit].health,
        others: &others,
        areas: &areas.collect::<Vec<SeenArea>>(),
    });
}

/// A bot at a client's controls. Without one the hunter stands still.
#[derive(Resource, Default)]
pub struct BotDriver(pub Option<Bot>);

impl Driver for BotDriver {
    fn decide(&mut self, senses: &Senses) -> Input {
        self.0.as_mut().map_or_else(Input::default, |bot| bot.think(senses))
    }
}

/// A driver made from a function.
#[derive(Resource)]
pub struct Reflex(pub Box<dyn FnMut(&Senses) -> Input + Send + Sync>);

impl Reflex {
    pub fn new(decide: impl FnMut(&Senses) -> Input + Send + Sync + 'static) -> Self {
        Self(Box::new(decide))
    }

    /// Runs in a circle, so that every tick's input is a new one and any late input shows.
    pub fn runner() -> Self {
        Self::new(|senses| Input::new(Buttons::empty(), direction((senses.now % 314_159) as f32 * 0.02), Vec2::ZERO))
    }
}

impl Default for Reflex {
    fn default() -> Self {
        Self::new(|_| Input::default())
    }
}

impl Driver for Reflex {
    fn decide(&mut self, senses: &Senses) -> Input {
        (self.0)(senses)
    }
}
