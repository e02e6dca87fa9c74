//! What editors save, read as their users mean it.

mod gltf;
mod models;
mod quake;

use std::path::Path;

use swoop_levels::{Opened, read_level};
use swoop_shared::arena::Arena;
use swoop_shared::math::Vec3;

const ROOM: &str = include_str!("../samples/room.map");
const YARD: &[u8] = include_bytes!("../samples/yard.glb");

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Opened {
    read_level(Path::new(name), bytes.as_ref()).unwrap()
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &str) {
    let error = read_level(Path::new(name), bytes.as_ref()).err().expect("it is refused").to_string();
    assert!(error.starts_with(name) && error.contains(words), "expected {words} in: {error}");
}

#[track_caller]
fn assert_near(point: Vec3, expected: [f32; 3]) {
    assert!(point.distance(expected.into()) < 0.02, "{point} is not {expected:?}");
}

fn ground(arena: &Arena, x: f32, z: f32) -> Option<f32> {
    arena.still().ground_under(Vec3::new(x, 50.0, z)).map(|ground| (ground.y * 100.0).round() / 100.0)
}
