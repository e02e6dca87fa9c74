//! The cost of one `step` in bots' mixed play, of loading and surveying arenas, and of seeking in replays.
//! `SWOOP_ARENAS` lists more arenas to measure, as `PATH` lists folders.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use swoop_bots::{BotRoster, Routes};
use swoop_lab::bench::tiled_expanse;
use swoop_replay::{Recorder, Replay};
use swoop_shared::arena::Arena;
use swoop_shared::event::Events;
use swoop_shared::game::{Match, MatchMode};
use swoop_shared::hunter::Hunter;
use swoop_shared::input::Input;
use swoop_shared::rules::Rules;
use swoop_shared::step;
use swoop_shared::time::{TICK_HZ, Tick};

fn brawl(rules: &Arc<Rules>, bots: usize) -> (Match, BotRoster) {
    let (mut game, mut roster) = (Match::new(Arc::clone(rules), MatchMode::Brawl, 1), BotRoster::new(1, None));
    roster.fill(&mut game, bots, bots, rules.tuning.find_skill("normal").expect("a default skill"));
    (game, roster)
}

/// Each living hunter's state and input on each tick. The dead cost nothing, and would flatter the mean.
fn mixed_play(rules: &Arc<Rules>) -> Vec<(Tick, Hunter, Input)> {
    let (mut game, mut roster) = brawl(rules, 8);
    let mut steps = Vec::new();
    for _ in 0..60 * TICK_HZ {
        roster.think(&mut game);
        steps.extend(
            game.players()
                .filter(|player| player.is_standing())
                .map(|player| (game.now() + 1, player.hunter, player.input)),
        );
        game.tick();
    }
    steps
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

fn replays(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("replay");
    group.sample_size(10);
    for (arena, bots, seconds) in [("islands", 4, 10), ("expanse", 128, 600)] {
        let (mut game, mut roster) = brawl(&Arc::new(Rules::built_in(arena).expect("a built-in arena")), bots);
        let file = tempfile::NamedTempFile::new().expect("a temporary file");
        let out = swoop_replay::create(file.path());
        let mut recorder = Recorder::new(|| out, &game);
        for _ in 0..seconds * TICK_HZ {
            roster.think(&mut game);
            game.tick();
            recorder.record(&game, &[]);
            recorder.0.catch_up().expect("there is room for it");
        }
        recorder.0.finish().expect("there is room for it");

        let (size, replay) = (format!("{seconds} s of {bots}"), Replay::open(file.path()).expect("it is sound"));
        let mut ticks = (0..replay.ticks()).step_by(replay.ticks() as usize / 7).cycle();
        group.bench_function(format!("open {size}"), |bencher| bencher.iter(|| Replay::open(file.path())));
        group.bench_function(format!("seek {size}"), |bencher| {
            bencher.iter(|| Some(replay.frames(replay.stretch_at(ticks.next()?)?)));
        });
    }
}

fn levels(criterion: &mut Criterion) {
    let more = std::env::var_os("SWOOP_ARENAS");
    for path in ["islands".into(), "bastion".into()].into_iter().chain(more.iter().flat_map(std::env::split_paths)) {
        let load = || swoop_levels::load_rules(&path.to_string_lossy(), None).expect("it is an arena");
        let (rules, mut group) =
            (Arc::new(load()), criterion.benchmark_group(path.file_name().unwrap_or_default().to_string_lossy()));
        let mut steps = mixed_play(&rules).into_iter().cycle();
        group.bench_function("step", |bencher| {
            bencher.iter(|| {
                let (tick, mut hunter, input) = steps.next().expect("the bots played");
                step(&mut hunter, input, rules.arena.at(tick), &rules.tuning, &mut Events::new());
                black_box(hunter)
            });
        });
        group.sample_size(10).bench_function("load", |bencher| bencher.iter(load));
        group.bench_function("survey", |bencher| bencher.iter(|| Routes::survey(&rules)));
    }
}

criterion_group!(benches, levels, arenas, replays);
criterion_main!(benches);
