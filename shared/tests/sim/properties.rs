//! What holds for any input in any arena.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use swoop_shared::arena::Arena;
use swoop_shared::arena::geometry::{Facet, Geometry, Surface};
use swoop_shared::arena::layout::{Block, Coords, Layout, MoverPath, Pad, Portal, RailPath, Ramp, Rises};
use swoop_shared::body::Body;
use swoop_shared::event::Events;
use swoop_shared::hunter::{Effect, Hunter, Mode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3};
use swoop_shared::step;
use swoop_shared::tuning::Tuning;

#[derive(Debug, Clone)]
struct Run {
    layout: Layout,
    kit: u8,
    start: Vec3,
    /// Each input is held for some ticks, and may begin with an effect from the server.
    moves: Vec<(Input, usize, Option<Effect>)>,
}

fn tuning() -> Tuning {
    Tuning::default().with_extra_hunter("bramble").unwrap()
}

fn point() -> impl Strategy<Value = Vec3> {
    (-9.0f32..9.0, -1.0f32..5.0, -9.0f32..9.0).prop_map(Vec3::from)
}

fn flat(reach: f32) -> impl Strategy<Value = Vec2> {
    (-reach..reach, -reach..reach).prop_map(Vec2::from)
}

fn bounds() -> impl Strategy<Value = (Coords<3>, Coords<3>)> {
    let side = || prop_oneof![1 => Just(0.05f32), 4 => 0.1f32..7.0];
    (point(), (side(), side(), side()))
        .prop_map(|(min, size)| (Coords(min.into()), Coords((min + Vec3::from(size)).into())))
}

fn layout() -> impl Strategy<Value = Layout> {
    let block =
        (bounds(), prop_oneof![Just(0.0), -180.0f32..180.0]).prop_map(|((min, max), yaw)| Block { min, max, yaw });
    let rises = prop::sample::select(vec![Rises::PlusX, Rises::MinusX, Rises::PlusZ, Rises::MinusZ]);
    let ramp = (bounds(), rises).prop_map(|((min, max), rises)| Ramp { min, max, rises });
    let rail = (prop::collection::vec(point().prop_map(|point| Coords(point.into())), 3..6), any::<bool>())
        .prop_map(|(points, closed)| RailPath { points, closed });
    let facet = (point(), point(), point())
        .prop_map(|(a, b, c)| Facet { corners: [a, a + b / 2.0, a + c / 2.0], surface: Surface::default() });
    let facets = prop_oneof![Just(Vec::new()), prop::collection::vec(facet, 0..40)];
    let parts = (
        prop::collection::vec(block, 0..24),
        prop::collection::vec(ramp, 0..12),
        prop::collection::vec(rail, 0..3),
        facets,
    );
    parts.prop_map(|(mut block, ramp, rail, facets)| {
        block.push(Block { min: Coords([-14.0, -1.0, -14.0]), max: Coords([14.0, 0.0, 14.0]), yaw: 0.0 });
        Layout { block, ramp, rail, geometry: Geometry::pack(&facets), ..Layout::default() }
    })
}

/// With movers, pads and portals as well.
fn lively_play() -> impl Strategy<Value = Run> {
    let path = prop::collection::vec(point().prop_map(Coords::from), 1..4);
    let mover = (bounds(), path, 0.5f32..30.0, 0.0f32..1.0, any::<bool>()).prop_map(
        |((min, max), path, speed, wait, closed)| MoverPath {
            min,
            max,
            path,
            speed,
            wait,
            closed,
            ..MoverPath::default()
        },
    );
    let pad = (bounds(), point()).prop_map(|((min, max), to)| Pad { min, max, to: Some(to.into()), ..Pad::default() });
    let portal = (bounds(), point()).prop_map(|((min, max), to)| Portal { min, max, cuts: Vec::new(), to: to.into() });
    (play(), prop::collection::vec(mover, 1..8), prop::collection::vec(pad, 0..2), prop::collection::vec(portal, 0..2))
        .prop_map(|(run, mover, pad, portal)| Run { layout: Layout { mover, pad, portal, ..run.layout }, ..run })
}

fn play() -> impl Strategy<Value = Run> {
    let input = (any::<u8>(), any::<u8>(), flat(1.5), flat(15.0))
        .prop_map(|(a, b, movement, aim)| Input::new(Buttons::from_bits_truncate(a & (b | 1)), movement, aim));
    let effect = prop_oneof![
        Just(Effect::Spike),
        Just(Effect::MajorSlow),
        Just(Effect::Stun(20)),
        flat(12.0).prop_map(Effect::Knockback)
    ];
    let moves = prop::collection::vec((input, 1usize..25, prop::option::weighted(0.05, effect)), 40..60);
    let kit = prop::sample::select(tuning().playable().collect::<Vec<_>>());
    (layout(), kit, point(), moves).prop_map(|(layout, kit, start, moves)| Run { layout, kit, start, moves })
}

