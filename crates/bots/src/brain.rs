//! What a bot does on each tick: the first of its behaviours, in order of urgency, that there is cause for.

use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_shared::hunter::{Mode, Slot, Stance};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::pose::Marks;
use swoop_shared::time::Tick;
use swoop_shared::tuning::{AttackKind, Seconds, Skill};

use crate::fight::{Fighter, ready};
use crate::haste::{self, can_dash};
use crate::navigator::{Navigator, is_clear, is_safe, skirt};
use crate::pilot::tap;
use crate::{Routes, Senses, reach};

/// A bot follows a runner to within this many metres.
const HEELS: f32 = 1.5;
/// A bot heads inward when it is this near the circle's edge.
const CIRCLE_MARGIN: f32 = 5.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Behaviour {
    /// Getting back to firm ground, or finishing a link that has left it.
    Recover,
    React,
    PowerUp,
    Rescue,
    Disengage,
    /// Disengaging, whatever its health.
    Flee,
    Attack,
    Chase,
    Roam,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It plays the match.
    Hunter,
    /// It holds its ground: it does not roam, flee or rescue.
    Grunt,
    /// The two parts of a drill: one only attacks, and the other only flees.
    Chaser,
    Runner,
}

pub struct Bot {
    /// Its behaviours, most urgent first.
    states: &'static [Behaviour],
    state: Behaviour,
    entered: Tick,
    routes: Arc<Routes>,
    navigator: Navigator,
    fighter: Fighter,
    rng: Pcg32,
    /// Where roaming or disengaging leads.
    goal: Option<Vec3>,
    /// Which way round the target it strafes, and until when.
    strafe: (f32, Tick),
    last_health: f32,
    /// The first ticks on which it may react and disengage again.
    next_react: Tick,
    next_flee: Tick,
    /// A grunt that has powered up uses its stronger attack.
    enraged: bool,
    /// Whether its last input was part of a fast move over open ground.
    is_hurrying: bool,
}

impl Bot {
    pub fn new(routes: Arc<Routes>, skill: Skill, role: Role, seed: u64) -> Self {
        use Behaviour::*;
        let states: &[Behaviour] = match role {
            Role::Hunter => &[Recover, React, PowerUp, Rescue, Disengage, Attack, Chase, Roam],
            Role::Grunt => &[Recover, React, PowerUp, Attack, Chase],
            Role::Chaser => &[Recover, Attack, Chase],
            Role::Runner => &[Recover, Flee],
        };
        let mut rng = Pcg32::seed_from_u64(seed);
        Self {
            states,
            state: Roam,
            entered: 0,
            routes,
            navigator: Navigator::new(&mut rng),
            fighter: Fighter::new(skill),
            rng,
            goal: None,
            strafe: (1.0, 0),
            last_health: 1.0,
            next_react: 0,
            next_flee: 0,
            enraged: false,
            is_hurrying: false,
        }
    }

    /// Routes for rules that have changed.
    pub fn set_routes(&mut self, routes: Arc<Routes>) {
        self.routes = routes;
        self.goal = None;
        self.navigator.forget();
    }

    pub fn set_skill(&mut self, skill: Skill) {
        self.fighter.skill = skill;
    }

    pub fn think(&mut self, senses: &Senses) -> Input {
        let mut input = Input::default();
        if senses.hunter.in_control() {
            let bots = &senses.rules.tuning.bots;
            self.fighter.watch(senses, if senses.kit().npc { bots.grunt_sight } else { bots.sight }, &mut self.rng);
            if let Some(state) = self.states.iter().find(|state| self.check(**state, senses)) {
                input = self.act(*state, senses);
            }
            if !senses.kit().npc {
                self.navigator.watch_progress(input, senses, &mut self.rng);
            }
        } else {
            self.navigator.forget();
            self.enraged &= senses.hunter.mode != Mode::Dead;
        }
        self.last_health = senses.health;
        input
    }
}

/// The way to the circle's centre, if the bot is near or past its edge.
fn refuge(senses: &Senses) -> Option<Vec3> {
    let circle = senses.state.circle(senses.now, senses.rules)?;
    let far_from_centre = circle.center.distance(senses.hunter.pos.xz()) > CIRCLE_MARGIN;
    (circle.depth(senses.hunter.pos) < CIRCLE_MARGIN && far_from_centre).then(|| at_height(circle.center, 0.0))
}

