//! The strikes that may still hit, judged against what their attackers saw.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::player::Player;
use crate::combat::{Area, Outcome, Shot};
use crate::event::{Event, PlayerId, Strike};
use crate::hunter::Stance;
use crate::math::{Vec2, Vec3Swizzles};
use crate::pose::Pose;
use crate::rules::Moment;
use crate::time::Tick;
use crate::tuning::{AttackKind, PartId, Retune, Tuning};

/// The most areas that one player has lying. Another takes the place of the oldest.
const MAX_AREAS: usize = 16;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Hit {
    pub victim: PlayerId,
    pub by: Option<PlayerId>,
    pub amount: f32,
    /// The way that the hit travels, of length 1, or zero if it comes from nowhere.
    pub way: Vec2,
    /// Negative for a pull.
    pub knockback: f32,
    /// The charge that the attacker earns.
    pub charge: u16,
    /// False if the attacker saw the victim without a glider.
    pub may_spike: bool,
    /// If the victim has reached cover since the attacker saw it: how far it has gone.
    #[serde(skip)]
    pub past_cover: Option<f32>,
    /// The attack that made it, whose slow and stun it has too.
    #[serde(skip)]
    pub attack: Option<PartId>,
}

impl Hit {
    /// Damage from nobody and nowhere.
    pub fn plain(victim: PlayerId, amount: f32) -> Self {
        Self {
            victim,
            by: None,
            amount,
            way: Vec2::ZERO,
            knockback: 0.0,
            charge: 0,
            may_spike: true,
            past_cover: None,
            attack: None,
        }
    }
}

/// What a tick of the shots does.
pub(super) enum Impact {
    Hit(Hit),
    Heal(PlayerId, f32),
    Event(PlayerId, Event),
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shots(Vec<Fired>);

#[derive(Clone, Serialize, Deserialize)]
struct Fired {
    shot: Shot,
    owner: PlayerId,
    /// In place of the attack's own amount.
    damage: Option<f32>,
    /// The attacker draws its shot in the present and its targets this many ticks in the past, for the whole flight.
    rewind: f32,
    /// The ticks by which it left late, because the server waited for its input. So much older are the movers that it meets.
    #[serde(default)]
    late: f32,
    /// What an area is known by, and the tick on which it started.
    #[serde(default)]
    id: u32,
    #[serde(default)]
    since: Tick,
}

impl Shots {
    pub fn fire(&mut self, owner: &Player, strike: Strike, now: Tick, tuning: &Tuning) {
        // An input that came late may have been played under a tuning with other attacks.
        if tuning.attack.get(strike.attack).is_some() {
            let rewind = owner.input.view_age() + f32::from(owner.behind());
            self.add(
                Shot::fan(strike, owner.hunter.height(tuning), None, tuning),
                owner,
                [rewind, owner.behind().into()],
                now,
            );
        }
    }

    /// One tick of every shot, and of each `then` that they start. A shot ends when its owner has left.
    pub fn fly(&mut self, players: &BTreeMap<PlayerId, Player>, now: Tick, rules: Moment) -> Vec<Impact> {
        let (tuning, mut impacts, mut next) = (rules.tuning, Vec::new(), 0);
        while let Some(fired) = self.0.get_mut(next) {
            let Some(owner) = players.get(&fired.owner) else {
                self.0.remove(next);
                continue;
            };
            let Outcome { reached, chained, is_over, .. } = fired.advance(owner, players, rules);
            if fired.shot.attack(tuning).trap && !reached.is_empty() {
                impacts.push(Impact::Event(owner.id(), Event::Spring(fired.shot.strike)));
            }
            for (distance, seen) in reached {
                add_impact(&mut impacts, fired.impact(distance, &seen, &players[&seen.id], rules), tuning);
            }
            let lags = [fired.rewind, fired.late];
            for (strike, host) in chained {
                impacts.push(Impact::Event(owner.id(), Event::Chain(strike)));
                self.add(Shot::fan(strike, owner.published().height(tuning), host, tuning), owner, lags, now);
            }
            if is_over {
                self.0.remove(next);
            } else {
                next += 1;
            }
        }
        self.drop_oldest_areas(tuning);
        impacts
    }

    pub fn areas(&self, tuning: &Tuning) -> impl Iterator<Item = Area> + Clone {
        self.0.iter().filter(|fired| fired.shot.attack(tuning).lingers()).map(
            |Fired { shot, owner, id, since, .. }| Area {
                id: *id,
                owner: *owner,
                attack: shot.strike.attack,
                at: shot.strike.origin,
                since: *since,
            },
        )
    }

