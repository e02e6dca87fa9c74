//! Tuning and arena files as people write them, right and wrong.

use swoop_shared::arena::{Arena, BUILT_IN};
use swoop_shared::file::Source;
use swoop_shared::tuning::Tuning;

use crate::tuned;

#[track_caller]
fn assert_mentions(error: impl ToString, words: &[&str]) {
    let error = error.to_string();
    assert!(words.iter().all(|word| error.contains(word)), "expected {words:?} in: {error}");
}

#[test]
fn an_overlay_changes_only_its_keys() {
    let mut expected = Tuning::default().to_table();
    expected["glider"]["speed"] = 12.5.into();
    assert_eq!(tuned("[glider]\nspeed = 12.5").to_table(), expected);
    assert_eq!(tuned(""), Tuning::default());
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = tuned("[motor]\nrun_speed = 8.0\nstart_ticks = 5\n");
    assert_eq!(tuned("\u{feff}[motor]\r\nrun_speed = 8\r\nstart_ticks = 5.0\r\n"), clean);
    assert_eq!(tuned("hunter.kai.dash = 'Shiv'").hunter, tuned("hunter.kai.dash = 'shiv'").hunter);
}

#[test]
fn a_wrong_tuning_names_the_file_the_line_the_key_and_what_is_allowed() {
    let cases: [(&str, &[&str]); 10] = [
        ("[motor]\n\nrun_sped = 7", &["feel.toml:3:", "run_sped", "did you mean `run_speed`"]),
        ("[glidr]\nspeed = 7", &["feel.toml:1:", "glidr", "did you mean `glider`"]),
        ("[motor]\nrun_speed = nan", &["feel.toml:2:", "motor.run_speed", "from 0.5 to 30"]),
        ("[dash.shiv]\nduration = -1", &["feel.toml:2:", "dash.shiv.duration", "from 0 to 5"]),
        ("[jump]\ncoyote_ticks = 2.5", &["feel.toml:2:", "jump.coyote_ticks", "whole number"]),
        ("[dash.shiv]\npoints = [[0, 1], [0.7, 1], [0.2, 1], [1, 0]]", &["feel.toml:2:", "points", "out of order"]),
        ("[hunter.shiv]\nprimary = 'bow'", &["feel.toml:2:", "hunter.shiv.primary", "bow", "rifle"]),
        ("[hunter.nova]\ndash = 'shiv'", &["feel.toml:1:", "health"]),
        ("[motor]\nrun_speed = 'fast'", &["feel.toml:2:", "run_speed"]),
        ("[motor]\nrun_speed = ", &["feel.toml:2:"]),
    ];
    for (text, words) in cases {
        assert_mentions(Tuning::default().overlaid(&Source::new("feel.toml", text)).unwrap_err(), words);
    }
}

#[test]
fn a_wrong_arena_names_the_line_and_the_cause() {
    let cases: [(&str, &[&str]); 7] = [
        ("[[rail]]\npoints = [[0, 0, 0]]", &["a.toml:2:", "rail.0.points", "2 different points"]),
        ("[[rail]]\npoints = [[0, 0, 0], [0, 0, 0]]", &["a.toml:2:", "2 different points"]),
        ("[[block]]\nmin = [0, 0, 0]\nmax = [1, -1, 1]", &["a.toml:3:", "block.0.max", "exceed `min`"]),
        ("[[block]]\nmin = [0, 0]\nmax = [1, 1, 1]", &["a.toml:2:", "[x, y, z]"]),
        ("[[spawn]]\nat = [0, inf, 0]", &["a.toml:2:", "-2000 to 2000"]),
        ("[[ramp]]\nmin = [0, 0, 0]\nmax = [1, 1, 1]\nrises = 'up'", &["a.toml:4:", "+x"]),
        ("abyss = 3\nsoft_ceiling = 1", &["a.toml:2:", "soft_ceiling"]),
    ];
    for (text, words) in cases {
        assert_mentions(Arena::read(&Source::new("a.toml", text)).err().unwrap(), words);
    }
}

#[test]
fn every_spawn_of_the_built_in_arenas_stands_where_it_says() {
    let tuning = Tuning::default();
    for (name, text) in BUILT_IN {
        let arena = Arena::read(&Source::new(name, text)).unwrap();
        let layout = &arena.layout;
        let places = layout.spawn.iter().map(|spawn| spawn.at).chain(layout.dummy.iter().map(|dummy| dummy.at));
        for at in places.chain(layout.grunt.iter().map(|grunt| grunt.at)) {
            let hunter = swoop_shared::hunter::Hunter::spawned(0, at.get(), &arena, &tuning);
            assert!(
                hunter.mode == swoop_shared::hunter::Mode::Ground && hunter.pos.distance(at.get()) < 0.001,
                "{name}: {at:?}"
            );
        }
    }
}