fn downed_ally(senses: &Senses) -> Option<Vec3> {
    let waiting = senses.allies().filter(|ally| ally.stance == Stance::Downed && !ally.marks.contains(Marks::CARRIED));
    senses.nearest(waiting).map(|ally| ally.pos).filter(|pos| senses.distance(*pos) <= senses.rules.tuning.bots.sight)
}

impl Bot {
    /// Enters `state` or stays in it, if there is cause.
    fn check(&mut self, state: Behaviour, senses: &Senses) -> bool {
        let (bots, now) = (&senses.rules.tuning.bots, senses.now);
        let lasting = |time: Seconds| self.state == state && now < self.entered + Tick::from(time.ticks());
        let exposed = refuge(senses).is_some();
        let wanted = match state {
            Behaviour::Recover
                if self.is_hurrying && haste::has_room(senses.hunter.vel.xz().normalize_or_zero(), senses) =>
            {
                false
            }
            Behaviour::Recover => {
                self.navigator.is_lost(senses) || self.navigator.is_committed(senses) || self.navigator.is_wandering()
            }
            Behaviour::React => {
                let stung = self.last_health - senses.health >= bots.react_health && now >= self.next_react;
                lasting(bots.react_time) || (stung && (self.fighter.sharp || senses.kit().npc))
            }
            Behaviour::PowerUp if senses.kit().npc => {
                lasting(bots.power_time) || (!self.enraged && senses.health < bots.power_health)
            }
            Behaviour::PowerUp => self.fighter.sharp && needed_heal(senses).is_some(),
            Behaviour::Rescue => {
                let threatened = self.fighter.target_within(reach::of_bot(senses) / 2.0, senses).is_some();
                !exposed && downed_ally(senses).is_some() && (senses.kit().carries || !threatened)
            }
            Behaviour::Disengage => {
                let losing = senses.health < bots.flee_health && now >= self.next_flee && self.fighter.sharp;
                !exposed && self.fighter.target().is_some() && (lasting(bots.flee_time) || losing)
            }
            Behaviour::Attack => !exposed && self.can_engage(senses),
            Behaviour::Flee | Behaviour::Chase => !exposed && self.fighter.target().is_some(),
            Behaviour::Roam => true,
        };
        if wanted && self.state != state {
            self.enter(state, senses);
        }
        wanted
    }

    fn can_engage(&self, senses: &Senses) -> bool {
        // Slack once engaged, or a bot at the edge of its range would flip between chasing and attacking.
        let range = reach::of_bot(senses) * if self.state == Behaviour::Attack { 1.0 } else { 0.85 };
        self.fighter.target_within(range, senses).is_some()
            && (self.navigator.is_running() || self.state != Behaviour::Chase)
    }

    fn enter(&mut self, state: Behaviour, senses: &Senses) {
        let (bots, now) = (&senses.rules.tuning.bots, senses.now);
        match state {
            Behaviour::React => self.next_react = now + Tick::from(bots.react_cooldown.ticks()),
            Behaviour::PowerUp => self.enraged = senses.kit().npc,
            Behaviour::Disengage => {
                self.next_flee = now + 2 * Tick::from(bots.flee_time.ticks());
                self.goal = None;
            }
            _ => {}
        }
        if matches!(state, Behaviour::React | Behaviour::Attack) {
            self.navigator.forget();
        }
        (self.state, self.entered) = (state, now);
    }

