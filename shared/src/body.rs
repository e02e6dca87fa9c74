//! Moves the hunter's capsule through the arena: collide and slide, steps, slopes and extended edges.
//!
//! A move is cut into pieces shorter than the capsule's radius, so no wall is thin enough to pass. After each piece
//! the capsule is set on its floor and pushed level out of walls. Pushes never lift it, so a slope that is too
//! steep to be a floor cannot be climbed.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use crate::arena::{ArenaAt, MoverId};
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height, direction, ops};
use crate::time::DT;
use crate::tuning::{BodyShape, Moves};

/// An overlap this shallow is rounding, not contact.
const TOLERANCE: f32 = 5e-4;
/// A piece that is blocked is halved until it is this short.
const SHORTEST_PIECE: f32 = 0.01;
/// Longer than any tuning moves a hunter in a tick. It bounds the work that a corrupt state can cause.
const LONGEST_MOVE: f32 = 20.0;
/// Enough to leave a corner of two walls under a sloping roof.
const MAX_PUSHES: usize = 4;
/// Room is looked for on this many rings, this many metres apart.
const ROOM_RINGS: u8 = 32;
const ROOM_GAP: f32 = 0.25;

#[derive(Clone, Copy)]
pub struct Body<'a> {
    arena: ArenaAt<'a>,
    shape: &'a BodyShape,
    height: f32,
    /// The highest step that it walks up or down.
    pub step: f32,
    /// The steepest floor, as rise over run.
    pub max_slope: f32,
}

/// What a move met.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moved {
    /// It ended on a floor, or wedged between slopes.
    pub supported: bool,
    /// The level normal of the last wall that pushed back.
    pub wall: Option<Vec2>,
}

/// How far above and below its feet a piece of a move looks for a floor.
#[derive(Clone, Copy)]
struct Reach {
    up: f32,
    down: f32,
}

impl<'a> Body<'a> {
    pub fn new(arena: impl Into<ArenaAt<'a>>, moves: &'a Moves, low: bool) -> Self {
        let (arena, shape) = (arena.into(), &moves.body);
        let step = arena.layout.step.unwrap_or(shape.step);
        let height = shape.height_when(low);
        Self { arena, shape, height, step, max_slope: ops::tan(shape.max_slope.to_radians()) + 1e-4 }
    }

    /// Whether the body touches no solid with its feet here.
    pub fn fits(&self, feet: Vec3) -> bool {
        self.overlap(feet) <= TOLERANCE
    }

    /// Whether nothing is in the way from `feet` straight up to the height `to`.
    pub fn can_rise(&self, feet: Vec3, to: f32) -> bool {
        Self { height: self.height + (to - feet.y).max(0.0), ..*self }.fits(feet)
    }

    /// How deep in a solid the body is.
    pub fn overlap(&self, feet: Vec3) -> f32 {
        match self.arena.deepest_contact(feet, self.height, self.shape.radius) {
            Some(contact) if contact.depth > TOLERANCE => contact.depth,
            _ if self.arena.is_in_brush(feet + Vec3::Y * self.shape.radius) => self.shape.radius,
            contact => contact.map_or(0.0, |contact| contact.depth),
        }
    }

    /// Whether it [seems](ArenaAt::is_behind_faces) to be inside a mesh, though it may touch none of its faces.
    pub fn seems_inside(&self, feet: Vec3) -> bool {
        self.arena.is_behind_faces(feet + Vec3::Y * self.height / 2.0)
    }

    pub fn has_footing(&self, feet: Vec3) -> bool {
        self.floor(feet, 0.0, 0.0).is_some()
    }

    /// The height of the feet on the highest floor from `up` above `feet` to `down` below.
    pub fn floor(&self, feet: Vec3, up: f32, down: f32) -> Option<f32> {
        self.footing(feet, up, down).map(|(height, _)| height)
    }

    /// The same, with the mover that the floor belongs to.
    pub fn footing(&self, feet: Vec3, up: f32, down: f32) -> Option<(f32, Option<MoverId>)> {
        let (top, bottom) = (feet.y + up + TOLERANCE, feet.y - down - TOLERANCE);
        let (mut highest, mut holds, mut carrier) = (f32::MIN, false, None);
        self.arena.supports(
            feet.xz(),
            self.shape.radius,
            [bottom - self.shape.radius, top],
            self.max_slope,
            |support, mover| {
                // Within the extended edge a top holds the hunter level. Beyond it the capsule only rounds over the
                // lip, which smooths steps but holds nobody.
                let within = support.overhang <= self.shape.edge;
                let rest = if within { support.rest.max(support.surface) } else { support.rest };
                if support.surface <= top && rest >= bottom {
                    // Level with firm ground, a mover carries nobody off.
                    if rest > highest + 2.0 * TOLERANCE {
                        carrier = mover;
                    }
                    highest = highest.max(rest);
                    holds |= within;
                }
            },
        );
        holds.then_some((highest, carrier))
    }

