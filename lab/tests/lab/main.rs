//! Tests that run the real server and real predicting clients in virtual time.

mod cases;
mod damaged;
mod docs;
mod hostile;
mod latency;
mod matches;
mod replays;
mod reports;
mod scenarios;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use swoop_lab::stage::Network;
use swoop_server::Config;
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::net::join::Hello;
use swoop_shared::net::link::LinkSpec;
use swoop_shared::rules::Rules;
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::Tuning;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn link(text: &str) -> Network {
    text.parse::<LinkSpec>().unwrap().into()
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
    Config::new(Arc::new(Rules::load(arena, None).unwrap()), mode)
}

fn level(tuning: &Tuning) -> Config {
    Config::new(Arc::new(Rules { tuning: tuning.clone(), arena: level_ground() }), MatchMode::Practice)
}