    fn act(&mut self, state: Behaviour, senses: &Senses) -> Input {
        self.is_hurrying = false;
        let legs = match state {
            Behaviour::Recover => {
                let planned = self.navigator.is_committed(senses).then(|| self.navigator.proceed(senses)).flatten();
                return planned.unwrap_or_else(|| self.navigator.recover(senses, &self.routes));
            }
            // A grunt staggers when hit, and stands to power up.
            Behaviour::React | Behaviour::PowerUp if senses.kit().npc => return Input::default(),
            Behaviour::React => return self.dodge(senses),
            Behaviour::PowerUp => return Input::new(needed_heal(senses).unwrap_or_default(), Vec2::ZERO, Vec2::ZERO),
            Behaviour::Rescue => self.approach(downed_ally(senses), senses),
            Behaviour::Disengage | Behaviour::Flee => return self.flee(senses),
            Behaviour::Attack => self.circle(senses),
            Behaviour::Chase => self.chase(senses),
            Behaviour::Roam => self.roam(senses),
        };
        let slots: &[Slot] = match (senses.kit().npc, self.enraged) {
            (false, _) => &Slot::ALL,
            (true, false) => &[Slot::Primary],
            (true, true) => &[Slot::Secondary],
        };
        let hands_free =
            self.navigator.is_running() && (legs.buttons.is_empty() || matches!(senses.hunter.mode, Mode::Glide(_)));
        let attack = self.fighter.attack(slots, senses).filter(|_| hands_free);
        attack.map_or(legs, |(buttons, aim)| Input::new(buttons | legs.buttons, legs.movement(), aim))
    }

    /// Follows a route to `goal`, and walks the last of the way straight.
    fn approach(&mut self, goal: Option<Vec3>, senses: &Senses) -> Input {
        let Some(goal) = goal else { return Input::default() };
        let offset = goal - senses.hunter.pos;
        if offset.length() < 1.0 && is_clear(offset.xz(), senses) {
            return Input::default();
        }
        let at_hand =
            offset.length() < self.routes.spacing * 1.5 && offset.y.abs() < 0.5 && self.navigator.is_running();
        let routed =
            if at_hand && is_clear(offset.xz(), senses) { None } else { self.navigator.go(goal, senses, &self.routes) };
        routed.unwrap_or_else(|| {
            // With no way nearer, pace rather than stand.
            let way = if offset.y.abs() > 1.0 { offset.xz().perp() * self.strafe_side(senses) } else { offset.xz() };
            Input::new(Buttons::empty(), skirt(way, senses), offset.xz())
        })
    }

    /// Wanders between places, about half of them near an enemy.
    fn roam(&mut self, senses: &Senses) -> Input {
        if let Some(refuge) = refuge(senses) {
            return self.approach(Some(refuge), senses);
        }
        let input = self.goal.and_then(|goal| self.navigator.go(goal, senses, &self.routes));
        if input.is_none() && senses.hunter.mode == Mode::Ground {
            let enemy = senses.nearest(senses.enemies()).filter(|_| self.rng.random_bool(0.5)).map(|enemy| enemy.pos);
            let circle = senses.state.circle(senses.now, senses.rules);
            let anywhere =
                self.any_place().filter(|place| circle.is_none_or(|circle| circle.depth(*place) > 3.0 * CIRCLE_MARGIN));
            self.goal = enemy.or(anywhere);
            self.navigator.forget();
        }
        input.unwrap_or_default()
    }

    /// Makes off with every move, and does not shoot back: its own attacks would slow it.
    fn flee(&mut self, senses: &Senses) -> Input {
        let (hunter, Some(enemy)) = (senses.hunter, self.fighter.target()) else { return Input::default() };
        let (away, far) = ((hunter.pos - enemy).xz().normalize_or(Vec2::X), senses.rules.tuning.bots.sight);
        self.goal.take_if(|goal| senses.distance(*goal) < far / 8.0 || (*goal - hunter.pos).xz().dot(away) < 0.0);
        let goal = *self.goal.get_or_insert(hunter.pos + at_height(away * far / 2.0, 0.0));
        let legs = self.approach(Some(goal), senses);
        self.hurry(legs, far, senses)
    }

    /// `legs`, or a faster way of going where they run.
    fn hurry(&mut self, legs: Input, far: f32, senses: &Senses) -> Input {
        let way = legs.movement().try_normalize().filter(|_| self.navigator.is_running() && legs.buttons.is_empty());
        let faster = way.and_then(|way| haste::hurry(way, far, senses));
        self.is_hurrying = faster.is_some();
        faster.unwrap_or(legs)
    }

    fn chase(&mut self, senses: &Senses) -> Input {
        let legs = self.approach(self.fighter.target(), senses);
        self.pursue(legs, senses)
    }

