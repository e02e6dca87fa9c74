//! The parts of the manual that are made from the code. `UPDATE_DOCS=1 cargo test docs` rewrites them.

use std::{env, fs};

use swoop_lab::{plot, reference};
use swoop_shared::tuning::Tuning;

use crate::{kit, repository};

const TUNING_HEAD: &str = "# Tuning keys\n\nEvery key of a [tuning file](files.md#tuning), with its default. \
                           This page is made from the keys' declarations.\n";

#[test]
fn the_tuning_reference_and_the_plots_are_current() {
    let tuning = Tuning::default();
    let pages = [
        ("tuning.md", format!("{TUNING_HEAD}{}", reference::markdown(&tuning))),
        ("images/jumps.svg", plot::jumps(&tuning, kit("shiv")).svg().unwrap()),
        ("images/swoop.svg", plot::swoop(&tuning, kit("shiv")).svg().unwrap()),
        ("images/dash-curves.svg", plot::dash_curves(&tuning).svg().unwrap()),
        ("images/glide-ticks.svg", plot::glide_ticks(&tuning).svg().unwrap()),
    ];
    for (name, text) in pages {
        let path = repository().join("docs").join(name);
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap() == text,
            "docs/{name} is out of date; run `UPDATE_DOCS=1 cargo test docs`"
        );
    }
}
