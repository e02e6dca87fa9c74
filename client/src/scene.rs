//! What there is to show on this frame. Everything that draws reads this, and knows nothing of the network.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use swoop_net::client::TimedEvent;
use swoop_shared::combat::Area;
use swoop_shared::event::PlayerId;
use swoop_shared::game::{MatchState, Profile};
use swoop_shared::hunter::Hunter;
use swoop_shared::pose::Pose;
use swoop_shared::rules::{Moment, Rules};
use swoop_shared::time::Tick;
use swoop_shared::tuning::{Attack, Kit, PartId};

#[derive(Resource)]
pub struct Scene {
    pub rules: Arc<Rules>,
    pub tick: Tick,
    /// The tick whose movers are shown. For a player it is that of one's own hunter, which is ahead of the others'.
    pub mover_tick: f64,
    /// The seconds of the match since the last frame. A paused replay has none.
    pub elapsed: f32,
    pub state: MatchState,
    pub roster: BTreeMap<PlayerId, Profile>,
    /// The player whom the camera follows.
    pub focus: Option<PlayerId>,
    /// What only the player knows about itself.
    pub own: Option<Own>,
    /// Everyone in view, the player too.
    pub poses: Vec<Pose>,
    pub events: Vec<TimedEvent>,
    pub areas: Vec<Area>,
    /// A path that ends in a ghost: the server's idea of one's own hunter, or in a replay the client's.
    pub ghost: Vec<Vec3>,
}

pub struct Own {
    pub hunter: Hunter,
    pub health: u32,
    pub bucket: f32,
}

/// How a player stands to the one in focus.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Side {
    Own,
    Ally,
    #[default]
    Enemy,
}

impl Scene {
    pub fn moment(&self) -> Moment<'_> {
        self.rules.at(self.mover_tick)
    }

    pub fn pose(&self, id: PlayerId) -> Option<&Pose> {
        self.poses.iter().find(|pose| pose.id == id)
    }

    pub fn focused(&self) -> Option<&Pose> {
        self.pose(self.focus?)
    }

    /// The player after the one in focus.
    pub fn next_player(&self) -> Option<PlayerId> {
        self.roster.keys().find(|id| Some(**id) > self.focus).or(self.roster.keys().next()).copied()
    }

    pub fn name(&self, id: PlayerId) -> &str {
        self.roster.get(&id).map_or("Someone", |profile| &profile.name)
    }

    /// The name and the kit of the hunter that a player is.
    pub fn hunter(&self, id: PlayerId) -> Option<(&str, &Kit)> {
        let (hunters, kit) = (&self.rules.tuning.hunter, self.roster.get(&id)?.kit);
        hunters.get(kit).map(|found| (hunters.name(kit), found))
    }

    pub fn attack(&self, id: PartId) -> Option<&Attack> {
        self.rules.tuning.attack.get(id)
    }

    pub fn are_allies(&self, a: PlayerId, b: PlayerId) -> bool {
        self.roster.get(&a).zip(self.roster.get(&b)).is_some_and(|(a, b)| a.is_ally(b))
    }

    pub fn side(&self, id: PlayerId) -> Side {
        match self.focus {
            Some(focus) if focus == id => Side::Own,
            Some(focus) if self.are_allies(focus, id) => Side::Ally,
            _ => Side::Enemy,
        }
    }
}
