//! Grindrails: attaching, riding, boosting, leaping and the switchback.

use super::motor;
use crate::arena::{Rail, RailId, RailPoint};
use crate::context::Step;
use crate::event::Event;
use crate::hunter::{Air, Flight, Grind, Mode, RailLock};
use crate::input::Buttons;
use crate::math::{Vec2, Vec3, Vec3Swizzles, approach, at_height, direction, lerp, turn_between};
use crate::time::{DT, count_down};

/// Slower than this along a rail, the velocity says nothing about which way to ride.
const UNDECIDED_SPEED: f32 = 0.5;
/// A rail that lies on a floor, or up to this far into it, is not behind that floor.
const EMBEDDED: f32 = 0.05;

impl Grind {
    fn travel(&self, rail: &Rail) -> Vec3 {
        rail.at(self.distance).tangent * self.sign()
    }

    fn sign(&self) -> f32 {
        if self.forward { 1.0 } else { -1.0 }
    }
}

/// Attaches to a rail whose trigger the hunter is in.
pub(super) fn catch(step: &mut Step) {
    let mode = step.hunter.mode;
    let reach = match mode {
        Mode::Ground => step.moves.rail.ground_trigger,
        Mode::Air(_) if step.held(Buttons::JUMP) && assist(step) => return,
        Mode::Air(_) | Mode::Glide(_) => step.moves.rail.air_trigger,
        _ => return,
    };
    attach(step, reach, |_| true);
}

/// Attaches a descending hunter to a rail a little way below.
pub(super) fn assist(step: &mut Step) -> bool {
    let (tuning, pos) = (&step.moves.rail, step.hunter.pos);
    let below = |place: &RailPoint| {
        (0.0..=tuning.assist_height).contains(&(pos.y - place.position.y))
            && pos.xz().distance(place.position.xz()) <= tuning.assist_width
    };
    step.hunter.vel.y <= 0.0 && attach(step, tuning.assist_height + tuning.assist_width, below)
}

fn attach(step: &mut Step, reach: f32, within: impl Fn(&RailPoint) -> bool) -> bool {
    let (tuning, hunter) = (&step.moves.rail, &mut *step.hunter);
    let unlocked = |id: RailId| hunter.rail_lock.left == 0 || hunter.rail_lock.rail != id;
    let ankles = hunter.pos + Vec3::Y * step.moves.body.radius;
    let in_the_open = |place: &RailPoint| step.arena.cast(ankles, place.position + Vec3::Y * EMBEDDED).is_none();
    let catches = |id: RailId, place: &RailPoint| unlocked(id) && within(place) && in_the_open(place);
    let Some((id, place)) = step.arena.nearest_rail(hunter.pos, reach, catches) else { return false };
    // A fall is no choice of direction, so only the level velocity counts.
    let along = hunter.vel.xz().dot(place.tangent.xz());
    let forward =
        if along.abs() > UNDECIDED_SPEED { along } else { direction(hunter.facing).dot(place.tangent.xz()) } >= 0.0;
    if step.arena.rails[usize::from(id)].left(place.distance, forward) < tuning.min_ride {
        return false;
    }
    let (distance, speed, pull) = (place.distance, along.abs(), tuning.attach_ticks.get());
    hunter.mode = Mode::Grind(Grind { rail: id, distance, forward, speed, boosting: false, pull, hop: 0 });
    hunter.flight = Flight::default();
    step.emit(Event::RailAttach);
    true
}

pub(super) fn ride(step: &mut Step, mut grind: Grind) {
    let (tuning, rail) = (&step.moves.rail, &step.arena.arena().rails[usize::from(grind.rail)]);
    let boosting = step.held(Buttons::JUMP);
    if boosting && !grind.boosting {
        step.emit(Event::RailBoost);
    }
    grind.boosting = boosting;
    let along = step.wish.dot(grind.travel(rail).xz().normalize_or_zero());
    let wanted = if boosting {
        tuning.boost
    } else {
        tuning.speed + along * if along > 0.0 { tuning.push } else { tuning.brake }
    };
    grind.speed = approach(grind.speed, wanted, tuning.acceleration * DT);

    let mut offset = Vec3::ZERO;
    if grind.pull > 0 {
        offset = (step.hunter.pos - rail.at(grind.distance).position) * (1.0 - 1.0 / f32::from(grind.pull));
        grind.pull -= 1;
    }
    if count_down(&mut grind.hop) {
        step.emit(Event::RailAttach);
    }
    let hop = f32::from(grind.hop) / tuning.switchback_ticks.0;
    offset.y += 4.0 * tuning.switchback_height * hop * (1.0 - hop);

    let place = rail.at(grind.distance + grind.sign() * grind.speed * DT);
    grind.distance = place.distance;
    let target = place.position + offset;
    let delta = target - step.hunter.pos;
    let mut vel = delta / DT;
    step.body().fly(&mut step.hunter.pos, &mut vel, delta.y);
    step.hunter.vel = place.tangent * grind.sign() * grind.speed;
    step.hunter.mode = Mode::Grind(grind);
    motor::head(step, step.hunter.vel.xz());

    let blocked = step.hunter.pos.distance(target) > step.moves.body.radius;
    if blocked || rail.left(grind.distance, grind.forward) <= 0.0 {
        let mut air = Air::new(step.moves);
        if blocked {
            step.hunter.vel = Vec3::ZERO;
        } else {
            air.rail_coyote = tuning.coyote_ticks.get();
        }
        let_go(step);
        step.hunter.mode = Mode::Air(air);
        step.emit(Event::RailExit);
    }
}

/// Releasing jump leaps, on a rail or just past its end.
pub(super) fn release(step: &mut Step) {
    if !step.released(Buttons::JUMP) {
        return;
    }
    let (tuning, vel) = (&step.moves.rail, step.hunter.vel.xz());
    match step.hunter.mode {
        Mode::Grind(grind) if grind.is_hopping() => {}
        Mode::Grind(grind)
            if vel != Vec2::ZERO && turn_between(-vel, step.aim()).abs() <= tuning.switchback.to_radians() =>
        {
            let hop = tuning.switchback_ticks.get();
            step.hunter.mode = Mode::Grind(Grind { forward: !grind.forward, speed: 0.0, hop, ..grind });
            step.emit(Event::Switchback);
        }
        Mode::Grind(grind) => leap(step, grind.speed),
        Mode::Air(air) if air.rail_coyote > 0 => leap(step, vel.length()),
        _ => {}
    }
}

fn leap(step: &mut Step, speed: f32) {
    let (tuning, aim) = (&step.moves.rail, step.aim());
    let along = step.hunter.vel.xz().normalize_or_zero().dot(aim);
    let share = lerp(tuning.leap_side, if along > 0.0 { 1.0 } else { tuning.leap_back }, along.abs());
    let mut air = Air::jumping(step.moves);
    air.keeps_speed = true;
    let_go(step);
    motor::head(step, aim);
    step.hunter.vel = at_height(aim * speed * share, tuning.leap_lift);
    step.hunter.mode = Mode::Air(air);
    step.emit(Event::RailJump);
}

/// Locks out the rail being ridden, if any. The caller sets the next mode.
pub(crate) fn let_go(step: &mut Step) {
    if let Mode::Grind(grind) = step.hunter.mode {
        step.hunter.rail_lock = RailLock { rail: grind.rail, left: step.moves.rail.lockout_ticks.get() };
    }
}
