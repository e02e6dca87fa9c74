//! Flies one link of a route. The survey and the bots use the same pilot, so a link that passed can be repeated.

use strum::{EnumCount, IntoStaticStr};
use swoop_shared::body::Body;
use swoop_shared::hunter::{Dashing, Hunter, Mode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Moment;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::Tuning;

use crate::ferry::Ferry;

/// How near the goal counts as there.
pub const ARRIVED: f32 = 0.7;
/// How far ahead an edge or a wall makes the pilot act.
const LOOK_AHEAD: f32 = 0.5;
/// Over a longer gap than this, a dash + glide starts from the top of a jump: slower, but farther.
const LONG_GAP: f32 = 24.0;
const PATIENCE: u16 = 12 * TICK_HZ as u16;

/// How a link is crossed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, EnumCount, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Way {
    Run,
    /// Running off a ledge.
    Drop,
    Jump,
    /// A jump that ends in a mantle.
    Mantle,
    Slide,
    Glide,
    DashGlide,
    Rail,
    Pad,
    Portal,
    Mover,
}

/// What a link goes by way of.
#[derive(Debug, Clone, Copy)]
pub enum Via {
    /// Where to get on, and where to leap off.
    Rail {
        board: Vec3,
        leave: Vec3,
        forward: bool,
    },
    /// A point in a pad or a portal.
    Zone(Vec3),
    Mover(Ferry),
}

#[derive(Debug, Clone, Copy)]
pub struct Pilot {
    pub way: Way,
    pub goal: Vec3,
    via: Option<Via>,
    /// Whether the hunter has left the ground or ducked.
    launched: bool,
    /// Whether the rail, pad or portal has taken it.
    boarded: bool,
    ticks: u16,
}

/// Presses a button if it is up, and lets it up if it is down.
pub fn tap(hunter: &Hunter, button: Buttons) -> Buttons {
    button - hunter.held
}

pub fn floor_below(hunter: &Hunter, offset: Vec2, depth: f32, rules: Moment) -> bool {
    hunter.body(rules).floor(hunter.pos + at_height(offset, 0.0), offset.length().min(1.0), depth).is_some()
}

/// Whether the hunter's dash has begun to slow, which is when a glider gets the most out of it.
pub fn is_past_peak(hunter: &Hunter, tuning: &Tuning) -> bool {
    let Mode::Dash(Dashing { tick, .. }) = hunter.mode else { return false };
    hunter.dash(tuning).is_some_and(|dash| dash.speed(tick + 1) < dash.speed(tick))
}

/// Turns round on a rail: boost, then release while aiming straight back.
pub fn switch_back(hunter: &Hunter) -> Input {
    Input::new(tap(hunter, Buttons::JUMP), Vec2::ZERO, -hunter.vel.xz())
}

impl Pilot {
    pub fn new(way: Way, goal: Vec3, via: Option<Via>) -> Self {
        Self { way, goal, via, launched: false, boarded: false, ticks: 0 }
    }

    /// Whether the attempt is over, well or badly.
    pub fn is_done(&self, hunter: &Hunter, rules: Moment) -> bool {
        if let Some(Via::Mover(ferry)) = self.via {
            return ferry.is_done(hunter, self.goal, self.ticks, rules);
        }
        let landed = hunter.mode == Mode::Ground && (self.launched || self.has_arrived(hunter));
        let too_low = self.via.is_none()
            && self.launched
            && hunter.vel.y < 0.0
            && hunter.pos.y < self.goal.y - hunter.moves(rules.tuning).mantle.reach;
        let derailed = self.way != Way::Rail && matches!(hunter.mode, Mode::Grind(_));
        let patience = if self.launched { PATIENCE } else { PATIENCE / 6 };
        landed || too_low || derailed || !hunter.in_control() || self.ticks > patience
    }

