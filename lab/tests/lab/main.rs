//! Tests that run the real server and real predicting clients in virtual time.

mod cases;
mod docs;
mod latency;
mod matches;
mod scenarios;

use std::path::{Path, PathBuf};

use swoop_lab::stage::Network;
use swoop_shared::file::Source;
use swoop_shared::net::link::LinkSpec;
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
