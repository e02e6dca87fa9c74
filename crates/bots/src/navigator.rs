//! Gets a bot somewhere: plans a route, follows it link by link, and saves the bot when it falls.

use std::collections::VecDeque;
use std::f32::consts::TAU;

use rand::RngExt;
use rand_pcg::Pcg32;
use strum::EnumCount;
use swoop_shared::hunter::Mode;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height, direction};
use swoop_shared::time::{TICK_HZ, Tick, count_down};

use crate::Senses;
use crate::pilot::{Pilot, Way, floor_below, switch_back, tap};
use crate::routes::{Edge, Routes, is_harmful};

/// A route is kept at least this long while its goal moves.
const REPLAN_TICKS: Tick = TICK_HZ / 2;
/// A goal that has moved this far needs a new route.
const GOAL_SLACK: f32 = 3.0;
/// How far down a floor still counts as ground to walk on.
const SAFE_DROP: f32 = 6.0;
/// A bot that stays this near one place for this long, or pushes against something for a third of it, is stuck.
const LINGER_METRES: f32 = 1.5;
const LINGER_TICKS: u16 = 4 * TICK_HZ as u16;

pub(super) struct Navigator {
    legs: VecDeque<Pilot>,
    /// The goal of the last plan, and when it was made.
    planned: Option<(Vec3, Tick)>,
    /// What this bot multiplies each way's cost by, so that bots take different routes.
    taste: [f32; Way::COUNT],
    /// Whether it has already turned round on the rail that caught it.
    switched: bool,
    /// Where it has been lingering, and how impatient it has grown.
    lingering: (Vec3, u16),
    /// The way that it is walking to get unstuck, and for how many more ticks.
    wander: (Vec2, u16),
    /// How often it has tried that here.
    wanders: u8,
}

impl Navigator {
    pub fn new(rng: &mut Pcg32) -> Self {
        let mut taste = [0.0; Way::COUNT].map(|_| rng.random_range(0.4..1.6));
        taste[Way::Run as usize] = 1.0;
        Self {
            legs: VecDeque::new(),
            planned: None,
            taste,
            switched: false,
            lingering: (Vec3::ZERO, 0),
            wander: (Vec2::ZERO, 0),
            wanders: 0,
        }
    }

    pub fn forget(&mut self) {
        self.legs.clear();
        self.planned = None;
    }

    /// Whether the bot is off the ground on purpose, on a link that it must finish.
    pub fn is_committed(&self, senses: &Senses) -> bool {
        let flying = |leg: &Pilot| leg.way != Way::Run && !leg.is_done(senses.hunter, senses.moment());
        senses.hunter.mode != Mode::Ground && self.legs.front().is_some_and(flying)
    }

    /// Whether the current link leaves the aim and the buttons free for fighting.
    pub fn is_running(&self) -> bool {
        self.legs.front().is_none_or(|leg| leg.way == Way::Run)
    }

    /// Carries on with the current link.
    pub fn proceed(&mut self, senses: &Senses) -> Option<Input> {
        let leg = self.legs.front_mut()?;
        if leg.way == Way::DashGlide && senses.hunter.mode == Mode::Ground && senses.hunter.dash_cooldown > 0 {
            return Some(Input::default());
        }
        // One who is on a mover by chance stays there until there is ground to step onto.
        let ahead = (leg.goal - senses.hunter.pos).xz().normalize_or_zero();
        if senses.hunter.ride.is_aboard && leg.way == Way::Run && !is_safe(ahead, senses) {
            return Some(Input::default());
        }
        Some(leg.steer(senses.hunter, senses.moment()))
    }

