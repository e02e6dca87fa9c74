//! Users' files: none is lost, and what is wrong or doubtful in one is named.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use swoop_tests::{Process, assert_refuses, binary, eventually, stored};

fn lab(folder: impl AsRef<Path>, args: &str) -> Command {
    let mut command = binary("swoop-lab");
    command.current_dir(folder).args(args.split(' '));
    command
}

#[track_caller]
fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {errors}");
    errors
}

const QUICK: &str = "matches.brawl_score = 1\n";

#[test]
fn no_command_writes_over_a_file_of_another_kind() {
    let folder = tempfile::tempdir().unwrap();
    let precious = [("a.toml", QUICK), ("index.html", "<!DOCTYPE html><title>Mine</title>")];
    precious.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    symlink("a.toml", folder.path().join("link.swoop")).unwrap();
    for name in ["a.toml", "index.html", "link.swoop"] {
        for command in
            ["match --seconds 1 --tuning a.toml --record", "compare a.toml a.toml --seeds 2 --out", "report --out"]
        {
            assert_refuses(&mut lab(&folder, &format!("{command} {name}")), 2, &[name, "exists and is not"]);
        }
    }
    assert!(precious.iter().all(|(name, text)| fs::read_to_string(folder.path().join(name)).unwrap() == *text));
}

#[test]
fn a_command_replaces_an_empty_file_or_its_own_kind_and_keeps_links_and_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let [tuning, file, link] = ["a.toml", "file", "link"].map(|name| folder.path().join(name));
    fs::write(tuning, QUICK).and_then(|()| symlink("file", &link)).unwrap();
    for command in ["match --seconds 1 --record link --players", "compare a.toml a.toml --seeds 2 --out link --players"]
    {
        fs::write(&file, "").and_then(|()| fs::set_permissions(&file, fs::Permissions::from_mode(0o640))).unwrap();
        let [first, second] = [2, 3].map(|players| {
            succeeds(&mut lab(&folder, &format!("{command} {players}")));
            fs::read(&file).unwrap()
        });
        assert!(!first.is_empty() && first != second && link.is_symlink());
        assert_eq!(
            (fs::metadata(&file).unwrap().permissions().mode() & 0o777, fs::read_dir(&folder).unwrap().count()),
            (0o640, 3)
        );
    }
}

#[test]
fn a_replay_in_place_of_toml_is_called_one() {
    for command in ["trace", "test", "check", "match --tuning", "match --arena"] {
        let words = ["This is a replay", "swoop --replay", "verify", "extract"];
        assert_refuses(lab(".", command).arg(stored("match.swoop")), 2, &words);
    }
}

#[test]
fn a_key_that_is_ignored_gets_a_warning_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let warnings = |text: &str| {
        fs::write(folder.path().join("a.toml"), text).unwrap();
        succeeds(&mut lab(&folder, "check a.toml"))
    };
    let cases: [(&str, &[&str]); 6] = [
        ("[glider]\nspeed = 9\nSPEED = 12", &["a.toml:2:", "`glider.speed` is ignored", "`glider.SPEED` counts"]),
        ("[glider]\nspeed = 9\n[Glider]\nspeed = 12", &["a.toml:2:", "`Glider.speed` counts"]),
        ("[hunter.\"\"]\nhealth = 5", &["a.toml:1:", "blank name"]),
        ("[attack.Rifle]\narc = 30", &["a.toml:2:", "`attack.rifle.arc` does nothing in a hitscan attack"]),
        ("[dash.teledash]\nmax_speed = 30", &["a.toml:2:", "does nothing in a teledash"]),
        ("[attack.dagger]\nturn_time = 1", &["a.toml:2:", "without a `weapon`"]),
    ];
    for (text, words) in cases {
        let said = warnings(text);
        assert!(said.starts_with("warning: ") && words.iter().all(|word| said.contains(word)), "{said}");
    }
    assert_eq!(warnings("[attack.rifle]\nkind = 'melee'\narc = 30"), "");
    let said = succeeds(lab(".", "check").args(["whole-tuning.toml", "extracted.toml"].map(stored)));
    let retired = said.matches("onset.margin_ticks` no longer does anything").count();
    assert_eq!((said.matches("warning: ").count(), retired), (2, 2), "{said}");

    fs::write(folder.path().join("a.toml"), "attack.rifle.arc = 30").unwrap();
    let (server, address) = Process::server(&["--admin-secret", "boss"]);
    let mut tune = binary("swoop-server");
    tune.current_dir(&folder).args(["admin", "--connect", &address, "--admin-secret", "boss", "tune", "a.toml"]);
    assert!(String::from_utf8_lossy(&tune.output().unwrap().stdout).contains("does nothing"));
    server.wait_for("does nothing");
}