    /// Of the floors within `reach` above or below `feet` that the body fits on, the one nearest in height.
    pub fn nearest_floor(&self, feet: Vec3, reach: f32) -> Option<Vec3> {
        let mut nearest: Option<Vec3> = None;
        self.arena.supports(
            feet.xz(),
            self.shape.radius,
            [feet.y - reach, feet.y + reach],
            self.max_slope,
            |support, _| {
                let place = self.floor(feet.with_y(support.surface), self.step, 0.0).map(|y| feet.with_y(y));
                let gap = |place: Vec3| (place.y - feet.y).abs();
                if let Some(place) =
                    place.filter(|place| gap(*place) <= nearest.map_or(reach, gap) && self.fits(*place))
                {
                    nearest = Some(place);
                }
            },
        );
        nearest
    }

    /// The place on the floor that is nearly at `feet`, if the body fits there.
    pub fn standing_at(&self, feet: Vec3, up: f32, down: f32) -> Option<Vec3> {
        self.floor(feet, up, down).map(|y| feet.with_y(y)).filter(|place| self.fits(*place))
    }

    /// Of the places within some metres where the body fits and that `accept` takes, about the nearest.
    pub fn room_near(&self, feet: Vec3, accept: impl Fn(Vec3) -> bool) -> Option<Vec3> {
        let level = (0..8_u8).map(|eighth| at_height(direction(f32::from(eighth) * TAU / 8.0), 0.0));
        let ways = level.clone().chain([Vec3::Y]).chain(level.map(|way| (way + Vec3::Y) * FRAC_1_SQRT_2));
        let mut places =
            (1..=ROOM_RINGS).flat_map(|ring| ways.clone().map(move |way| feet + way * ROOM_GAP * f32::from(ring)));
        places.find(|place| self.fits(*place) && accept(*place))
    }

    /// Leaves what it overlaps, by pushes that nothing else is in the way of. `None` if it is squeezed.
    pub fn pushed_out(&self, mut feet: Vec3) -> Option<Vec3> {
        for _ in 0..MAX_PUSHES {
            match self.arena.deepest_contact(feet, self.height, self.shape.radius) {
                Some(contact) if contact.depth > TOLERANCE => feet = self.shifted(feet, contact.normal * contact.depth),
                _ => break,
            }
        }
        self.fits(feet).then_some(feet)
    }

    /// Where the feet get to by `delta`, among what never moves.
    pub fn shifted(&self, mut feet: Vec3, delta: Vec3) -> Vec3 {
        Self { arena: self.arena.arena().still(), ..*self }.fly(&mut feet, &mut (delta / DT), delta.y);
        feet
    }

    /// A place near `feet` where the body fits.
    pub fn freed(&self, mut feet: Vec3) -> Vec3 {
        let start = feet;
        for pushes in 0.. {
            match self.arena.deepest_contact(feet, self.height, self.shape.radius) {
                Some(contact) if contact.depth > TOLERANCE && pushes < MAX_PUSHES => {
                    feet += contact.normal * contact.depth
                }
                _ if self.fits(feet) => break,
                // An imported level may have a roof, so there the nearest room comes first.
                _ if pushes == MAX_PUSHES && !self.arena.shapes.faces.is_empty() => {
                    feet = self.room_near(start, |_| true).unwrap_or(feet)
                }
                _ if pushes < MAX_PUSHES => {}
                // Squeezed from several sides. There is always room above.
                _ => feet.y += self.shape.radius,
            }
        }
        feet
    }

    /// One tick of `vel` along the ground, following it up and down steps and slopes.
    pub fn walk(&self, pos: &mut Vec3, vel: &mut Vec3) -> Moved {
        let reach = self.step.max(self.piece() * self.max_slope);
        let (from, delta) = ((*pos, *vel), vel.with_y(0.0) * DT);
        let (mut moved, blocked) = self.sweep(pos, vel, delta, Some(Reach { up: reach, down: reach }));
        // Wedged just above a floor, the body cannot step down to it.
        if blocked && !self.has_footing(from.0) {
            (*pos, *vel) = from;
            moved = self.sweep(pos, vel, delta, Some(Reach { up: reach, down: 0.0 })).0;
        }
        moved.supported = moved.supported || self.is_wedged(*pos);
        moved
    }

