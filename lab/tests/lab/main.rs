//! Tests that run the real server and real predicting clients in virtual time.

mod assumptions;
mod bookkeeping;
mod cases;
mod chaos;
mod cheats;
mod damaged;
mod designing;
mod desync;
mod docs;
mod hostile;
mod hunters;
mod latency;
mod levels;
mod live_changes;
mod matches;
mod pinned;
mod replays;
mod reports;
mod reviews;
mod scenarios;
mod stored;
mod unattended;
mod waiting;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use swoop_lab::stage::Network;
use swoop_net::join::Hello;
use swoop_net::link::LinkSpec;
use swoop_server::{Authority, Config};
use swoop_shared::arena::Arena;
use swoop_shared::event::Event;
use swoop_shared::file::Source;
use swoop_shared::game::{Entry, MatchMode};
use swoop_shared::rules::Rules;
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::Tuning;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn spec(text: &str) -> LinkSpec {
    text.parse().unwrap()
}

fn link(text: &str) -> Network {
    spec(text).into()
}

fn tuned(overlay: &str) -> Tuning {
    Tuning::default().overlaid(&Source::new("overlay", overlay)).unwrap()
}

fn kit(name: &str) -> u8 {
    Tuning::default().hunter.find(name).unwrap()
}

fn hello(name: &str) -> Hello {
    Hello { name: name.to_owned(), ..Hello::default() }
}

fn config(arena: &str, mode: MatchMode) -> Config {
    Config::new(Arc::new(swoop_levels::load_rules(arena, None).unwrap()), mode)
}

fn level(tuning: &Tuning) -> Config {
    Config::new(Arc::new(Rules { tuning: tuning.clone(), arena: level_ground() }), MatchMode::Practice)
}

const YARD: &str = "block = [{ min = [-20, -1, -20], max = [20, 0, 20] }]
                    spawn = [{ at = [-15, 0, 0], team = 0 }, { at = [15, 0, 0], team = 1 }]\n";

fn rules(arena: &str, overlay: &str) -> Rules {
    Rules { tuning: tuned(overlay), arena: Arena::read(&Source::new("arena", arena)).unwrap() }
}

fn yard(mode: MatchMode, overlay: &str) -> Config {
    Config::new(Arc::new(rules(YARD, overlay)), mode)
}

/// A match in the yard, a tick after these hunters have joined it.
fn authority_of<const N: usize>(config: Config, hunters: [&str; N]) -> (Authority, [u8; N]) {
    let mut authority = Authority::new(config);
    let ids = hunters.map(|name| authority.join(Entry { kit: kit(name), ..Entry::default() }));
    authority.tick();
    (authority, ids)
}

/// The events of the next ticks.
fn play(authority: &mut Authority, ticks: u32) -> Vec<(u8, Event)> {
    let tick = |_| {
        authority.tick();
        authority.game.events().to_vec()
    };
    (0..ticks).flat_map(tick).collect()
}
