//! Flies one link of a route. The survey and the bots use the same pilot, so a link that passed can be repeated.

use strum::{EnumCount, IntoStaticStr};
use swoop_shared::body::Body;
use swoop_shared::hunter::{Dashing, Grind, Hunter, Mode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles, at_height};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::Tuning;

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
}

/// Where to get on a rail and where to leap off.
#[derive(Debug, Clone, Copy)]
pub struct Ride {
    pub board: Vec3,
    pub leave: Vec3,
    pub forward: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Pilot {
    pub way: Way,
    pub goal: Vec3,
    ride: Option<Ride>,
    /// Whether the hunter has left the ground or ducked.
    launched: bool,
    boarded: bool,
    ticks: u16,
}

/// Presses a button if it is up, and lets it up if it is down.
pub fn tap(hunter: &Hunter, button: Buttons) -> Buttons {
    button - hunter.held
}

pub fn floor_below(hunter: &Hunter, offset: Vec2, depth: f32, rules: &Rules) -> bool {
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
    pub fn new(way: Way, goal: Vec3, ride: Option<Ride>) -> Self {
        Self { way, goal, ride, launched: false, boarded: false, ticks: 0 }
    }

    /// Whether the attempt is over, well or badly.
    pub fn is_done(&self, hunter: &Hunter, rules: &Rules) -> bool {
        let landed = hunter.mode == Mode::Ground && (self.launched || hunter.pos.distance(self.goal) < ARRIVED);
        let too_low = self.way != Way::Rail
            && self.launched
            && hunter.vel.y < 0.0
            && hunter.pos.y < self.goal.y - hunter.moves(&rules.tuning).mantle.reach;
        let derailed = self.way != Way::Rail && matches!(hunter.mode, Mode::Grind(_));
        let patience = if self.launched { PATIENCE } else { PATIENCE / 6 };
        landed || too_low || derailed || !hunter.in_control() || self.ticks > patience
    }

    pub fn steer(&mut self, hunter: &Hunter, rules: &Rules) -> Input {
        self.ticks += 1;
        self.launched |= hunter.mode != Mode::Ground;
        self.boarded |= matches!(hunter.mode, Mode::Grind(_));
        let target = self.ride.filter(|_| !self.boarded).map_or(self.goal, |ride| ride.board);
        let offset = (target - hunter.pos).xz();
        let buttons = match (hunter.mode, self.ride) {
            (Mode::Grind(grind), Some(ride)) => return self.grind(hunter, grind, ride),
            (Mode::Ground, _) => self.launch(hunter, target, rules),
            (Mode::Dash(_), _) if is_past_peak(hunter, &rules.tuning) => Buttons::JUMP,
            (Mode::Air(_) | Mode::Glide(_), _) => self.fly(hunter, offset, rules),
            _ => Buttons::empty(),
        };
        // In the air, aim for where the momentum will not carry the hunter anyway.
        let drift = if matches!(hunter.mode, Mode::Air(_)) { hunter.vel.xz() * 0.15 } else { Vec2::ZERO };
        Input::new(buttons, (offset - drift) * 2.0, offset)
    }

    fn launch(&self, hunter: &Hunter, target: Vec3, rules: &Rules) -> Buttons {
        let offset = target - hunter.pos;
        let way = offset.xz().normalize_or_zero();
        let edge = |distance: f32| {
            !floor_below(hunter, way * distance, distance.max(hunter.moves(&rules.tuning).body.step), rules)
        };
        let body = Body::new(&rules.arena, hunter.moves(&rules.tuning), false);
        let wall = || !body.fits(hunter.pos + at_height(way * LOOK_AHEAD, LOOK_AHEAD));
        match self.way {
            Way::Jump | Way::Mantle | Way::Slide | Way::Glide if edge(LOOK_AHEAD) || wall() => {
                tap(hunter, Buttons::JUMP)
            }
            Way::DashGlide if offset.length() > LONG_GAP && edge(LOOK_AHEAD) => tap(hunter, Buttons::JUMP),
            Way::DashGlide if offset.length() <= LONG_GAP && edge(3.0 * LOOK_AHEAD) => tap(hunter, Buttons::DASH),
            Way::Rail
                if edge(LOOK_AHEAD)
                    || (offset.y > hunter.moves(&rules.tuning).rail.ground_trigger && offset.xz().length() < 3.0) =>
            {
                tap(hunter, Buttons::JUMP)
            }
            _ => Buttons::empty(),
        }
    }

    fn fly(&self, hunter: &Hunter, offset: Vec2, rules: &Rules) -> Buttons {
        let falling = matches!(hunter.mode, Mode::Air(_)) && hunter.vel.y <= 0.0;
        let depth = hunter.pos.y - self.goal.y + 1.0;
        let over_land = || {
            [0.0, 2.0].into_iter().all(|ahead| floor_below(hunter, offset.normalize_or_zero() * ahead, depth, rules))
        };
        match self.way {
            Way::Run | Way::Drop => Buttons::empty(),
            Way::Rail if self.boarded => Buttons::empty(),
            _ if offset.length() < 3.0 && self.way != Way::Rail && over_land() => Buttons::empty(),
            Way::DashGlide if falling && hunter.dash_cooldown == 0 => tap(hunter, Buttons::DASH),
            Way::Glide | Way::DashGlide if falling => tap(hunter, Buttons::JUMP),
            _ => hunter.held & Buttons::JUMP,
        }
    }

    fn grind(&self, hunter: &Hunter, grind: Grind, ride: Ride) -> Input {
        if grind.forward != ride.forward {
            return switch_back(hunter);
        }
        let leaving = hunter.pos.distance(ride.leave) < 1.5;
        let buttons = if leaving { tap(hunter, Buttons::JUMP) } else { Buttons::JUMP };
        Input::new(buttons, Vec2::ZERO, hunter.vel.xz())
    }
}
