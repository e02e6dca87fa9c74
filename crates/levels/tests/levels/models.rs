use std::fs;

use serde_json::json;
use swoop_levels::{Opened, open};
use swoop_shared::arena::Arena;
use swoop_shared::file::{FileError, Source};

use crate::gltf::squares;
use crate::{ROOM, assert_near, ground};

fn open_beside_models(arena: &str) -> Result<Opened, FileError> {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("level");
    fs::create_dir_all(level.join("kit")).unwrap();
    fs::write(level.join("kit/tile.gltf"), squares(json!([{ "mesh": 0 }])).to_string()).unwrap();
    for map in [level.join("room.map"), folder.path().join("outside.map")] {
        fs::write(map, ROOM).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.map", level.join("link.map")).unwrap();
    fs::write(level.join("arena.toml"), arena).unwrap();
    open("arena.toml", &level)
}

#[test]
fn a_model_is_scaled_turned_and_placed_with_all_that_is_in_it() {
    let text = "abyss = -50\nblock = [{ min = [-1, -1, -1], max = [1, 0, 1] }]\n\
                model = [{ file = 'room.map', at = [100, 3, 0], yaw = 90, scale = 2 }, { file = 'kit/tile.gltf', at = [5, 1, 0] }]";
    let Opened { arena, files, .. } = open_beside_models(text).unwrap();
    assert_eq!([0.0, 5.0, 115.0].map(|x| ground(&arena, x, 0.0)), [Some(0.0), Some(1.0), Some(3.0)]);
    assert_near(arena.layout.spawn[0].at.get(), [102.0, 3.0, 4.0]);
    assert_near(arena.layout.portal[0].to.get(), [100.0, 3.0, -12.0]);
    assert_eq!((arena.layout.abyss, files.len()), (-50.0, 3));
    // Its own text holds all of it.
    assert_eq!(Arena::read(&Source::new("sent", arena.to_toml())).unwrap().layout, arena.layout);
}

#[test]
fn an_arena_reads_only_models_beside_or_under_it() {
    let refusal =
        |file: &str| open_beside_models(&format!("\nmodel = [{{ file = '{file}' }}]")).err().unwrap().to_string();
    for file in ["../outside.map", "kit/../../outside.map"].into_iter().chain(cfg!(unix).then_some("link.map")) {
        assert!(refusal(file).contains("arena.toml:2: `model.0.file` names"), "{}", refusal(file));
    }
    assert!(refusal("arena.toml").contains("a model is a .map"));
    assert!(refusal("missing.glb").contains("cannot read"));
}