    /// Those whose attack has been removed go with it.
    pub fn retune(&mut self, retune: Retune) {
        self.0.retain(|fired| retune.new.attack.get(fired.shot.strike.attack).is_some());
        self.0.iter_mut().for_each(|fired| fired.shot.retune(retune));
    }

    /// Whether the tuning has every shot's attack.
    pub fn fit(&self, tuning: &Tuning) -> bool {
        self.0.iter().all(|fired| tuning.attack.get(fired.shot.strike.attack).is_some())
    }

    fn add(&mut self, shots: impl Iterator<Item = Shot>, owner: &Player, [rewind, late]: [f32; 2], since: Tick) {
        for shot in shots {
            let id = self.0.last().map_or(0, |last| last.id.wrapping_add(1));
            self.0.push(Fired { shot, owner: owner.id(), damage: owner.damage, rewind, late, id, since });
        }
    }

    fn drop_oldest_areas(&mut self, tuning: &Tuning) {
        let mut counts = [0; 1 << PlayerId::BITS];
        self.areas(tuning).for_each(|area| counts[usize::from(area.owner)] += 1);
        self.0.retain(|fired| {
            let count = &mut counts[usize::from(fired.owner)];
            let is_spare = *count > MAX_AREAS && fired.shot.attack(tuning).lingers();
            *count -= usize::from(is_spare);
            !is_spare
        });
    }
}

/// The pellets of one attack that reach a hunter on one tick are one hit. So are areas that overlap.
fn add_impact(impacts: &mut Vec<Impact>, impact: Impact, tuning: &Tuning) {
    if let Impact::Hit(new) = &impact
        && new
            .attack
            .map(|id| &tuning.attack[id])
            .is_some_and(|attack| attack.pellets.get() > 1 || attack.kind == AttackKind::Area)
    {
        for earlier in &mut *impacts {
            if let Impact::Hit(hit) = earlier
                && (hit.victim, hit.by, hit.attack) == (new.victim, new.by, new.attack)
            {
                hit.amount += new.amount;
                return;
            }
        }
    }
    impacts.push(impact);
}

impl Fired {
    /// One tick among the hunters as its owner saw them.
    fn advance(&mut self, owner: &Player, players: &BTreeMap<PlayerId, Player>, rules: Moment) -> Outcome {
        let (tuning, attack) = (rules.tuning, self.shot.attack(rules.tuning));
        // An area that lies there is the victim's to avoid, so it goes by where the victim is.
        if attack.trap || (attack.kind == AttackKind::Area && !self.shot.is_new()) {
            self.rewind = 0.0;
            self.late = 0.0;
        }
        let (heals, rewind) = (attack.kind == AttackKind::Heal, self.rewind.min(tuning.combat.rewind.ticks().into()));
        let late = self.late.min(rewind);
        let rules = Moment { arena: rules.arena.later((-late).into()), ..rules };
        let is_target = |target: &&Player| owner.profile.is_enemy(&target.profile) != heals && target.is_standing();
        let as_seen = |target: &Player| {
            let age = if target.id() == owner.id() { late } else { rewind };
            let seen = target.pose_ago(age, tuning).riding(rules.arena, (age - late).into());
            // A dodge that the server has published wins over what the attacker saw.
            let dodged = seen.teleports != target.published().teleports()
                || (!heals && target.published().is_invulnerable(tuning));
            (seen.stance.is_standing() && !dodged).then_some(seen)
        };
        self.shot.advance(1.0, players.values().filter(is_target).filter_map(as_seen), rules)
    }

    fn impact(&self, distance: f32, seen: &Pose, target: &Player, rules: Moment) -> Impact {
        let (tuning, now) = (rules.tuning, target.pose(rules.tuning));
        let (attack, Strike { origin, direction, .. }) = (self.shot.attack(tuning), self.shot.strike);
        let amount = self.damage.unwrap_or(attack.amount) * attack.strength_at(distance);
        let way = match attack.kind {
            AttackKind::Heal => return Impact::Heal(seen.id, amount),
            AttackKind::Melee | AttackKind::Area => (seen.pos - origin).xz().try_normalize().unwrap_or(direction),
            AttackKind::Projectile | AttackKind::Hitscan | AttackKind::Telepod => direction,
        };
        Impact::Hit(Hit {
            victim: seen.id,
            by: Some(self.owner),
            amount,
            way,
            knockback: attack.knockback,
            charge: attack.charge.get(),
            may_spike: seen.stance == Stance::Glide,
            past_cover: (!self.shot.has_line_to(&now, rules)).then(|| now.pos.distance(seen.pos)),
            attack: Some(self.shot.strike.attack),
        })
    }
}
