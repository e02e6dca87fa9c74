use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::{YARD, assert_near, assert_refused, ground, read};

/// A square of 2 m about its origin, in each of these nodes.
pub fn squares(nodes: Value) -> Value {
    let corners: [f32; 12] = [-1.0, 0.0, -1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0, 1.0];
    let data = STANDARD.encode(corners.map(f32::to_le_bytes).as_flattened());
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, 0, -1], "max": [1, 0, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }],
        "buffers": [{ "byteLength": 48, "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}

#[test]
fn what_blender_exports_has_its_marks() {
    let opened = read("yard.glb", YARD);
    let (arena, layout) = (&opened.arena, &opened.arena.layout);
    let spawns: Vec<_> = layout.spawn.iter().map(|spawn| (spawn.at.get().x, spawn.team)).collect();
    assert_eq!(spawns, [(-10.0, Some(0)), (10.0, Some(1))]);
    assert_eq!(
        [ground(arena, -14.0, -9.8), ground(arena, -16.0, -4.0), ground(arena, -4.0, 0.0)],
        [Some(1.0), Some(0.0), None]
    );
    assert_eq!((layout.rail.len(), layout.mover[0].speed, layout.hazard[0].damage), (1, 2.0, 250.0));
    assert!((arena.rails[0].samples()[0].x.abs() - 9.0).abs() < 0.01);
    assert_near(layout.mover[0].path[0].get(), [8.0, 0.0, 0.0]);
    assert_near(layout.pad[0].to.unwrap().get(), [16.0, 0.0, -4.0]);
    assert_near(layout.portal[0].to.get(), [-18.0, 0.0, 6.0]);
    assert_eq!((layout.station[0].hint.as_str(), opened.warnings.len()), ("Ride the ferry.", 0));
}

#[test]
fn nodes_nest_repeat_and_mirror_and_follow_godots_endings() {
    let nodes = json!([
        { "children": [1, 2, 3, 4], "translation": [0, 1, 0], "scale": [2, 2, 2] },
        { "mesh": 0 },
        { "mesh": 0, "translation": [4, 1, 0], "scale": [-1, 1, 1] },
        { "mesh": 0, "translation": [8, 0, 0], "name": "Cloud-noimp" },
        { "mesh": 0, "translation": [12, 0, 0], "name": "Glass-colonly.001" },
    ]);
    let mut file = squares(nodes);
    file["extensionsRequired"] = json!(["KHR_texture_transform"]);
    let arena = read("a.gltf", format!("\u{feff}{file}")).arena;
    assert_eq!([0.0, 8.0, 16.0, 24.0].map(|x| ground(&arena, x + 1.9, 0.0)), [Some(1.0), Some(3.0), None, Some(1.0)]);
    assert!(arena.shapes.faces.iter().all(|face| face.normal.y == 1.0));
    assert_eq!(arena.layout.geometry.unpack().unwrap().iter().filter(|facet| facet.surface.is_seen).count(), 4);
}

#[test]
fn spawns_go_on_the_largest_floor_and_keep_off_a_roof_and_a_backdrop() {
    let floors = |size: f32| {
        let nodes = json!([
            { "children": [1, 2] },
            { "mesh": 0, "scale": [4, 1, 4], "translation": [40, 5, 0] },
            { "mesh": 0, "scale": [size, 1, size] },
        ]);
        read("a.gltf", squares(nodes).to_string())
            .arena
            .layout
            .spawn
            .iter()
            .map(|spawn| spawn.at.get())
            .collect::<Vec<_>>()
    };
    let spawns = floors(20.0);
    assert!(spawns.len() == 16 && spawns.iter().all(|at| at.y == 0.0));
    assert!(spawns.iter().all(|a| spawns.iter().all(|b| a == b || a.distance(*b) > 8.0)), "{spawns:?}");
    let roofed = json!([{ "children": [1, 2] }, { "mesh": 0, "scale": [12, 1, 12], "translation": [0, 4, 0] }, { "mesh": 0, "scale": [8, 1, 8] }]);
    assert!(read("a.gltf", squares(roofed).to_string()).arena.layout.spawn.iter().all(|spawn| spawn.at.get().y == 0.0));
    assert!(floors(1500.0).iter().all(|at| (at.x - 40.0).abs() < 15.0 && at.z.abs() < 15.0));
}

#[test]
fn a_wrong_file_names_its_cause() {
    let wrong = |pointer: &str, value: Value, words: &str| {
        let mut file = squares(json!([{ "mesh": 0, "children": [], "name": "", "scale": [1, 1, 1] }]));
        file["extensionsRequired"] = json!([]);
        *file.pointer_mut(pointer).unwrap() = value;
        assert_refused("a.gltf", file.to_string(), words);
    };
    wrong("/nodes/0/children", json!([0]), "lies under itself");
    wrong("/nodes/0/mesh", json!(7), "is damaged");
    wrong("/nodes/0/name", json!("Spring-pad"), "needs an empty under it");
    wrong("/nodes/0/scale", json!([1e30, 1, 1]), "check its scale");
    wrong("/accessors/0/count", json!(5), "reaches outside its buffer");
    wrong("/accessors/0/count", json!(4_000_000_000_u32), "limit of 1000000 triangles");
    wrong("/buffers/0/byteLength", json!(1_u64 << 40), "is cut short");
    wrong("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without compression");
    for uri in ["../a.bin", "%2e%2e/a.bin", "/a.bin", "..\\a.bin", "file:a.bin", "http://localhost/a.bin"] {
        wrong("/buffers/0/uri", json!(uri), "only the files beside or under it");
    }
    for cut in (4..YARD.len()).step_by(97) {
        assert_refused("a.glb", &YARD[..cut], "cut short");
    }
}
