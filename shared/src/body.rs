//! Moves the hunter's capsule through the arena: collide and slide, steps, slopes and extended edges.
//!
//! A move is cut into pieces shorter than the capsule's radius, so no wall is thin enough to pass. After each piece
//! the capsule is set on its floor and pushed level out of walls. Pushes never lift it, so a slope that is too
//! steep to be a floor cannot be climbed.

use crate::arena::Arena;
use crate::math::{Vec2, Vec3, Vec3Swizzles, at_height, ops};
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

#[derive(Clone, Copy)]
pub struct Body<'a> {
    arena: &'a Arena,
    shape: &'a BodyShape,
    height: f32,
    /// The steepest floor, as rise over run.
    max_slope: f32,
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
    pub fn new(arena: &'a Arena, moves: &'a Moves, low: bool) -> Self {
        let shape = &moves.body;
        let height = shape.height_when(low);
        Self { arena, shape, height, max_slope: ops::tan(shape.max_slope.to_radians()) + 1e-4 }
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
        self.arena.deepest_contact(feet, self.height, self.shape.radius).map_or(0.0, |contact| contact.depth)
    }

    pub fn has_footing(&self, feet: Vec3) -> bool {
        self.floor(feet, 0.0, 0.0).is_some()
    }

    /// The height of the feet on the highest floor from `up` above `feet` to `down` below.
    pub fn floor(&self, feet: Vec3, up: f32, down: f32) -> Option<f32> {
        let (top, bottom) = (feet.y + up + TOLERANCE, feet.y - down - TOLERANCE);
        let (mut highest, mut holds) = (f32::MIN, false);
        self.arena.supports(
            feet.xz(),
            self.shape.radius,
            [bottom - self.shape.radius, top],
            self.max_slope,
            |support| {
                // Within the extended edge a top holds the hunter level. Beyond it the capsule only rounds over the
                // lip, which smooths steps but holds nobody.
                let within = support.overhang <= self.shape.edge;
                let rest = if within { support.rest.max(support.surface) } else { support.rest };
                if support.surface <= top && rest >= bottom {
                    highest = highest.max(rest);
                    holds |= within;
                }
            },
        );
        holds.then_some(highest)
    }

    /// Of the floors within `reach` above or below `feet` that the body fits on, the one nearest in height.
    pub fn nearest_floor(&self, feet: Vec3, reach: f32) -> Option<Vec3> {
        let mut nearest: Option<Vec3> = None;
        self.arena.supports(
            feet.xz(),
            self.shape.radius,
            [feet.y - reach, feet.y + reach],
            self.max_slope,
            |support| {
                let place = self.floor(feet.with_y(support.surface), self.shape.step, 0.0).map(|y| feet.with_y(y));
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

    /// A place near `feet` where the body fits.
    pub fn freed(&self, mut feet: Vec3) -> Vec3 {
        for pushes in 0.. {
            match self.arena.deepest_contact(feet, self.height, self.shape.radius) {
                Some(contact) if contact.depth > TOLERANCE && pushes < MAX_PUSHES => {
                    feet += contact.normal * contact.depth
                }
                // Squeezed from several sides. There is always room above.
                Some(contact) if contact.depth > TOLERANCE => feet.y += self.shape.radius,
                _ => break,
            }
        }
        feet
    }

    /// One tick of `vel` along the ground, following it up and down steps and slopes.
    pub fn walk(&self, pos: &mut Vec3, vel: &mut Vec3) -> Moved {
        let reach = self.shape.step.max(self.piece() * self.max_slope);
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
