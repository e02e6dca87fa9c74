use swoop_shared::math::Vec3;

use crate::{ROOM, assert_near, assert_refused, ground, read};

#[test]
fn a_map_becomes_metres_with_y_up_and_its_entities_act() {
    let opened = read("room.map", ROOM);
    let (arena, layout) = (&opened.arena, &opened.arena.layout);
    assert_eq!(
        [ground(arena, 7.9, 7.9), ground(arena, 8.1, 0.0), ground(arena, 4.5, -4.5)],
        [Some(0.0), None, Some(0.0)]
    );
    assert_near(layout.spawn[0].at.get(), [2.0, 0.0, -1.0]);
    assert_near(layout.mover[0].path[0].get(), [0.0, -4.0, 0.0]);
    assert_near(layout.pad[0].velocity.unwrap().get(), [0.0, 20.0, 0.0]);
    assert_near(layout.portal[0].to.get(), [-6.0, 0.0, 0.0]);
    assert_eq!((layout.mover[0].speed, layout.pad[0].gravity), (150.0 / 32.0, Some(25.0)));
    assert_eq!(arena.zones.damage(Vec3::new(4.5, 0.0, -4.5), 1.8), 300.0);
    assert!(layout.abyss < -6.0 && layout.soft_ceiling >= 4.0 && layout.step.unwrap() > 18.0 / 32.0);
    assert_eq!(opened.warnings, ["warning: room.map: left out 1 light"]);
}

#[test]
fn every_format_and_way_of_saving_reads_the_same() {
    let layout = read("room.map", ROOM).arena.layout.clone();
    for text in [
        format!("\u{feff}{ROOM}"),
        ROOM.replace('\n', "\r\n"),
        ROOM.replace('\n', "\r"),
        ROOM.replace(" 0 0 0 1 1\n", " [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1\n"),
        ROOM.replace(" 0 0 0 1 1\n", " 0 0 0 1 1 0 0 0\n"),
        ROOM.replace(" 256 ", "\t256.0  ").replace("func_plat", "FUNC_PLAT"),
        ROOM.trim_end().to_owned(),
    ] {
        assert_eq!(read("ROOM.MAP", &text).arena.layout, layout, "{text:.300}");
    }
}

#[test]
fn a_patch_is_a_curved_floor_that_faces_up() {
    let arena = read("hill.map", include_str!("../samples/hill.map")).arena;
    assert_eq!([ground(&arena, 0.0, 0.0), ground(&arena, 0.0, 3.0)], [Some(2.0), Some(0.0)]);
    assert!((ground(&arena, 2.5, 0.0).unwrap() - 1.5).abs() < 0.05);
    assert!(arena.shapes.faces.iter().filter(|face| face.triangle.center().y > 0.5).all(|face| face.normal.y > 0.0));
    assert_eq!(arena.layout.spawn.len(), 16);
}

#[test]
fn a_spawn_in_a_solid_is_moved_or_dropped_with_a_warning() {
    let at = |origin: &str| read("room.map", ROOM.replace("64 32 24", origin));
    let (in_the_lift, far_off) = (at("-96 -96 24"), at("4000 0 24"));
    assert!(in_the_lift.warnings[1].contains("is moved to"), "{:?}", in_the_lift.warnings);
    assert_eq!(in_the_lift.arena.layout.spawn.len(), 1);
    assert!(far_off.warnings[1].contains("is dropped"));
    assert_eq!(far_off.arena.layout.spawn.len(), 16);
}

#[test]
fn a_wrong_map_names_its_cause() {
    let utf16: Vec<u8> = ROOM.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_refused("a.map", utf16, "UTF-16");
    assert_refused("a.map", "", "no worldspawn");
    assert_refused("a.map", "{\n\"classname\" \"worldspawn\"\n}", "nothing solid");
    assert_refused("a.map", ROOM.replacen("( 256 0 1 )", "( 256 x 1 )", 1), "a.map:7:");
    assert_refused("a.map", ROOM.replace("64 32 24", "64 32"), "must be 3 numbers");
    assert_refused("a.map", ROOM.replace(" 256 ", " 256000 "), "within 2000 m");
    for cut in (70..ROOM.len() - 2).filter(|cut| ROOM[..*cut].matches('{').count() > ROOM[..*cut].matches('}').count())
    {
        assert_refused("a.map", &ROOM[..cut], "a.map:");
    }
}

#[test]
fn the_editor_offers_only_classes_that_are_read() {
    let classes =
        include_str!("../../../../assets/trenchbroom/Swoop.fgd").lines().filter(|line| !line.starts_with("@Base"));
    let names = classes.filter_map(|line| line.strip_prefix('@')?.split_once(" = ")?.1.split(' ').next());
    let entities: Vec<String> = names.map(|name| format!("{{\n\"classname\" \"{name}\"\n}}\n")).collect();
    assert!(entities.len() > 12);
    let warnings = read("room.map", ROOM.replace("\"light\"", "\"swoop_target\"") + &entities.concat()).warnings;
    assert_eq!(warnings[0], "warning: room.map: left out 1 lone rail points, 1 teleporters that lead nowhere");
}
