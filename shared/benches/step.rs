//! The cost of one `step`, over a minute of eight bots' mixed play on `islands`.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use swoop_shared::bots::{Crew, Routes};
use swoop_shared::event::Events;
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

criterion_group!(benches, benchmarks);
criterion_main!(benches);
