//! Tests of the simulation and its files that need no network. The rules themselves are pinned by the scenarios.

mod claims;
mod files;
mod matches;
mod meshes;
mod properties;

use swoop_shared::file::Source;
use swoop_shared::tuning::Tuning;

fn tuned(overlay: &str) -> Tuning {
    Tuning::default().overlaid(&Source::new("overlay", overlay)).unwrap()
}
