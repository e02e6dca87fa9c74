//! Stands a level's spawns on its floors, or gives it some.

use std::collections::{BTreeMap, HashSet};

use swoop_shared::arena::Arena;
use swoop_shared::arena::layout::Spawn;
use swoop_shared::body::Body;
use swoop_shared::math::{Vec3, Vec3Swizzles};
use swoop_shared::tuning::{Moves, Tuning};

const SPAWNS: usize = 16;
/// Spawns that are made are at least this many metres apart.
const APART: f32 = 2.0;
/// About the most points that are tried, and the least gap between them in metres.
const POINTS: f32 = 4_000.0;
const LEAST_SPACING: f32 = 1.0;
/// A spawn may have been put this far into its floor, or this far above it.
const SUNK: f32 = 0.8;
const DROP: f32 = 64.0;
/// A floor is a roof if one in so many of its places lies this many metres over another floor. It then counts for less.
const ROOF_SHARE: usize = 8;
const STOREY: f32 = 2.5;
const ROOF_DISCOUNT: usize = 10;
/// More warnings than this are counted.
const MAX_REMARKS: usize = 10;

/// The spawns, and a remark for each that had to be moved or dropped.
pub fn place(arena: &Arena) -> (Vec<Spawn>, Vec<String>) {
    let (moves, given) = (usual_moves(), &arena.layout.spawn);
    let body = Body::new(arena.at(0), &moves, false);
    // A room that was modelled inside out is one all the same.
    let is_inside_out = given.iter().all(|spawn| body.seems_inside(spawn.at.get())) && given.len() > 1;
    let stand = |at: Vec3, sunk: f32| {
        body.standing_at(at, sunk, DROP).filter(|feet| is_inside_out || !body.seems_inside(*feet))
    };
    let (mut spawns, mut remarks) = (Vec::new(), Vec::new());
    for spawn in given {
        let at = spawn.at.get();
        let is_free = |at: Vec3| body.fits(at + Vec3::Y * SUNK / 2.0) || body.fits(at + Vec3::Y * SUNK);
        let there = stand(at, 0.01)
            .filter(|feet| body.can_rise(*feet, at.y - SUNK))
            .or_else(|| stand(at, SUNK).filter(|_| is_free(at)));
        let feet = there.or_else(|| stand(body.room_near(at, |place| stand(place, 0.01).is_some())?, 0.01));
        match feet {
            _ if there.is_some() => {}
            Some(feet) => remarks
                .push(format!("the spawn at {at:.1} is inside a solid or has no floor, and is moved to {feet:.1}")),
            None => remarks.push(format!("the spawn at {at:.1} is inside a solid or has no floor, and is dropped")),
        }
        spawns.extend(feet.map(|feet| Spawn { at: feet.into(), ..*spawn }));
    }
    if remarks.len() > MAX_REMARKS {
        let more = remarks.drain(MAX_REMARKS..).count();
        remarks.push(format!("{more} more spawns are moved or dropped"));
    }
    if spawns.is_empty() {
        let body = Body::new(arena, &moves, false);
        let floor =
            [false, true].into_iter().map(|backs| largest_floor(arena, body, backs)).find(|floor| !floor.is_empty());
        spawns.extend(spread(floor.unwrap_or_default()).into_iter().map(|at| Spawn { at: at.into(), team: None }));
    }
    (spawns, remarks)
}

/// The place on the floor that a point just above or in it means.
pub fn settled(point: Vec3, arena: &Arena) -> Vec3 {
    Body::new(arena, &usual_moves(), false).standing_at(point, SUNK, SUNK).unwrap_or(point)
}

fn usual_moves() -> Moves {
    Tuning::default().hunter[0].moves.clone()
}

/// The places of the largest floor that can be walked over, without those at its rim if it has others.
fn largest_floor(arena: &Arena, body: Body, backs: bool) -> Vec<Vec3> {
    let spacing = LEAST_SPACING.max((arena.shapes.floor_area(body.max_slope) / POINTS).sqrt());
    let cell = |place: Vec3| (place.xz() / spacing).floor().as_ivec2().to_array();
    let (mut grid, mut taken) = (BTreeMap::<[i32; 2], Vec<Vec3>>::new(), HashSet::new());
    for point in arena.shapes.floor_points(body.max_slope, spacing, backs) {
        let key = (cell(point), point.y.round() as i32);
        let is_plain = |feet: &Vec3| arena.zones.touched([*feet; 2], 2.0, 1.0).next().is_none();
        if let Some(feet) =
            (!taken.contains(&key)).then(|| body.standing_at(point, 0.1, 0.1)).flatten().filter(is_plain)
        {
            taken.insert(key);
            grid.entry(key.0).or_default().push(feet);
        }
    }
    let around = |place: Vec3| (0..9).map(move |n| [cell(place)[0] + n % 3 - 1, cell(place)[1] + n / 3 - 1]);
    let (mut left, mut floors) = (grid.clone(), Vec::new());
    while let Some(mut entry) = left.first_entry() {
        let Some(first) = entry.get_mut().pop() else {
            entry.remove();
            continue;
        };
        let (mut floor, mut next) = (vec![first], 0);
        while let Some(&from) = floor.get(next) {
            let joins = |to: &mut Vec3| (to.y - from.y).abs() <= 2.0 * spacing && body.walks_between(from, *to);
            for cell in around(from) {
                floor.extend(left.get_mut(&cell).into_iter().flat_map(|places| places.extract_if(.., joins)));
            }
            next += 1;
        }
        floors.push(floor);
    }
    let is_over_a_room = |place: &&Vec3| {
        grid[&cell(**place)].iter().any(|under| under.y < place.y - STOREY && (backs || !body.seems_inside(*under)))
    };
    floors.sort_by_cached_key(|floor| {
        let is_roof = floor.iter().filter(is_over_a_room).count() > floor.len() / ROOF_SHARE;
        floor.len() / if is_roof { ROOF_DISCOUNT } else { 1 }
    });
    let is_open = |floor: &&Vec<Vec3>| backs || !body.seems_inside(floor[floor.len() / 2]);
    let floor = floors.iter().rev().find(is_open).cloned().unwrap_or_default();
    let is_level_with = |place: Vec3, cell: [i32; 2]| {
        grid.get(&cell).is_some_and(|all| all.iter().any(|other| (other.y - place.y).abs() < spacing / 2.0))
    };
    let inner: Vec<Vec3> =
        floor.iter().copied().filter(|place| around(*place).all(|cell| is_level_with(*place, cell))).collect();
    if inner.is_empty() { floor } else { inner }
}

/// From the middle on, each is the place furthest from those before.
fn spread(places: Vec<Vec3>) -> Vec<Vec3> {
    let middle = places.iter().sum::<Vec3>() / places.len() as f32;
    let mut chosen =
        Vec::from_iter(places.iter().copied().min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))));
    while chosen.len() < SPAWNS {
        let room = |place: &Vec3| (chosen.iter().map(|other| other.distance(*place)).fold(f32::MAX, f32::min), *place);
        let Some((_, next)) =
            places.iter().map(room).max_by(|a, b| a.0.total_cmp(&b.0)).filter(|(room, _)| *room >= APART)
        else {
            break;
        };
        chosen.push(next);
    }
    chosen
}
