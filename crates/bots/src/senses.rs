//! What a bot knows on one tick, which is no more than a player's client does.

use swoop_shared::combat::{Area, sees, with_soft_target};
use swoop_shared::event::PlayerId;
use swoop_shared::game::{Match, MatchState, Player, Profile};
use swoop_shared::hunter::Hunter;
use swoop_shared::input::Input;
use swoop_shared::math::Vec3;
use swoop_shared::pose::Pose;
use swoop_shared::rules::{Moment, Rules};
use swoop_shared::time::Tick;
use swoop_shared::tuning::{Kit, Moves};

/// Another player, as a client sees it.
#[derive(Debug, Clone, Copy)]
pub struct Seen {
    pub pose: Pose,
    pub enemy: bool,
}

impl Seen {
    pub fn by(viewer: &Profile, other: &Profile, pose: Pose) -> Self {
        Self { pose, enemy: viewer.is_enemy(other) }
    }
}

/// An area that lies in the arena.
#[derive(Debug, Clone, Copy)]
pub struct SeenArea {
    pub area: Area,
    pub enemy: bool,
}

/// What a player's client knows on one tick.
#[derive(Clone, Copy)]
pub struct Senses<'a> {
    pub now: Tick,
    pub rules: &'a Rules,
    pub state: &'a MatchState,
    pub hunter: &'a Hunter,
    /// The share of full health.
    pub health: f32,
    pub others: &'a [Seen],
    pub areas: &'a [SeenArea],
}

impl<'a> Senses<'a> {
    pub fn kit(&self) -> &'a Kit {
        &self.rules.tuning.hunter[self.hunter.kit]
    }

    pub fn moment(&self) -> Moment<'a> {
        self.rules.at(self.now)
    }

    pub fn moves(&self) -> &'a Moves {
        &self.kit().moves
    }

    /// An enemy's area, or else a friend's, that would reach the bot at a place.
    pub(crate) fn area_at(&self, place: Vec3, enemy: bool) -> Option<&Area> {
        let covers = |area: &&Area| {
            area.at.distance(place) <= self.rules.tuning.attack[area.attack].radius + self.moves().body.radius
        };
        self.areas.iter().filter(|seen| seen.enemy == enemy).map(|seen| &seen.area).find(covers)
    }

    /// The enemies who can be hit.
    pub fn enemies(&self) -> impl Iterator<Item = &Pose> {
        self.others.iter().filter(|seen| seen.enemy && seen.pose.stance.is_standing()).map(|seen| &seen.pose)
    }

    pub fn allies(&self) -> impl Iterator<Item = &Pose> {
        self.others.iter().filter(|seen| !seen.enemy).map(|seen| &seen.pose)
    }

    /// Fills in which way a swing turns.
    pub fn with_soft_target(&self, input: Input) -> Input {
        with_soft_target(input, self.hunter, self.enemies(), self.moment())
    }

    /// Whether no solid stands between the hunter and another.
    pub(crate) fn sees(&self, other: &Pose) -> bool {
        sees(self.hunter, other, self.moment())
    }

    pub(crate) fn distance(&self, to: Vec3) -> f32 {
        self.hunter.pos.distance(to)
    }

    pub(crate) fn nearest<'b>(&self, poses: impl Iterator<Item = &'b Pose>) -> Option<&'b Pose> {
        poses.min_by(|a, b| self.distance(a.pos).total_cmp(&self.distance(b.pos)))
    }
}

/// Sets a player's input from what it would sense over a link with no delay.
pub fn drive(game: &mut Match, id: PlayerId, decide: impl FnOnce(&Senses) -> Input) {
    let Some(player) = game.player(id) else { return };
    let rules = game.rules();
    let see = |other: &Player| Seen::by(&player.profile, &other.profile, other.pose(&rules.tuning));
    let others: Vec<Seen> = game.players().filter(|other| other.id() != id).map(see).collect();
    let is_enemy = |id: PlayerId| game.player(id).is_some_and(|owner| player.profile.is_enemy(&owner.profile));
    let areas: Vec<SeenArea> = game.areas().map(|area| SeenArea { area, enemy: is_enemy(area.owner) }).collect();
    let health = player.vitals.health_share();
    let senses = Senses {
        now: game.now() + 1,
        rules,
        state: game.state(),
        hunter: &player.hunter,
        health,
        others: &others,
        areas: &areas,
    };
    let input = decide(&senses);
    game.set_input(id, input);
}