    pub fn steer(&mut self, hunter: &Hunter, rules: Moment) -> Input {
        self.ticks += 1;
        if let Some(Via::Mover(ferry)) = &mut self.via {
            return match ferry.target(hunter, self.goal, rules) {
                Some(target) => Self::new(Way::Jump, target, None).steer(hunter, rules),
                None => Input::default(),
            };
        }
        self.launched |= hunter.mode != Mode::Ground;
        self.boarded |=
            matches!(hunter.mode, Mode::Grind(_) | Mode::Thrown(_)) || (self.way == Way::Portal && hunter.ported);
        let target = match self.via {
            Some(Via::Rail { board: at, .. } | Via::Zone(at)) if !self.boarded => at,
            _ => self.goal,
        };
        let offset = (target - hunter.pos).xz();
        let buttons = match (hunter.mode, self.via) {
            (Mode::Grind(grind), Some(Via::Rail { leave, forward, .. })) => {
                return ride(hunter, grind.forward == forward, leave);
            }
            (Mode::Ground, _) => self.launch(hunter, target, rules),
            (Mode::Dash(_), _) if is_past_peak(hunter, rules.tuning) => Buttons::JUMP,
            (Mode::Air(_) | Mode::Glide(_), _) => self.fly(hunter, offset, rules),
            _ => Buttons::empty(),
        };
        // In the air, aim for where the momentum will not carry the hunter anyway.
        let drift = if matches!(hunter.mode, Mode::Air(_)) { hunter.vel.xz() * 0.15 } else { Vec2::ZERO };
        Input::new(buttons, (offset - drift) * 2.0, offset)
    }

    /// A portal puts the hunter on its goal, which may lie right beside the start.
    fn has_arrived(&self, hunter: &Hunter) -> bool {
        match self.way {
            Way::Portal => hunter.ported,
            Way::Pad => false,
            _ => hunter.pos.distance(self.goal) < ARRIVED,
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.via, Some(Via::Mover(ferry)) if ferry.is_waiting())
    }

    fn launch(&self, hunter: &Hunter, target: Vec3, rules: Moment) -> Buttons {
        let offset = target - hunter.pos;
        let way = offset.xz().normalize_or_zero();
        let edge = |distance: f32| !floor_below(hunter, way * distance, distance.max(hunter.body(rules).step), rules);
        let body = Body::new(rules.arena, hunter.moves(rules.tuning), false);
        let wall = || !body.fits(hunter.pos + at_height(way * LOOK_AHEAD, LOOK_AHEAD.max(body.step + 0.05)));
        match self.way {
            Way::Jump | Way::Mantle | Way::Slide | Way::Glide if edge(LOOK_AHEAD) || wall() => {
                tap(hunter, Buttons::JUMP)
            }
            Way::DashGlide if offset.length() > LONG_GAP && edge(LOOK_AHEAD) => tap(hunter, Buttons::JUMP),
            Way::DashGlide if offset.length() <= LONG_GAP && edge(3.0 * LOOK_AHEAD) => tap(hunter, Buttons::DASH),
            Way::Pad | Way::Portal if edge(LOOK_AHEAD) || (offset.y > body.step && offset.xz().length() < 3.0) => {
                tap(hunter, Buttons::JUMP)
            }
            Way::Rail
                if edge(LOOK_AHEAD)
                    || (offset.y > hunter.moves(rules.tuning).rail.ground_trigger && offset.xz().length() < 3.0) =>
            {
                tap(hunter, Buttons::JUMP)
            }
            _ => Buttons::empty(),
        }
    }

    fn fly(&self, hunter: &Hunter, offset: Vec2, rules: Moment) -> Buttons {
        let falling = matches!(hunter.mode, Mode::Air(_)) && hunter.vel.y <= 0.0;
        let depth = hunter.pos.y - self.goal.y + 1.0;
        let over_land = || {
            [0.0, 2.0].into_iter().all(|ahead| floor_below(hunter, offset.normalize_or_zero() * ahead, depth, rules))
        };
        match self.way {
            Way::Run | Way::Drop => Buttons::empty(),
            Way::Rail | Way::Pad | Way::Portal if self.boarded => Buttons::empty(),
            _ if offset.length() < 3.0 && self.via.is_none() && over_land() => Buttons::empty(),
            Way::DashGlide if falling && hunter.dash_cooldown == 0 => tap(hunter, Buttons::DASH),
            Way::Glide | Way::DashGlide if falling => tap(hunter, Buttons::JUMP),
            _ => hunter.held & Buttons::JUMP,
        }
    }
}

fn ride(hunter: &Hunter, is_right_way: bool, leave: Vec3) -> Input {
    if !is_right_way {
        return switch_back(hunter);
    }
    let buttons = if hunter.pos.distance(leave) < 1.5 { tap(hunter, Buttons::JUMP) } else { Buttons::JUMP };
    Input::new(buttons, Vec2::ZERO, hunter.vel.xz())
}
