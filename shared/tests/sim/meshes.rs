//! Triangles stop a hunter from either side and at any speed, and their seams cannot be felt.

use std::f32::consts::{PI, TAU};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_shared::arena::Arena;
use swoop_shared::arena::geometry::{Facet, Geometry, Surface};
use swoop_shared::arena::layout::Layout;
use swoop_shared::body::Body;
use swoop_shared::event::Events;
use swoop_shared::hunter::Hunter;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, at_height, direction};
use swoop_shared::step;
use swoop_shared::tuning::Tuning;

/// Two triangles for each cell of a grid of points, each facing either way.
fn sheet(rows: &[Vec<Vec3>], rng: &mut Pcg32) -> Vec<Facet> {
    let cells = rows.windows(2).flat_map(|pair| pair[0].windows(2).zip(pair[1].windows(2)));
    let triangles = cells.flat_map(|(near, far)| [[near[0], near[1], far[1]], [near[0], far[1], far[0]]]);
    triangles
        .map(|[a, b, c]| Facet {
            corners: if rng.random() { [a, b, c] } else { [a, c, b] },
            surface: Surface::default(),
        })
        .collect()
}

fn arena(facets: &[Facet]) -> Arena {
    Arena::new(Layout { geometry: Geometry::pack(facets), abyss: -100.0, ..Layout::default() }).unwrap()
}

/// A closed cave with no thickness, and with lumps as high as `roughness`.
fn cave(rings: u8, roughness: f32, rng: &mut Pcg32) -> Arena {
    let ring = |ring: u8| {
        let tilt = direction(PI * (f32::from(ring) / f32::from(rings) - 0.5));
        let point = |spoke: u8| {
            let way = at_height(direction(TAU * f32::from(spoke) / f32::from(2 * rings)) * tilt.x * 2.0, tilt.y);
            way * if ring.is_multiple_of(rings) { 6.0 } else { 6.0 + rng.random_range(0.0..=roughness) }
        };
        let points: Vec<Vec3> = (0..2 * rings).map(point).collect();
        [&points[..], &points[..1]].concat()
    };
    let rows: Vec<_> = (0..=rings).map(ring).collect();
    arena(&sheet(&rows, rng))
}

fn play(hunter: &mut Hunter, input: Input, ticks: u32, arena: &Arena, tuning: &Tuning) {
    for _ in 0..ticks {
        let before = *hunter;
        step(hunter, input, arena, tuning, &mut Events::new());
        let [from, to] = [before.pos, hunter.pos].map(|feet| feet + Vec3::Y * 0.45);
        assert!(from == to || arena.still().cast(from, to).is_none(), "through a face: {before:?} to {hunter:?}");
        assert!(Body::new(arena, hunter.moves(tuning), hunter.low).overlap(hunter.pos) <= 0.001, "{hunter:?}");
    }
}

#[test]
fn a_hunter_thrown_at_a_mesh_neither_passes_through_nor_sticks() {
    let (mut rng, tuning) = (Pcg32::seed_from_u64(1), Tuning::default().with_extra_hunter("bramble").unwrap());
    for (rings, roughness) in [(4, 0.0), (8, 2.0), (16, 1.0), (40, 0.2), (24, 1.5)] {
        let cave = cave(rings, roughness, &mut rng);
        for kit in tuning.playable().collect::<Vec<_>>().repeat(30) {
            let mut hunter = Hunter::spawned(kit, Vec3::ZERO, &cave, &tuning);
            let way = Vec3::from([(); 3].map(|()| rng.random_range(-1.0..1.0))).normalize();
            // The most that a scenario or a pad may give, kept up against drag.
            for _ in 0..8 {
                hunter.vel = way * 200.0;
                play(&mut hunter, Input::default(), 1, &cave, &tuning);
            }
            play(&mut hunter, Input::default(), 150, &cave, &tuning);
            let gets_away = |eighth: u8| {
                let (mut again, way) = (hunter, direction(f32::from(eighth) * TAU / 8.0));
                play(&mut again, Input::new(Buttons::JUMP, way, way), 30, &cave, &tuning);
                again.pos.distance(hunter.pos) > 1.0
            };
            assert!((0..8).any(gets_away), "stuck among {rings} rings: {hunter:?}");
        }
    }
}

#[test]
fn a_floor_a_slope_and_a_wall_of_many_triangles_feel_like_ones_of_two() {
    let (mut rng, tuning) = (Pcg32::seed_from_u64(2), Tuning::default());
    for slope in [0.0, 0.5, -0.5] {
        let [plain, seamed] = [1_u8, 64].map(|cells| {
            let mut plane = |across: Vec3| {
                let mut share = |at: u8| {
                    let nudge =
                        if at.is_multiple_of(cells) { 0.0 } else { f32::from(rng.random_range(-2..=2_i8)) / 8.0 };
                    (f32::from(at) + nudge) / f32::from(cells)
                };
                let mut point = |x: u8, z: u8| Vec3::new(1.0, slope, 0.0) * (share(x) * 64.0 - 4.0) + across * share(z);
                let rows: Vec<Vec<Vec3>> = (0..=cells).map(|x| (0..=cells).map(|z| point(x, z)).collect()).collect();
                sheet(&rows, &mut rng)
            };
            arena(&[plane(Vec3::NEG_Z * 16.0), plane(Vec3::Y * 16.0)].concat())
        });
        for buttons in [Buttons::empty(), Buttons::DASH, Buttons::JUMP] {
            let input = Input::new(buttons, Vec2::new(1.0, 0.4), Vec2::new(1.0, 0.4));
            let start =
                Hunter::spawned(tuning.hunter.find("shiv").unwrap(), Vec3::new(0.0, 0.5, -3.0), &plain, &tuning);
            let [mut on_plain, mut on_seams] = [start; 2];
            for tick in 0..300 {
                play(&mut on_plain, input, 1, &plain, &tuning);
                play(&mut on_seams, input, 1, &seamed, &tuning);
                assert!(on_plain.pos.distance(on_seams.pos) < 0.02, "{slope} on {tick}: {on_plain:?} and {on_seams:?}");
            }
            assert!(on_seams.pos.x > 20.0 && on_seams.pos.z > -0.5, "{on_seams:?}");
        }
    }
}