    /// Whether it gets from one place on a floor to another in a straight line, without leaving the ground.
    pub fn walks_between(&self, mut feet: Vec3, goal: Vec3) -> bool {
        let pieces = (feet.xz().distance(goal.xz()) / self.piece()).ceil();
        let stride = (goal - feet).with_y(0.0) / pieces / DT;
        let is_clear = |moved: Moved| moved.supported && moved.wall.is_none();
        (0..pieces as u32).all(|_| is_clear(self.walk(&mut feet, &mut { stride })))
            && feet.distance(goal) < self.piece()
    }

    /// One tick through the air: level by `vel`, then up or down by `rise`.
    pub fn fly(&self, pos: &mut Vec3, vel: &mut Vec3, rise: f32) -> Moved {
        let level = vel.with_y(0.0) * DT;
        // Flying into a slope rides up it, by no more than the slope explains.
        let up = level.length().min(self.piece()) * self.max_slope;
        let across = self.sweep(pos, vel, level, Some(Reach { up, down: 0.0 })).0;
        if rise == 0.0 {
            return across;
        }
        let (along, blocked) =
            self.sweep(pos, vel, Vec3::Y * rise, (rise < 0.0).then_some(Reach { up: 0.0, down: 0.0 }));
        let supported = rise < 0.0 && (along.supported || blocked);
        if supported || blocked {
            vel.y = 0.0;
        }
        Moved { supported, wall: across.wall.or(along.wall) }
    }

    /// Held up by slopes that are each too steep to stand on, as at the bottom of a V.
    fn is_wedged(&self, mut pos: Vec3) -> bool {
        self.sweep(&mut pos, &mut Vec3::default(), Vec3::NEG_Y * 3.0 * SHORTEST_PIECE, None).1
    }

    fn piece(&self) -> f32 {
        self.shape.radius / 2.0
    }

    /// Moves by `delta`, which is level or upright. Also says whether something stopped it short.
    fn sweep(&self, pos: &mut Vec3, vel: &mut Vec3, delta: Vec3, reach: Option<Reach>) -> (Moved, bool) {
        let (heading, length) = delta.normalize_and_length();
        let mut left = length.min(LONGEST_MOVE);
        let mut piece = self.piece();
        let mut moved = Moved::default();
        loop {
            let length = piece.min(left);
            if let Some(placed) = self.place(pos, vel, heading * length, reach) {
                moved = Moved { wall: placed.wall.or(moved.wall), ..placed };
                left -= length;
                if left <= 0.0 || (moved.supported && delta.y < 0.0) {
                    return (moved, false);
                }
            } else if length > SHORTEST_PIECE {
                piece = length / 2.0;
            } else {
                if delta.y == 0.0 {
                    *vel = Vec3::Y * vel.y;
                    moved.supported = reach.is_some_and(|reach| self.floor(*pos, 0.0, reach.down).is_some());
                }
                return (moved, true);
            }
        }
    }

    /// Takes one piece of a move, unless no place near its end fits.
    fn place(&self, pos: &mut Vec3, vel: &mut Vec3, piece: Vec3, reach: Option<Reach>) -> Option<Moved> {
        let wanted = *pos + piece;
        let (mut at, mut slid, mut wall) = (wanted.xz(), vel.xz(), None::<Vec2>);
        for _ in 0..=MAX_PUSHES {
            let floor = reach.and_then(|reach| self.floor(at_height(at, pos.y), reach.up, reach.down - piece.y));
            let feet = at_height(at, floor.unwrap_or(wanted.y));
            let contact = self.arena.deepest_contact(feet, self.height, self.shape.radius);
            let Some(contact) = contact.filter(|contact| contact.depth > TOLERANCE) else {
                (*pos, *vel) = (feet, at_height(slid, vel.y));
                return Some(Moved { supported: floor.is_some(), wall });
            };

            let (normal, level_share) = contact.normal.xz().normalize_and_length();
            let depth = contact.depth / level_share;
            match wall.filter(|first| first.dot(normal) < 0.0) {
                // In a corner, leaving one wall along the other ends exactly in the crease, so nothing shakes.
                Some(first) => {
                    at += first.perp() * depth / first.perp().dot(normal);
                    slid = if slid.dot(normal) < 0.0 { Vec2::ZERO } else { slid };
                }
                None => {
                    at += normal * depth;
                    slid -= normal * slid.dot(normal).min(0.0);
                }
            }
            wall = Some(normal);
            // A push this long, or without end, means a roof or walls that face each other.
            if !at.is_finite() || at.distance(wanted.xz()) > self.shape.radius {
                break;
            }
        }
        None
    }
}
