//! `report` and `compare` find what was planted, and nothing else.

use std::sync::Arc;

use indicatif::ProgressBar;
use swoop_lab::compare::{self, Comparison, Limits};
use swoop_lab::report;
use swoop_server::Config;
use swoop_shared::file::Source;
use swoop_shared::game::MatchMode;
use swoop_shared::rules::Rules;

use crate::{spec, tuned};

#[test]
fn a_coyote_window_that_differs_between_client_and_server_shows_in_that_row_only() {
    let rows = |server: &str, client: Option<&str>| {
        let rules = Rules { tuning: tuned(server), ..Rules::built_in("islands").unwrap() };
        let links = vec![spec("rtt=200")];
        let plan =
            report::ReportPlan { client_tuning: client.map(tuned), links, ..report::ReportPlan::new(rules, 4, 0) };
        let rows = plan.mechanics(&ProgressBar::hidden()).unwrap().into_iter();
        rows.map(|row| (row.name, row.cells[0].succeeded, row.cells[0].corrected)).collect::<Vec<_>>()
    };
    let (sound, faulty) = (rows("", None), rows("", Some("jump.coyote_ticks = 9")));
    let changed: Vec<_> = sound.iter().zip(&faulty).filter(|(sound, faulty)| sound != faulty).collect();
    assert_eq!(changed, [(&("Coyote".to_owned(), 4, 0), &("Coyote".to_owned(), 0, 4))]);
}

fn plan(overlay: &str, seeds: u64) -> compare::ComparePlan {
    let config = |overlay| {
        let rules = Rules { tuning: tuned(overlay), ..Rules::built_in("islands").unwrap() };
        Config::new(Arc::new(rules), MatchMode::Brawl)
    };
    let (names, configs) = (["a", "b"].map(str::to_owned), ["", overlay].map(config));
    compare::ComparePlan { names, configs, players: 4, network: spec("regional").into(), seeds }
}

fn significant(comparison: &Comparison) -> Vec<&str> {
    comparison.metrics.iter().filter(|metric| metric.significant).map(|metric| metric.name.as_str()).collect()
}

#[test]
fn a_tuning_does_not_differ_from_itself() {
    let comparison = plan("", 2).run(&ProgressBar::hidden()).unwrap();
    assert!(comparison.metrics.iter().all(|metric| metric.a.mean == metric.b.mean));
    assert!(significant(&comparison).is_empty() && comparison.lost_routes.is_empty());
}

#[test]
fn a_halved_slow_is_found_and_breaks_a_limit() {
    let plan = plan("hit_slow = { minor = 0.175, major = 0.225 }", 5);
    let comparison = plan.run(&ProgressBar::hidden()).unwrap();
    assert!(significant(&comparison).contains(&"speed_lost"), "{comparison}");

    let broken = |text: &str| {
        Limits::read(&Source::new("limits", text), &plan.metric_names()).unwrap().broken_by(&comparison).len()
    };
    assert_eq!([broken("speed_lost.change = 0"), broken("speed_lost.change = 100\nlost_routes = 0")], [1, 0]);
}

#[test]
fn routes_that_a_tuning_makes_impassable_are_named() {
    let comparison = plan("jump.speed = 3\nmatches.brawl_score = 1", 2).run(&ProgressBar::hidden()).unwrap();
    assert!(!comparison.lost_routes.is_empty());
}