impl Run {
    /// Each tick's state before it, its input, and its state after. A hunter who falls starts again.
    fn ticks(&self, arena: &Arena, tuning: &Tuning) -> Vec<(Hunter, Input, Hunter)> {
        let (mut hunter, mut ticks) = (Hunter::default(), Vec::new());
        for &(input, held, effect) in &self.moves {
            if hunter.mode == Mode::Dead {
                hunter = Hunter::spawned(self.kit, self.start, arena.at(ticks.len() as f64), tuning);
            }
            if let Some(effect) = effect {
                hunter.impose(effect, arena.at(ticks.len() as f64), tuning, &mut Events::new());
            }
            for _ in 0..held {
                let before = hunter;
                step(&mut hunter, input, arena.at(ticks.len() as f64), tuning, &mut Events::new());
                ticks.push((before, input, hunter));
            }
        }
        ticks
    }
}

fn bits(hunter: &Hunter) -> Vec<u8> {
    postcard::to_stdvec(hunter).unwrap()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 300, ..Config::default() })]

    #[test]
    fn a_hunter_stays_finite_slow_enough_and_out_of_every_solid(play in play()) {
        let (arena, tuning) = (Arena::new(play.layout.clone()).unwrap(), tuning());
        for (before, _, after) in play.ticks(&arena, &tuning) {
            prop_assert!(after.pos.is_finite() && after.vel.is_finite() && after.facing.is_finite(), "{after:?}");
            prop_assert!(after.ground_speed() <= 24.01 && after.vel.y.abs() <= 30.01, "too fast: {after:?}");
            let overlap = Body::new(&arena, after.moves(&tuning), after.low).overlap(after.pos);
            prop_assert!(overlap <= 0.001, "{overlap} m inside: {before:?} to {after:?}");
            if before.teleports() == after.teleports() {
                // Even the low body holds this point, so a line between two of them that meets a solid went through it.
                let [from, to] = [before, after].map(|hunter| hunter.pos + Vec3::Y * 0.45);
                prop_assert!(from == to || arena.still().cast(from, to).is_none(), "through a solid: {before:?} to {after:?}");
                prop_assert!(from.distance(to) <= 1.5, "a leap of {} m: {before:?} to {after:?}", from.distance(to));
            }
        }
    }

    #[test]
    fn no_mover_pad_or_portal_leaves_a_hunter_inside_a_solid(play in lively_play()) {
        let (arena, tuning) = (Arena::new(play.layout.clone()).unwrap(), tuning());
        for (tick, (before, _, after)) in (0..).zip(play.ticks(&arena, &tuning)) {
            prop_assert!(after.pos.is_finite() && after.vel.is_finite(), "{after:?}");
            let overlap = Body::new(arena.at(tick), after.moves(&tuning), after.low).overlap(after.pos);
            prop_assert!(overlap <= 0.001 || after.mode == Mode::Dead, "{overlap} m inside: {before:?} to {after:?}");
        }
    }

    #[test]
    fn simulating_again_from_any_sent_state_gives_the_same_bits(play in lively_play()) {
        let (arena, tuning) = (Arena::new(play.layout.clone()).unwrap(), tuning());
        // The client's arena and tuning are read from text, and its state from the wire.
        let theirs = swoop_shared::rules::Rules { arena: arena.clone(), tuning: tuning.clone() }.text().read().unwrap();
        for (tick, (before, input, after)) in play.ticks(&arena, &tuning).into_iter().enumerate().rev() {
            let mut again: Hunter = postcard::from_bytes(&bits(&before)).unwrap();
            step(&mut again, input, theirs.arena.at(tick as f64), &theirs.tuning, &mut Events::new());
            prop_assert_eq!(bits(&again), bits(&after));
        }
    }

    #[test]
    fn a_step_allocates_nothing(play in lively_play()) {
        let (arena, tuning) = (Arena::new(play.layout.clone()).unwrap(), tuning());
        let ticks = play.ticks(&arena, &tuning);
        let used = allocation_counter::measure(|| {
            (0..).zip(&ticks).for_each(|(tick, (before, input, _))| step(&mut { *before }, *input, arena.at(tick), &tuning, &mut Events::new()));
        });
        prop_assert_eq!(used.count_total, 0);
    }
}