#[test]
fn a_stretch_without_players_is_not_extracted() {
    let folder = tempfile::tempdir().unwrap();
    let (mut server, _) = Process::server(&["--record", folder.path().to_str().unwrap()]);
    let open = || swoop_replay::Replay::open(&fs::read_dir(&folder).unwrap().next()?.unwrap().path()).ok();
    let replay = eventually("a stretch on disk", || open().filter(|replay| replay.ticks() > 0));
    server.terminate();
    assert_refuses(lab(".", "extract --from 0 --to 9").arg(replay.name), 2, &["no players"]);
}

#[test]
fn the_manuals_ci_job_runs_in_a_checkout_of_one_commit() {
    let manual = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/lab.md")).unwrap();
    let job = manual.split("CI job").nth(1).unwrap().split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
    let folder = tempfile::tempdir().unwrap();
    // The checkout is made as GitHub makes a pull request's. The comparison plays few seeds, to be quick.
    let script = format!(
        r#"set -e
        commit() {{ git add . && git -c user.name=test -c user.email=test@localhost commit -qm test; }}
        git init -qb main origin && cd origin && mkdir scenarios && cp "$2" scenarios
        echo '{QUICK}' > tuning.toml && echo 'lost_routes = 0' > limits.toml && commit
        git checkout -qb change && echo 'matches.respawn = 2' >> tuning.toml && commit
        git init -q ../checkout && cd ../checkout && git remote add origin "file://$PWD/../origin"
        git fetch -q --depth=1 origin +change:refs/remotes/pull/1/merge && git checkout -q refs/remotes/pull/1/merge
        lab=$1; swoop-lab() {{ if [ $1 = compare ]; then "$lab" "$@" --seeds 2 --players 2; else "$lab" "$@"; fi; }}
        {job}"#
    );
    let mut shell = Command::new("bash");
    shell.current_dir(&folder).env("GITHUB_BASE_REF", "main").args(["-c", &script, "job"]);
    succeeds(shell.arg(binary("swoop-lab").get_program()).arg(stored("scenario.toml")));
    assert_eq!(fs::read_to_string(folder.path().join("checkout/base.toml")).unwrap().trim(), QUICK.trim());
    assert!(folder.path().join("checkout/compare.html").exists());
}

#[test]
fn verify_says_that_an_older_release_made_a_replay_that_plays_differently_now() {
    assert_refuses(lab(".", "verify").arg(stored("match.swoop")), 1, &["tick 242", "an older release, 0.1.0"]);
}

#[test]
fn an_enormous_level_is_refused_within_a_cap_on_memory() {
    let folder = tempfile::tempdir().unwrap();
    let (path, world) = (|name: &str| folder.path().join(name), "{\n\"classname\" \"worldspawn\"\n");
    fs::File::create(path("long.map")).unwrap().set_len(1 << 33).unwrap();
    fs::File::create(path("long.glb")).unwrap().set_len(1 << 33).unwrap();
    fs::write(path("deep.gltf"), "[".repeat(1_000_000)).unwrap();
    fs::write(path("wide.gltf"), format!("{{\"nodes\": [{}{{}}]}}", "{},".repeat(9_000_000))).unwrap();
    fs::write(path("crowded.map"), format!("{world}}}\n{}", "{\n}\n".repeat(7_000_000))).unwrap();
    let row =
        format!("( {})\n", (0..99).map(|n| format!("( {n} {} {} 0 0 ) ", n * n, n % 2 * 900)).collect::<String>());
    let patch = format!("{{\npatchDef2\n{{\nrock\n( 99 99 0 0 0 )\n(\n{})\n}}\n}}\n", row.repeat(99));
    fs::write(path("curved.map"), format!("{world}{}}}", patch.repeat(100))).unwrap();
    for (name, cause) in [
        ("long.map", "limit of 32 MiB"),
        ("long.glb", "limit of 128 MiB"),
        ("deep.gltf", "recursion limit"),
        ("wide.gltf", "values in its JSON"),
        ("crowded.map", "entities"),
        ("curved.map", "limit of 1000000 triangles"),
    ] {
        let mut command = Command::new("prlimit");
        command.arg("--data=400000000").arg(binary("swoop-lab").get_program()).arg("check").arg(path(name));
        assert_refuses(&mut command, 2, &[cause]);
    }
}
