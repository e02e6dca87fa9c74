//! All that the server knows about one player.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use super::interventions::Interventions;
use super::timeline::{LateStep, MAX_WAIT_TICKS, Timeline};
use crate::combat::Vitals;
use crate::event::PlayerId;
use crate::hunter::{Hunter, Mode, ScheduledEffect};
use crate::input::Input;
use crate::math::Vec3;
use crate::pose::Pose;
use crate::rules::Rules;
use crate::time::Tick;
use crate::tuning::{PartId, Tuning};

/// A notice allows for the largest lead of this many ticks.
const LEAD_TICKS: usize = 30;

/// Who is joining.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub kit: PartId,
    /// Without one, a match of teams picks the smaller, and may move the player to even them.
    pub team: Option<u8>,
    /// Where to spawn, in place of the arena's spawns.
    pub home: Option<Vec3>,
    /// The damage of every attack, in place of the tuning's.
    pub damage: Option<f32>,
}

/// What everyone knows about a player. It changes seldom.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub id: PlayerId,
    pub name: String,
    pub kit: PartId,
    pub team: Option<u8>,
    pub kills: u16,
    pub deaths: u16,
}

impl Profile {
    /// A player without a team is everyone's enemy.
    pub fn is_enemy(&self, other: &Profile) -> bool {
        self.id != other.id && (self.team.is_none() || self.team != other.team)
    }

    pub fn is_ally(&self, other: &Profile) -> bool {
        self.id != other.id && !self.is_enemy(other)
    }
}

/// A downed hunter's clocks.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Bleeding {
    /// The ticks until death. They stand still while an ally helps.
    pub left: u16,
    /// The ticks for which an ally has helped without a break.
    pub helped: u16,
    pub carrier: Option<PlayerId>,
    /// Who downed it.
    pub by: Option<PlayerId>,
}

#[derive(Serialize, Deserialize)]
pub struct Player {
    pub profile: Profile,
    /// The true state, after the last input played.
    pub hunter: Hunter,
    pub vitals: Vitals,
    pub input: Input,
    /// The effects that wait for an input to acknowledge them, oldest first.
    #[serde(default)]
    pub scheduled: Vec<ScheduledEffect>,
    #[serde(default)]
    pub(super) timeline: Timeline,
    #[serde(skip)]
    pub interventions: Interventions,
    /// The last tick on which the server changed the hunter with no warning to its owner.
    pub overruled_at: Option<Tick>,
    pub(super) next_kit: PartId,
    /// Whether its entry named its team.
    #[serde(default)]
    pub(super) fixed_team: bool,
    pub(super) home: Option<Vec3>,
    pub(super) damage: Option<f32>,
    pub(super) last_hit: Option<(PlayerId, Tick)>,
    pub(super) bleeding: Option<Bleeding>,
    /// The poses of the last ticks, newest first, as far back as a hit may be rewound.
    trail: VecDeque<Pose>,
    leads: [u8; LEAD_TICKS],
}

impl Player {
    pub(super) fn new(id: PlayerId, entry: Entry, tuning: &Tuning) -> Self {
        let Entry { name, kit, team, home, damage } = entry;
        Self {
            profile: Profile { id, name, kit, team, kills: 0, deaths: 0 },
            hunter: Hunter { kit, ..Hunter::default() },
            vitals: Vitals::dead(tuning.hunter[kit].health),
            input: Input::default(),
            scheduled: Vec::new(),
            timeline: Timeline::default(),
            interventions: Interventions::default(),
            overruled_at: None,
            next_kit: kit,
            fixed_team: team.is_some(),
            home,
            damage,
            last_hit: None,
            bleeding: None,
            trail: VecDeque::new(),
            leads: [0; LEAD_TICKS],
        }
    }

    pub fn id(&self) -> PlayerId {
        self.profile.id
    }

    pub fn is_standing(&self) -> bool {
        self.hunter.stance().is_standing()
    }

    /// The hunter as others are shown it on the match's tick, and as whatever is done to it is judged.
    pub fn published(&self) -> &Hunter {
        self.timeline.published.as_ref().unwrap_or(&self.hunter)
    }

    /// How many of its inputs the match is waiting for.
    pub fn behind(&self) -> u16 {
        self.timeline.behind
    }

    /// The tick of the last input played, when the match is at `now`.
    pub fn played(&self, now: Tick) -> Tick {
        now - Tick::from(self.behind())
    }

