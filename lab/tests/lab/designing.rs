//! `measure`, `survey`, `sweep` and `solve` say what other means find too.

use std::path::Path;

use indicatif::ProgressBar;
use itertools::Itertools;
use rayon::prelude::*;
use swoop_bots::Routes;
use swoop_lab::measure::Measures;
use swoop_lab::scenario::Scenario;
use swoop_lab::solve::{Goal, Problem};
use swoop_lab::survey::Survey;
use swoop_lab::sweep::{Sweep, SweepPlan};
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::tuning::Tuning;

use crate::{rules, spec, tuned, yard};

fn figure(tuning: &Tuning, path: &str) -> f64 {
    Measures::of(tuning, None, &|other| other == path, &ProgressBar::hidden()).unwrap().by_path()[path].unwrap()
}

/// Whether a scripted run from 30 m back ends on a floor that starts at `far`, `top` high. The script holds each
/// list of buttons from its tick, counted from when the hunter would leave the near floor.
fn gets_over(hunter: &str, [far, top]: [f64; 2], scripts: &[Vec<(i32, &str)>]) -> bool {
    let trace = |far: f64, script: &[(i32, &str)], edge: i32| {
        let inputs =
            script.iter().map(|(tick, hold)| format!("{{ tick = {}, hold = [{hold}] }}", edge + tick)).join(", ");
        let text = format!(
            "ticks = 800\narena = {{ block = [{{ min = [-40, -9, -5], max = [0, 0, 5] }}, {{ min = [{far}, -9, -5], max = [400, {top}, 5] }}] }}\n\
             [[player]]\nhunter = '{hunter}'\nat = [-30, 0, 0]\ninput = [{{ tick = 0, move = [1, 0], aim = [9, 0] }}, {inputs}]"
        );
        Scenario::parse(&Source::new("gap", text), Path::new(""), &Tuning::default()).unwrap().trace(None).unwrap()
    };
    let edge = trace(300.0, &[], 0).iter().position(|line| line.pos.x > 0.0).unwrap() as i32;
    let is_over = |script: &Vec<(i32, &str)>| {
        let lines = trace(far, script, edge);
        // A press that comes too late for a jump opens the glider.
        let is_plain = script.len() > 1 || lines.iter().all(|line| !line.events.contains(&"glide_open"));
        is_plain
            && lines.iter().any(|line| {
                f64::from(line.pos.x) > far + 1.0 && (f64::from(line.pos.y) - top).abs() < 1e-3 && line.vel.y == 0.0
            })
    };
    scripts.par_iter().any(is_over)
}

#[test]
fn a_gap_or_a_ledge_a_little_under_its_figure_is_made_and_one_a_little_over_is_not() {
    let (jump, dash) = ("'jump'", "'dash'");
    let jumps = (-45..12).map(|tick| vec![(tick, jump)]).collect_vec();
    let glides = (6..11).cartesian_product((10..70).step_by(4));
    let glides =
        glides.map(|(tick, open)| vec![(tick, jump), (tick + open - 1, ""), (tick + open, jump)]).collect_vec();
    let dash_glides = |opens: std::ops::Range<i32>| {
        (-1..10)
            .cartesian_product(opens.step_by(2))
            .map(|(tick, open)| vec![(tick, dash), (tick + open, jump)])
            .collect_vec()
    };
    for (hunter, key, scripts) in [
        ("shiv", "gap_jump_m", &jumps),
        ("kai", "gap_jump_m", &jumps),
        ("rudra", "ledge_jump_m", &jumps),
        ("rudra", "gap_glide_m", &glides),
        ("shiv", "gap_dash_glide_m", &dash_glides(1..21)),
        ("elluna", "gap_dash_glide_m", &dash_glides(30..48)),
    ] {
        let metres = figure(&Tuning::default(), &format!("hunters.{hunter}.{key}"));
        let obstacle = |share: f64| if key.starts_with("gap") { [metres * share, 0.0] } else { [0.0, metres * share] };
        assert_eq!(
            [0.98, 1.02].map(|share| gets_over(hunter, obstacle(share), scripts)),
            [true, false],
            "{hunter}.{key} = {metres}"
        );
    }
}

#[test]
fn the_sheet_has_the_figures_of_the_manual_and_follows_a_hunters_own_keys() {
    let tuning = tuned(
        "hunter.ox = { health = 3000, primary = 'bolt', motor.run_speed = 4, glider.fuel = 0 }\n\
                        attack.bolt = { kind = 'hitscan', duration = 0.5, range = 20, amount = 100 }",
    );
    let all =
        Measures::of(&tuning, None, &|path| path.starts_with("hunters.ox."), &ProgressBar::hidden()).unwrap().by_path();
    for (path, expected) in [
        ("shiv.jump_m", 1.6),
        ("shiv.run_m_s", 7.0),
        ("ox.run_m_s", 4.0),
        ("kai.dash_m", 9.0),
        ("elluna.best_glide_tick", 39.0),
        ("rudra.glide_m_s", 11.0),
        ("rudra.glide_s", 4.0),
    ] {
        let found = all[&format!("hunters.{path}")].unwrap();
        assert!((found / expected - 1.0).abs() < 0.04, "{path} is {found}");
    }
    assert_eq!(all["hunters.ox.gap_glide_m"], None);
    // Thirty hits that are half a second apart, and a bot's pauses.
    assert!((14.5..16.0).contains(&all["hunters.ox.time_to_kill_s.ox"].unwrap()));
    assert_eq!((all["hunters.ox.dash_m"], all["hunters.kai.best_glide_tick"]), (None, None));
}

