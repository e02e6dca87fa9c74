//! A bot's eyes and hands: which enemy it follows, how well it aims, and which attack it uses.

use std::collections::VecDeque;

use rand::RngExt;
use rand_pcg::Pcg32;
use swoop_shared::event::PlayerId;
use swoop_shared::hunter::{Slot, Stance};
use swoop_shared::input::Buttons;
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, direction};
use swoop_shared::pose::Marks;
use swoop_shared::time::{DT, TICK_HZ, Tick};
use swoop_shared::tuning::{Attack, AttackKind, Skill};

use crate::pilot::tap;
use crate::{Senses, reach};

/// A bot's error of aim, and its choice of whether to take an opening, last this long.
const WHIM_TICKS: Tick = TICK_HZ / 3;
/// The ticks over which a bot judges its target's velocity.
const GLANCE: usize = 6;
/// Another enemy must be this much nearer to take the bot's attention.
const LOYALTY: f32 = 0.6;

pub(super) struct Fighter {
    pub skill: Skill,
    target: Option<Target>,
    aim_error: f32,
    /// Whether the bot takes the openings that it gets, for now.
    pub sharp: bool,
    /// The button that it means to swing with next.
    combo: Slot,
}

struct Target {
    id: PlayerId,
    /// Where it has been, newest first.
    trail: VecDeque<Vec3>,
    visible: bool,
    /// Whether a hit has it slowed or stunned, as its pose shows.
    hampered: bool,
}

impl Fighter {
    pub fn new(skill: Skill) -> Self {
        Self { skill, target: None, aim_error: 0.0, sharp: false, combo: Slot::Primary }
    }

    /// Chooses a target within `sight`, and remembers where it is.
    pub fn watch(&mut self, senses: &Senses, sight: f32, rng: &mut Pcg32) {
        if senses.now.is_multiple_of(WHIM_TICKS) {
            self.aim_error = self.skill.aim_error.to_radians() * rng.random_range(-1.0..=1.0);
            self.sharp = rng.random::<f32>() < self.skill.finesse;
            self.combo = if rng.random_bool(0.6) { Slot::Primary } else { Slot::Secondary };
        }
        let current = self.target.as_ref().map(|target| target.id);
        let appeal = |id: PlayerId, pos: Vec3| senses.distance(pos) * if Some(id) == current { LOYALTY } else { 1.0 };
        let seen = senses
            .enemies()
            .map(|enemy| (appeal(enemy.id, enemy.pos), enemy))
            .filter(|(distance, _)| *distance <= sight);
        let Some((_, enemy)) = seen.min_by(|(a, _), (b, _)| a.total_cmp(b)) else {
            self.target = None;
            return;
        };
        self.target.take_if(|target| target.id != enemy.id);
        let target = self.target.get_or_insert_with(|| Target {
            id: enemy.id,
            trail: VecDeque::new(),
            visible: false,
            hampered: false,
        });
        target.trail.push_front(enemy.pos);
        target.trail.truncate(usize::from(self.skill.reaction.ticks()) + GLANCE + 1);
        target.visible = senses.sees(enemy);
        target.hampered = enemy.marks.intersects(Marks::ANY_SLOW) || enemy.stance == Stance::Stunned;
    }

    /// Where the target is now.
    pub fn target(&self) -> Option<Vec3> {
        self.target.as_ref().map(|target| target.trail[0])
    }

    pub fn is_target_hampered(&self) -> bool {
        self.target.as_ref().is_some_and(|target| target.hampered)
    }

    /// Whether the target is making off, rather than standing its ground.
    pub fn is_target_leaving(&self, senses: &Senses) -> bool {
        let Some((seen, velocity)) = self.glance(senses) else { return false };
        velocity.dot((seen - senses.hunter.pos).xz().normalize_or_zero()) > velocity.length() * 0.8
            && velocity.length() > 1.0
    }

    /// The target's place and velocity, as old as the reaction time.
    fn glance(&self, senses: &Senses) -> Option<(Vec3, Vec2)> {
        let (trail, reaction) = (&self.target.as_ref()?.trail, usize::from(self.skill.reaction.ticks()));
        let (seen, earlier) = (*trail.get(reaction)?, *trail.get(reaction + GLANCE)?);
        // Faster than this is a dash or a teleport, which will not last.
        Some((seen, ((seen - earlier).xz() / (GLANCE as f32 * DT)).clamp_length_max(senses.moves().glider.speed)))
    }

    /// The target, if it is in sight and within `range`.
    pub fn target_within(&self, range: f32, senses: &Senses) -> Option<Vec3> {
        let target = self.target.as_ref().filter(|target| target.visible)?;
        Some(target.trail[0]).filter(|pos| senses.distance(*pos) <= range)
    }

    /// The aim for an attack: from a picture as old as the reaction time, led and spoiled by skill.
    pub fn aim(&self, attack: Option<&Attack>, senses: &Senses) -> Option<Vec2> {
        let (seen, velocity) = self.glance(senses)?;
        let projectile = attack.filter(|attack| attack.kind == AttackKind::Projectile);
        let flight = projectile.map_or(0.0, |attack| senses.distance(seen) / attack.speed);
        let expected = seen.xz() + velocity * (self.skill.reaction.0 + flight) * self.skill.lead;
        Some(direction(self.aim_error).rotate(expected - senses.hunter.pos.xz()))
    }

    /// The attack buttons to hold, of `slots`, and the aim for them.
    pub fn attack(&self, slots: &[Slot], senses: &Senses) -> Option<(Buttons, Vec2)> {
        let (hunter, tuning) = (senses.hunter, &senses.rules.tuning);
        let kit = &tuning.hunter[hunter.kit];
        let usable = |slot: &Slot| {
            let attack = &tuning.attack[hunter.arms.next(*slot, kit, tuning)?];
            let wanted = match attack.kind {
                AttackKind::Heal | AttackKind::Telepod => false,
                _ if kit.npc => true,
                // One is enough to hold a place.
                _ if attack.lingers() && senses.area_at(self.target()?, false).is_some() => false,
                // A clumsy bot lets the combo window pass.
                _ if attack.is_swing() && *slot != Slot::Ability => {
                    (*slot == self.combo || self.combo.of(kit).is_none())
                        && (self.sharp || !hunter.arms.is_busy(tuning))
                }
                // An attack with no cooldown would otherwise leave the primary no turn.
                _ if *slot != Slot::Primary && attack.cooldown.ticks() + attack.cost.get() == 0 => {
                    self.sharp && self.combo != Slot::Primary
                }
                _ => *slot == Slot::Primary || self.sharp,
            };
            let buttons = if attack.is_swing() { tap(hunter, slot.button()) } else { slot.button() };
            self.target_within(reach::of(attack, tuning), senses).filter(|_| wanted).map(|_| (buttons, attack))
        };
        let under_way = hunter.arms.progress(tuning).map(|(attack, _)| &tuning.attack[attack]);
        let (buttons, attack) = slots.iter().find_map(usable).or(under_way.map(|attack| (Buttons::empty(), attack)))?;
        Some((buttons, self.aim(Some(attack), senses)?))
    }
}

/// The button on which the bot has an attack of this kind ready, and that attack.
pub(super) fn ready<'a>(kind: AttackKind, senses: &Senses<'a>) -> Option<(Slot, &'a Attack)> {
    let tuning = &senses.rules.tuning;
    let next = |slot: Slot| {
        Some((slot, &tuning.attack[senses.hunter.arms.next(slot, &tuning.hunter[senses.hunter.kit], tuning)?]))
    };
    Slot::ALL.into_iter().filter_map(next).find(|(_, attack)| attack.kind == kind)
}