    /// Spends moves on a target that is getting away, or that cannot.
    fn pursue(&mut self, legs: Input, senses: &Senses) -> Input {
        let gap = self.fighter.target().map_or(0.0, |target| senses.distance(target));
        if senses.kit().npc || !(self.fighter.is_target_leaving(senses) || self.fighter.is_target_hampered()) {
            return legs;
        }
        self.hurry(legs, gap, senses)
    }

    /// Strafes round the target at the bot's preferred distance.
    fn circle(&mut self, senses: &Senses) -> Input {
        let Some(target) = self.fighter.target() else { return Input::default() };
        let offset = (target - senses.hunter.pos).xz();
        let spacing = reach::preferred(senses);
        let closing = (offset.length() - spacing).clamp(-1.0, 1.5);
        let toward = offset.normalize_or(Vec2::X);
        if senses.kit().npc {
            return Input::new(
                Buttons::empty(),
                if closing > 0.0 { skirt(toward, senses) } else { Vec2::ZERO },
                offset,
            );
        }
        if let Some(area) = senses.area_at(senses.hunter.pos, true).filter(|_| self.fighter.sharp) {
            return Input::new(Buttons::empty(), skirt((senses.hunter.pos - area.at).xz(), senses), offset);
        }
        // Strafing, or keeping its distance, would let a runner go.
        if self.fighter.is_target_leaving(senses) && offset.length() > HEELS {
            return self.pursue(Input::new(Buttons::empty(), skirt(toward, senses), offset), senses);
        }
        let way = skirt(toward * closing + toward.perp() * self.strafe_side(senses), senses);
        // A dash that readies an empowered shot is worth using in attack.
        let dash = self.fighter.sharp && senses.kit().empowered.id().is_some() && can_dash(way, senses);
        Input::new(if dash { tap(senses.hunter, Buttons::DASH) } else { Buttons::empty() }, way, offset)
    }

    /// Dashes aside (toward the attacker, for a hunter who fights up close), else guards, else hops.
    fn dodge(&mut self, senses: &Senses) -> Input {
        let hunter = senses.hunter;
        let offset = self.fighter.target().map_or(Vec2::X, |target| (target - hunter.pos).xz());
        let toward = offset.normalize_or(Vec2::X);
        let way = skirt(
            if offset.length() > reach::of_bot(senses) { toward } else { toward.perp() * self.strafe_side(senses) },
            senses,
        );
        if senses.now == self.entered && can_dash(way, senses) {
            return Input::new(Buttons::DASH, way, way);
        }
        let hop = senses.now == self.entered && is_safe(way * 4.0, senses);
        let attack = self.fighter.attack(&[Slot::Primary], senses);
        match attack {
            _ if senses.kit().shield => Input::new(Buttons::GUARD, way, offset),
            _ if hop => Input::new(Buttons::JUMP, way, offset),
            Some((buttons, aim)) => Input::new(buttons, way, aim),
            None => Input::new(Buttons::empty(), way, offset),
        }
    }

    fn strafe_side(&mut self, senses: &Senses) -> f32 {
        if senses.now >= self.strafe.1 {
            let longest = Tick::from(senses.rules.tuning.bots.strafe_time.ticks());
            self.strafe = (
                if self.rng.random_bool(0.7) { -self.strafe.0 } else { self.strafe.0 },
                senses.now + self.rng.random_range(longest / 2..=longest),
            );
        }
        self.strafe.0
    }

    fn any_place(&mut self) -> Option<Vec3> {
        self.routes.reached.choose(&mut self.rng).map(|id| self.routes.places[*id])
    }
}

/// The button of a heal that is ready, if the bot or an ally in its range is hurt.
fn needed_heal(senses: &Senses) -> Option<Buttons> {
    let (slot, heal) = ready(AttackKind::Heal, senses)?;
    let near = senses
        .allies()
        .filter(|ally| ally.stance.is_standing() && senses.distance(ally.pos) <= heal.range && senses.sees(ally));
    let lowest = near.map(|ally| ally.health).fold(senses.health, f32::min);
    (lowest < senses.rules.tuning.bots.power_health).then_some(slot.button())
}