#[test]
fn what_solve_finds_meets_its_goals_when_measured_again_or_is_the_nearest() {
    let solve = |keys: &[&str], goals: &[&str]| {
        let keys = keys.iter().map(|key| key.parse().unwrap()).collect_vec();
        let goals: Vec<Goal> = goals.iter().map(|goal| goal.parse().unwrap()).collect();
        let found = Problem { base: &Tuning::default(), keys: &keys, goals: &goals, progress: &ProgressBar::hidden() }
            .solve()?;
        let again = tuned(&found.overlay.to_string());
        anyhow::Ok((
            goals.iter().all(|goal| goal.is_met_by(Some(figure(&again, &goal.figure)))),
            found.overlay.to_string(),
        ))
    };
    assert!(solve(&["jump.speed=3..12"], &["hunters.shiv.jump_m=2"]).unwrap().0);
    assert!(solve(&["glider.sink=0.3..4"], &["hunters.kai.gap_glide_m=30"]).unwrap().0);
    assert!(
        solve(&["jump.speed=3..12", "gravity.light=4..30"], &["hunters.shiv.jump_m=2", "hunters.shiv.jump_s=1"])
            .unwrap()
            .0
    );
    assert_eq!(
        solve(&["jump.speed=3..6"], &["hunters.shiv.jump_m=9"]).unwrap(),
        (false, "[jump]\nspeed = 6.0\n".to_owned())
    );
    let error = |key: &str, goal: &str| solve(&[key], &[goal]).unwrap_err().to_string();
    assert!(error("jump.sped=3..6", "hunters.shiv.jump_m=2").contains("did you mean `speed`"));
    assert!(error("jump.speed=3..6", "hunters.shiv.jmp_m=2").contains("did you mean `hunters.shiv.jump_m`"));
    assert!(error("jump.speed=3..6000", "hunters.shiv.jump_m=2").contains("it must be a number from"));
}

fn sweep(sets: &[&str], links: &[&str], seeds: u64) -> Sweep {
    let (axes, links) =
        (sets.iter().map(|set| set.parse().unwrap()).collect(), links.iter().map(|link| spec(link)).collect());
    let plan = SweepPlan::new(&yard(MatchMode::Brawl, "matches.brawl_score = 4"), axes, links, 4, seeds);
    plan.unwrap().run(&ProgressBar::hidden()).unwrap()
}

#[test]
fn a_sweep_finds_what_health_does_and_nothing_of_a_key_that_does_nothing() {
    let found = sweep(&["hunter.shiv.health=100,5000", "rail.speed=12,14"], &[], 12);
    assert!(found.findings.iter().any(|finding| finding.starts_with("win_rate_shiv rises")), "{:?}", found.findings);
    assert_eq!(found.findings.last().unwrap(), "No effect of rail.speed was found over 12 seeds.");
    let json = serde_json::to_value(&found).unwrap();
    assert_eq!(json["cells"][1]["set"], serde_json::json!({ "hunter.shiv.health": 100, "rail.speed": 14 }));
    assert!(
        json["cells"][0]["metrics"]["win_rate_shiv"]["high"].as_f64()
            < json["cells"][2]["metrics"]["win_rate_shiv"]["low"].as_f64()
    );
    // This one changes every match, but favours nobody.
    let noise = sweep(&["motor.run_speed=7,7.001,7.002"], &[], 8);
    assert_ne!(noise.cells[0].metrics["time_to_kill"].mean, noise.cells[1].metrics["time_to_kill"].mean);
    assert_eq!(noise.findings, ["No effect of motor.run_speed was found over 8 seeds."]);
}

#[test]
fn a_sweep_plays_its_whole_matches_on_each_link() {
    let found = sweep(&["onset.spike=scheduled"], &["perfect", "overseas"], 2);
    assert_eq!(
        found.cells.iter().map(|cell| cell.set["link"].as_str().unwrap()).collect_vec(),
        ["perfect", "overseas"]
    );
    assert_ne!(found.cells[0].metrics["time_to_kill"].mean, found.cells[1].metrics["time_to_kill"].mean);
    assert_eq!(found.rows()[1][..4], ["0", "scheduled", "perfect", "time_to_kill"]);
    assert!(found.html().unwrap().contains("1: perfect, 2: overseas"));
}

#[test]
fn a_survey_names_who_is_cut_off_in_which_direction() {
    let cliff = "block = [{ min = [-9, -1, -5], max = [0, 0, 5] }, { min = [0, -1, -5], max = [9, 3.3, 5] }, { min = [200, -1, -5], max = [209, 0, 5] }]\n";
    let pairs = |spawns: &str, overlay: &str| {
        let rules = rules(&format!("{cliff}spawn = [{{ at = [-5, 0, 0] }}, {{ at = {spawns} }}]"), overlay);
        let survey = Survey::of(&rules, &Routes::survey(&rules));
        survey.unreachable.iter().map(|pair| (pair.from, pair.to, pair.hunters.join(" "))).collect_vec()
    };
    assert_eq!(pairs("[5, 3.3, 0]", ""), []);
    assert_eq!(pairs("[5, 3.3, 0]", "hunter.kai.mantle.reach = 1"), [(0, 1, "kai".to_owned())]);
    assert_eq!(
        pairs("[205, 0, 0]", ""),
        [(0, 1), (1, 0)].map(|(from, to)| (from, to, "elluna kai rudra shiv".to_owned()))
    );
}
