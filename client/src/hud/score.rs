//! How the match stands: the clock or the rounds, the leaders, the scoreboard and the kill feed.

use std::cmp::Reverse;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::Align2;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::{MatchMode, Phase, Profile, Winner};
use swoop_shared::time::{TICK_HZ, Tick};

use super::pen::Pen;
use crate::bindings::Action;
use crate::devices::Devices;
use crate::palette;
use crate::scene::{Scene, Side};
use crate::ui::title;

const FEED_TICKS: Tick = 6 * TICK_HZ;
const FEED_LINES: usize = 5;
const LEADERS: usize = 4;
const BOARD_ROWS: usize = 16;

/// A line of the kill feed: its tick, and its words with their colours.
pub type FeedLine = (Tick, Vec<(String, Srgba)>);

pub fn draw(mut contexts: EguiContexts, scene: Res<Scene>, devices: Devices, mut feed: Local<Vec<FeedLine>>) -> Result {
    let pen = Pen::new(&mut contexts)?;
    let (headline, detail) = headline(&scene);
    pen.text(pen.anchor(Align2::CENTER_TOP, 0.0, 8.0), Align2::CENTER_TOP, &headline, 24.0, palette::WHITE);
    pen.text(
        pen.anchor(Align2::CENTER_TOP, 0.0, 38.0),
        Align2::CENTER_TOP,
        &detail,
        14.0,
        palette::WHITE.with_alpha(0.8),
    );

    let tuning = &scene.rules.tuning;
    let mut ranking: Vec<&Profile> =
        scene.roster.values().filter(|profile| tuning.hunter.get(profile.kit).is_some_and(|kit| !kit.npc)).collect();
    ranking.sort_by_key(|profile| (profile.team, Reverse(profile.kills), profile.deaths));
    if devices.held(Action::Scores) || scene.state.champion(&scene.rules).is_some() {
        draw_scoreboard(&pen, &scene, &best(&ranking, BOARD_ROWS, &scene));
    } else if scene.state.mode == MatchMode::Brawl {
        for (row, profile) in best(&ranking, LEADERS, &scene).iter().enumerate() {
            let (at, color) =
                (pen.anchor(Align2::LEFT_TOP, 30.0, 10.0 + 19.0 * row as f32), palette::side(scene.side(profile.id)));
            pen.text(at, Align2::RIGHT_TOP, &profile.kills.to_string(), 15.0, color);
            pen.text(pen.offset(at, 8.0, 0.0), Align2::LEFT_TOP, &profile.name, 15.0, color);
        }
    }

    feed.extend(
        scene.events.iter().filter_map(|timed| Some((scene.tick, feed_line(timed.player, timed.event, &scene)?))),
    );
    feed.retain(|(tick, _)| scene.tick.abs_diff(*tick) < FEED_TICKS);
    for (row, (_, words)) in feed.iter().rev().take(FEED_LINES).enumerate() {
        let mut x = -10.0;
        for (word, color) in words.iter().rev() {
            x -= 5.0
                + pen.text(
                    pen.anchor(Align2::RIGHT_TOP, x, 10.0 + 19.0 * row as f32),
                    Align2::RIGHT_TOP,
                    word,
                    15.0,
                    *color,
                );
        }
    }
    Ok(())
}

/// The first rows of a ranking, and one's own if it is further down.
fn best<'a>(ranking: &[&'a Profile], rows: usize, scene: &Scene) -> Vec<&'a Profile> {
    ranking
        .iter()
        .enumerate()
        .filter(|(row, profile)| *row < rows || scene.side(profile.id) == Side::Own)
        .map(|(_, profile)| *profile)
        .collect()
}

fn headline(scene: &Scene) -> (String, String) {
    let (state, tuning) = (&scene.state, &scene.rules.tuning);
    let elapsed = scene.tick.saturating_sub(state.since);
    let clock = |ticks: Tick| format!("{}:{:02}", ticks / TICK_HZ / 60, ticks / TICK_HZ % 60);
    let own_team = scene.focus.and_then(|id| scene.roster.get(&id)?.team).unwrap_or(0).min(1);
    let rounds = format!("{} – {}", state.wins[usize::from(own_team)], state.wins[usize::from(1 - own_team)]);
    let stake = if state.champion(&scene.rules).is_some() { "match" } else { "round" };
    match (state.mode, state.phase) {
        (MatchMode::Practice, _) => ("Practice".to_owned(), String::new()),
        (_, Phase::Waiting) => ("Waiting for the other team".to_owned(), String::new()),
        (_, Phase::Over(Winner::Draw)) => ("No winner".to_owned(), "Starting again".to_owned()),
        (_, Phase::Over(Winner::Player(id))) => (format!("{} wins", scene.name(id)), String::new()),
        (_, Phase::Over(Winner::Team(team))) => {
            (format!("Your team {} the {stake}", if team == own_team { "wins" } else { "loses" }), rounds)
        }
        (MatchMode::Brawl, Phase::Playing) => (
            clock(Tick::from(tuning.matches.brawl_time.ticks()).saturating_sub(elapsed)),
            format!("First to {}", tuning.matches.brawl_score.get()),
        ),
        (MatchMode::Rounds, Phase::Playing) => {
            let wait = Tick::from(tuning.rounds.circle_delay.ticks()).checked_sub(elapsed);
            (
                rounds,
                wait.map_or("The circle is closing".to_owned(), |wait| format!("The circle closes in {}", clock(wait))),
            )
        }
    }
}

fn draw_scoreboard(pen: &Pen, scene: &Scene, rows: &[&Profile]) {
    let height = 22.0 * (rows.len() + 1) as f32;
    let top = pen.panel(pen.anchor(Align2::CENTER_TOP, 0.0, 80.0 + height / 2.0), [460.0, height + 16.0]).center_top();
    let line = |row: usize, cells: [&str; 4], color: Srgba| {
        let columns = [
            (-215.0, Align2::LEFT_TOP),
            (10.0, Align2::LEFT_TOP),
            (145.0, Align2::RIGHT_TOP),
            (215.0, Align2::RIGHT_TOP),
        ];
        for (cell, (x, align)) in cells.into_iter().zip(columns) {
            pen.text(pen.offset(top, x, 9.0 + 22.0 * row as f32), align, cell, 16.0, color);
        }
    };
    line(0, ["Player", "Hunter", "Kills", "Deaths"], palette::STAR);
    for (row, profile) in rows.iter().enumerate() {
        let hunter = title(scene.rules.tuning.hunter.name(profile.kit));
        line(
            row + 1,
            [&profile.name, &hunter, &profile.kills.to_string(), &profile.deaths.to_string()],
            palette::side(scene.side(profile.id)),
        );
    }
}

fn feed_line(player: PlayerId, event: Event, scene: &Scene) -> Option<Vec<(String, Srgba)>> {
    let name = |id: PlayerId| (scene.name(id).to_owned(), palette::side(scene.side(id)));
    let word = |word: &str| (word.to_owned(), palette::WHITE.with_alpha(0.8));
    match event {
        Event::Death { by: Some(by) } => Some(vec![name(by), word("killed"), name(player)]),
        Event::Death { by: None } => Some(vec![name(player), word("died")]),
        Event::Downed => Some(vec![name(player), word("is down")]),
        Event::Revive => Some(vec![name(player), word("is back up")]),
        _ => None,
    }
}