#[test]
fn a_name_in_another_letter_case_is_the_same_name() {
    let read = |text: &str| Tuning::default().overlaid(&Source::new("a.toml", text)).unwrap().to_toml();
    assert_eq!(
        read("[hunter.Shiv]\nHealth = 5\nfall = 'Constant'"),
        read("hunter.shiv = { health = 5, fall = 'constant' }")
    );
}

#[test]
fn a_key_of_an_earlier_release_is_dropped_with_a_warning() {
    let source = Source::new("old.toml", "[Onset]\ncap = 0.5\nMargin_Ticks = 3");
    let (tuning, warnings) = Tuning::default().overlaid_by_table(&source, &[], source.table().unwrap()).unwrap();
    assert_eq!(tuning.onset.cap.0, 0.5);
    assert_mentions(warnings.join("\n"), &["old.toml:3:", "no longer does anything"]);
}

#[test]
fn a_wrong_hunter_or_attack_names_the_line_and_the_cause() {
    let attack = |keys: &str| format!("[attack.a]\n{keys}\nduration = 1\nrange = 5");
    let cases: [(String, &[&str]); 14] = [
        ("[hunter.kai]\nmotor.run_sped = 7".into(), &[":2:", "did you mean `run_speed`"]),
        ("[hunter.kai]\nmotr.run_speed = 7".into(), &[":2:", "did you mean `motor`"]),
        ("[hunter.kai]\nmotor.run_speed = 70".into(), &[":2:", "hunter.kai.motor.run_speed", "from 0.5 to 30"]),
        ("[hunter.kai]\nbody.radius = 0.6".into(), &[":2:", "hunter.kai.body.low_height", "twice"]),
        ("[hunter.kai]\nhit_slow.minor = 0".into(), &[":2:", "hunter.kai.hit_slow", "unknown key"]),
        ("[hunter.kai]\nlook.colour = 'brown'".into(), &[":2:", "#8a5a2b"]),
        ("[hunter.kai]\nlook.figure = 'rudar'".into(), &[":2:", "did you mean `rudra`"]),
        ("\nhunter.dummy = ''".into(), &[":2:", "must stay"]),
        ("[attack]\nrifle.then = 'dagger'\ndagger.then = 'rifle'".into(), &[":3:", "dagger, then rifle, then dagger"]),
        ("\nattack.rifle.then = 'telepod'".into(), &[":2:", "telepod"]),
        ("[attack]\nrifle = { pellets = 9, then = 'dagger' }\ndagger.pellets = 8".into(), &[":2:", "make it 72"]),
        (attack("trap = true\nkind = 'hitscan'"), &[":2:", "attack.a.trap", "for an area"]),
        (attack("slow = 0.5\nkind = 'melee'"), &[":2:", "`slow_time`"]),
        (attack("kind = 'area'"), &[":1:", "attack.a.radius"]),
    ];
    for (text, words) in cases {
        assert_mentions(Tuning::default().overlaid(&Source::new("feel.toml", text)).unwrap_err(), words);
    }
}

#[test]
fn a_hunter_can_override_every_key_of_its_moves_and_follows_the_rest() {
    let common = Tuning::default();
    for key in common.keys().into_iter().filter(|key| swoop_shared::tuning::Moves::KEYS.contains(&key.path[0].as_str()))
    {
        let line =
            format!("{} = {}", key.path.join("."), key.number.unwrap() + if key.is_whole() { 1.0 } else { 0.01 });
        let (own, everyones) = (tuned(&format!("hunter.kai.{line}")), tuned(&line));
        let kai = common.hunter.find("kai").unwrap();
        assert!(own.hunter[kai].moves == everyones.hunter[kai].moves && own.hunter[0] == common.hunter[0], "{line}");
    }
    let later = tuned("hunter.elluna.motor.run_speed = 5")
        .overlaid(&Source::new("later", "motor = { run_speed = 9, turn_rate = 50 }"));
    let motor = &later.unwrap().hunter[1].moves.motor.clone();
    assert_eq!((motor.run_speed, motor.turn_rate), (5.0, 50.0));
}
