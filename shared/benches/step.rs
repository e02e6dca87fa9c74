//! The cost of one `step` in bots' mixed play, and of loading and surveying arenas of growing size.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use swoop_shared::arena::layout::{Coords, Layout};
use swoop_shared::arena::{Arena, built_in};
use swoop_shared::bots::{Crew, Routes};
use swoop_shared::event::Events;
use swoop_shared::file::Source;
use swoop_shared::game::{Match, MatchMode};
use swoop_shared::hunter::Hunter;
use swoop_shared::input::Input;
use swoop_shared::movement::step;
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;

/// Each living hunter's state and input on each tick. The dead cost nothing, and would flatter the mean.
fn mixed_play(rules: &Arc<Rules>) -> Vec<(Hunter, Input)> {
    let (mut game, mut crew) = (Match::new(Arc::clone(rules), MatchMode::Brawl, 1), Crew::new(1, None));
    crew.fill(&mut game, 8, rules.tuning.find_skill("normal").expect("a default skill"));
    let mut steps = Vec::new();
    for _ in 0..60 * TICK_HZ {
        crew.think(&mut game);
        steps.extend(game.players().filter(|player| player.is_standing()).map(|player| (player.hunter, player.input)));
        game.tick();
    }
    steps
}

/// The file of an arena that is `expanse` this many times, side by side.
fn tiled_expanse(tiles: u8) -> Source {
    const PITCH: f32 = 240.0;
    let one: Layout = toml::from_str(built_in("expanse").expect("a built-in arena").text()).expect("it is valid");
    let mut all = Layout::default();
    for tile in 0..tiles {
        let mut copy = one.clone();
        let blocks = copy.block.iter_mut().flat_map(|block| [&mut block.min, &mut block.max]);
        let ramps = copy.ramp.iter_mut().flat_map(|ramp| [&mut ramp.min, &mut ramp.max]);
        let rails = copy.rail.iter_mut().flat_map(|rail| &mut rail.points);
        let spawns = copy.spawn.iter_mut().map(|spawn| &mut spawn.at);
        for Coords([x, _, z]) in blocks.chain(ramps).chain(rails).chain(spawns) {
            (*x, *z) = (*x + f32::from(tile % 4) * PITCH, *z + f32::from(tile / 4) * PITCH);
        }
        all.block.extend(copy.block);
        all.ramp.extend(copy.ramp);
        all.rail.extend(copy.rail);
        all.spawn.extend(copy.spawn);
    }
    Source::new("tiled", toml::to_string(&all).expect("a layout is plain data"))
}

fn arenas(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("expanse");
    group.sample_size(10);
    for tiles in [1, 10] {
        let source = tiled_expanse(tiles);
        let rules = Rules { arena: Arena::read(&source).expect("it is valid"), tuning: Default::default() };
        group.bench_function(format!("load x{tiles}"), |bencher| bencher.iter(|| Arena::read(&source)));
        group.bench_function(format!("survey x{tiles}"), |bencher| bencher.iter(|| Routes::survey(&rules)));
    }
}

fn benchmarks(criterion: &mut Criterion) {
    let rules = Arc::new(Rules::load("islands", None).expect("a built-in arena"));
    let mut steps = mixed_play(&rules).into_iter().cycle();
    criterion.bench_function("step", |bencher| {
        bencher.iter(|| {
            let (mut hunter, input) = steps.next().expect("the bots played");
            step(&mut hunter, input, &rules.arena, &rules.tuning, &mut Events::new());
            black_box(hunter)
        });
    });
    criterion.bench_function("survey islands", |bencher| bencher.iter(|| Routes::survey(&rules)));
}

criterion_group!(benches, benchmarks, arenas);
criterion_main!(benches);