    /// The input toward `goal`, or `None` when the bot is there or has no way there.
    pub fn go(&mut self, goal: Vec3, senses: &Senses, routes: &Routes) -> Option<Input> {
        let hunter = senses.hunter;
        while let Some(leg) = self.legs.pop_front_if(|leg| leg.is_done(hunter, senses.moment())) {
            // Only a run ends where it was meant to. After anything else the route starts from where the bot is.
            if leg.way != Way::Run || senses.distance(leg.goal) > routes.spacing {
                self.forget();
            }
        }
        let due = |(old, when): (Vec3, Tick)| {
            senses.now.abs_diff(when) >= REPLAN_TICKS
                && self.is_running()
                && (old.distance(goal) > GOAL_SLACK || self.legs.is_empty())
        };
        if matches!(hunter.mode, Mode::Ground | Mode::Slide(_)) && self.planned.is_none_or(due) {
            self.plan(goal, senses, routes);
        }
        self.proceed(senses)
    }

    fn plan(&mut self, goal: Vec3, senses: &Senses, routes: &Routes) {
        let hunter = senses.hunter;
        let cost = |link: &Edge| {
            let wait = if link.way == Way::DashGlide { hunter.dash_cooldown } else { 0 };
            (f32::from(link.ticks) * self.taste[link.way as usize]) as u32 + u32::from(wait)
        };
        self.legs = routes.plan(hunter.pos, goal, hunter.kit, cost).unwrap_or_default().into();
        self.planned = Some((goal, senses.now));
        // Skip a first place that lies behind, or each new plan would start with a step back.
        if let (Some(first), Some(second)) = (self.legs.front(), self.legs.get(1))
            && second.way == Way::Run
            && (first.goal - hunter.pos).dot(second.goal - first.goal) < 0.0
            && is_safe((second.goal - hunter.pos).xz() / 2.0, senses)
        {
            self.legs.pop_front();
        }
        self.legs.pop_front_if(|leg| leg.is_done(hunter, senses.moment()));
    }

    /// Whether the bot is over the abyss, or on a rail, with no plan for it.
    pub fn is_lost(&mut self, senses: &Senses) -> bool {
        self.switched &= senses.hunter.mode != Mode::Ground;
        match senses.hunter.mode {
            _ if self.is_committed(senses) => false,
            Mode::Grind(_) | Mode::Glide(_) => true,
            Mode::Air(_) => {
                let depth = senses.hunter.pos.y - senses.rules.arena.layout.abyss;
                !floor_below(senses.hunter, senses.hunter.vel.xz() * 0.3, depth, senses.moment())
            }
            _ => false,
        }
    }

    /// No survey covers every nook. A bot that is getting nowhere walks off a little way, and plans from there.
    pub fn watch_progress(&mut self, input: Input, senses: &Senses, rng: &mut Pcg32) {
        count_down(&mut self.wander.1);
        if senses.distance(self.lingering.0) > LINGER_METRES {
            self.lingering = (senses.hunter.pos, 0);
            self.wanders = 0;
        }
        self.lingering.1 += match self.legs.front() {
            Some(leg) if leg.is_waiting() => u16::from(senses.now.is_multiple_of(2)),
            _ if input.movement() == Vec2::ZERO => 1,
            _ => 3,
        };
        if self.lingering.1 > LINGER_TICKS {
            let mut ways = (0..16).map(|_| direction(f32::from(rng.random_range(0..16_u8)) * TAU / 16.0));
            let open =
                ways.find(|way| is_clear(*way * 2.0 * LINGER_METRES, senses) && is_safe(*way * LINGER_METRES, senses));
            self.wanders = self.wanders.saturating_add(1);
            self.wander = (open.unwrap_or_else(|| direction(rng.random_range(0.0..TAU))), rng.random_range(20..90));
            self.lingering.1 = 0;
            self.forget();
        }
    }

    pub fn is_wandering(&self) -> bool {
        self.wander.1 > 0
    }