    /// The inputs of earlier ticks that the last tick played.
    pub fn late_steps(&self) -> &[LateStep] {
        &self.timeline.late_steps
    }

    /// The true state after each input that the tick `now` has played, with that input's tick.
    pub fn states(&self, now: Tick) -> impl Iterator<Item = (Tick, &Hunter)> {
        let late = self.late_steps().iter().map(|step| (step.tick, &step.hunter));
        late.chain((self.behind() == 0).then_some((now, &self.hunter)))
    }

    /// How far behind the next tick may leave it. Deaths, carrying and respawns keep the match's clock.
    pub fn longest_wait(&self) -> u16 {
        if matches!(self.hunter.mode, Mode::Dead | Mode::Downed { carried: true }) {
            return 0;
        }
        self.hunter
            .next_spawn
            .and_then(|spawn| (self.behind() + 1).checked_sub(spawn.steps))
            .map_or(MAX_WAIT_TICKS, |ticks| ticks.min(MAX_WAIT_TICKS))
    }

    /// To follow any change of the true state. The new guess is eased in from the `expected` one.
    pub(super) fn publish(&mut self, expected: Option<Hunter>, now: Tick, rules: &Arc<Rules>) {
        self.timeline.publish(expected, &self.hunter, self.input, now, rules);
    }

    pub fn pose(&self, tuning: &Tuning) -> Pose {
        Pose::of(self.id(), self.published(), self.vitals.health_share(), tuning)
    }

    /// Where it is about to respawn.
    pub fn next_spawn(&self) -> Option<Vec3> {
        self.hunter.next_spawn.map(|spawn| spawn.at)
    }

    /// Takes an entry's hunter and home from the next life on, and its team if it names one.
    pub(super) fn recast(&mut self, entry: &Entry) {
        self.next_kit = entry.kit;
        self.home = entry.home;
        self.profile.team = entry.team.or(self.profile.team);
        self.fixed_team |= entry.team.is_some();
    }

    /// Leaves its team and its home.
    pub(super) fn release(&mut self) {
        self.profile.team = None;
        self.fixed_team = false;
        self.home = None;
    }

    /// The pose `age` ticks before the tick being played, interpolated as a client does.
    pub(super) fn pose_ago(&self, age: f32, tuning: &Tuning) -> Pose {
        let at = |age: f32| match age as usize {
            0 => self.pose(tuning),
            age => self.trail.get(age - 1).copied().unwrap_or_default(),
        };
        let older = age.ceil();
        if older == age { at(age) } else { at(older).toward(&at(age), older - age) }
    }

    pub(super) fn remember(&mut self, tuning: &Tuning) {
        self.trail.push_front(self.pose(tuning));
        self.trail.truncate(tuning.combat.rewind.ticks().into());
    }

    pub(super) fn note_lead(&mut self, now: Tick) {
        self.leads[now as usize % LEAD_TICKS] = self.input.confirmed_age;
    }

    /// How far ahead of what it has from the server the player's client has lately been, in ticks.
    pub fn lead(&self) -> u16 {
        self.leads.into_iter().max().map_or(0, u16::from)
    }

    /// Who gets the kill for a death now: whoever downed it, or else hit it lately.
    pub(super) fn blame(&self, now: Tick, tuning: &Tuning) -> Option<PlayerId> {
        if let Some(bleeding) = self.bleeding {
            return bleeding.by;
        }
        let (by, at) = self.last_hit?;
        (now.saturating_sub(at) <= Tick::from(tuning.combat.credit.ticks())).then_some(by)
    }

    pub(super) fn forget_attacker(&mut self, id: PlayerId) {
        self.last_hit.take_if(|(by, _)| *by == id);
        if let Some(bleeding) = &mut self.bleeding {
            bleeding.by.take_if(|by| *by == id);
        }
    }

    pub(super) fn start_life(&mut self, tuning: &Tuning) {
        self.profile.kit = self.hunter.kit;
        self.vitals = Vitals::new(tuning.hunter[self.hunter.kit].health);
        self.last_hit = None;
        self.bleeding = None;
        // What was done to one life does not begin in the next.
        if let Some(last) = self.scheduled.drain(..).next_back() {
            self.hunter.effects_begun = last.tick;
            self.interventions.add(Cause::Respawn);
        }
    }

    pub(super) fn get_up(&mut self, tuning: &Tuning) {
        self.vitals.revive(tuning);
        self.bleeding = None;
    }

    pub(super) fn end_life(&mut self) {
        self.vitals.health = 0.0;
        self.bleeding = None;
    }
}