    /// Gets back to firm ground.
    pub fn recover(&mut self, senses: &Senses, routes: &Routes) -> Input {
        let hunter = senses.hunter;
        self.legs.clear();
        // On a perch or in a pit, it leaps whatever lies that way.
        if self.is_wandering()
            && self.wanders > 1
            && matches!(hunter.mode, Mode::Ground | Mode::Slide(_) | Mode::Air(_))
        {
            let buttons =
                if hunter.mode == Mode::Ground { tap(hunter, Buttons::JUMP) } else { hunter.held & Buttons::JUMP };
            return Input::new(buttons, self.wander.0, self.wander.0);
        }
        if self.is_wandering() && !self.is_lost(senses) {
            return Input::new(Buttons::empty(), skirt(self.wander.0, senses), self.wander.0);
        }
        if let Mode::Grind(grind) = hunter.mode {
            self.switched |= grind.is_hopping();
            let travel = hunter.vel.xz().normalize_or_zero();
            if !self.switched && self.planned.is_some_and(|(goal, _)| (goal - hunter.pos).xz().dot(travel) < 0.0) {
                return switch_back(hunter);
            }
            let mut ways = [0.0, 1.2, -1.2].into_iter().map(|turn| direction(turn).rotate(travel));
            let landing = ways.find(|way| [3.0, 6.0, 9.0].into_iter().all(|far| is_safe(*way * far, senses)));
            let buttons = if landing.is_some() { tap(hunter, Buttons::JUMP) } else { Buttons::JUMP };
            return Input::new(buttons, Vec2::ZERO, landing.unwrap_or(travel));
        }

        // The nearest place that is not out of a mantle's reach, seen from where the momentum leads.
        let ahead = hunter.pos + hunter.vel.with_y(0.0) * 0.4;
        let reachable = |place: &Vec3| place.y <= hunter.pos.y + senses.moves().mantle.reach;
        let places = routes.around(ahead, 30.0).into_iter().map(|id| routes.places[id]).filter(reachable);
        let refuge =
            places.min_by(|a, b| a.xz().distance_squared(ahead.xz()).total_cmp(&b.xz().distance_squared(ahead.xz())));
        let offset = refuge.map_or(Vec2::ZERO, |refuge| (refuge - hunter.pos).xz());
        let buttons = match hunter.mode {
            _ if is_safe(Vec2::ZERO, senses) && is_safe(hunter.vel.xz() * 0.3, senses) => Buttons::empty(),
            Mode::Glide(_) => Buttons::JUMP,
            _ => tap(hunter, Buttons::JUMP),
        };
        Input::new(buttons, offset, offset)
    }
}

/// Whether there is ground that does no harm at an offset from the bot, or not far below it.
pub(super) fn is_safe(offset: Vec2, senses: &Senses) -> bool {
    let (hunter, rules) = (senses.hunter, senses.moment());
    let there = hunter.pos + at_height(offset, 0.0);
    let floor = hunter.body(rules).floor(there, offset.length().min(1.0), SAFE_DROP);
    floor.is_some_and(|y| !is_harmful(there.with_y(y), hunter.height(rules.tuning), senses.rules))
}

/// Whether nothing higher than a step stands on the straight way to an offset from the bot.
pub(super) fn is_clear(offset: Vec2, senses: &Senses) -> bool {
    let hunter = senses.hunter;
    let body = hunter.body(senses.moment());
    let lift = if hunter.low { 0.0 } else { body.step };
    (1..=8_u8).all(|part| body.fits(hunter.pos + at_height(offset * f32::from(part) / 8.0, lift)))
}

/// `way`, bent as little as will keep the bot off an edge.
pub(super) fn skirt(way: Vec2, senses: &Senses) -> Vec2 {
    let bends =
        [0.0, 0.8, -0.8, 1.6, -1.6, 3.1].into_iter().map(|turn| direction(turn).rotate(way.normalize_or_zero()));
    bends.into_iter().find(|way| is_safe(*way * 0.6, senses) && is_safe(*way * 1.5, senses)).unwrap_or_default()
}
