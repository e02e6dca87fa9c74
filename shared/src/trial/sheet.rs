//! A hunter's moves in metres and seconds. Every figure comes from playing `step`.

use super::feat::{Obstacle, Trial};
use super::{GlideTicks, level_ground};
use crate::event::{Event, Events};
use crate::hunter::{Hunter, Mode};
use crate::input::{Buttons, Input};
use crate::math::{Vec2, Vec3};
use crate::step::step;
use crate::time::{DT, TICK_HZ};
use crate::tuning::{DashKind, PartId, Tuning};

/// Long enough for any sprint, dash or glide.
const LONG: usize = 120 * TICK_HZ as usize;
const JUMP: Buttons = Buttons::JUMP;
const DASH: Buttons = Buttons::DASH;
const RELEASE: Buttons = Buttons::empty();
const RUN_UP: usize = 20 * TICK_HZ as usize;

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// It ends in its unit.
    pub key: String,
    pub label: String,
    /// `None` if the hunter has no such move.
    pub value: Option<f32>,
}

impl Figure {
    /// A [`sheet`]'s plain figures, and then each of its gaps and ledges with that one's window.
    pub fn split(sheet: &[Self]) -> (&[Self], &[[Self; 2]]) {
        let is_plain = |figure: &Self| !figure.key.starts_with("gap_") && !figure.key.starts_with("ledge_");
        let (plain, feats) = sheet.split_at(sheet.partition_point(is_plain));
        (plain, feats.as_chunks().0)
    }

    /// The value with its unit.
    pub fn text(&self) -> String {
        let units = [("_m_s", " m/s", 1), ("_ms", " ms", 0), ("_m", " m", 2), ("_s", " s", 2)];
        let (_, unit, decimals) = units.into_iter().find(|(ending, ..)| self.key.ends_with(ending)).unwrap_or_default();
        self.value.map_or("none".to_owned(), |value| format!("{value:.decimals$}{unit}"))
    }
}

/// Every figure. The gaps and ledges take long to find, so one whose key is not `wanted` has no value.
pub fn sheet(tuning: &Tuning, kit: PartId, wanted: impl Fn(&str) -> bool) -> Vec<Figure> {
    let arena = level_ground();
    let play = |mut hunter: Hunter, way: Vec2, buttons: fn(usize) -> Buttons| {
        let arena = &arena;
        (0..LONG).map(move |tick| {
            let (before, mut events) = (hunter, Events::new());
            step(&mut hunter, Input::new(buttons(tick), way, Vec2::X), arena, tuning, &mut events);
            (before, hunter, events)
        })
    };
    let at_rest = Hunter::spawned(kit, Vec3::ZERO, &arena, tuning);
    let run: Vec<Hunter> =
        play(at_rest, Vec2::X, |_| Buttons::empty()).take(RUN_UP).map(|(_, after, _)| after).collect();
    let (runner, run_speed) = (Hunter { pos: Vec3::ZERO, ..run[RUN_UP - 1] }, tuning.hunter[kit].moves.motor.run_speed);
    let jump = |buttons: fn(usize) -> Buttons| -> Vec<f32> {
        play(at_rest, Vec2::ZERO, buttons)
            .take_while(|(_, after, _)| after.mode != Mode::Ground)
            .map(|(_, after, _)| after.pos.y)
            .collect()
    };
    let (hop, leap) = (jump(|tick| if tick == 0 { Buttons::JUMP } else { Buttons::empty() }), jump(|_| Buttons::JUMP));
    let top = |heights: &[f32]| heights.iter().copied().fold(0.0, f32::max);

    let kind = at_rest.dash(tuning).map(|dash| dash.kind);
    let dash = kind.map(|kind| match kind {
        DashKind::Curve => {
            let states = play(at_rest, Vec2::X, |_| DASH).map(|(_, after, _)| after);
            states.take_while(|hunter| matches!(hunter.mode, Mode::Dash(_))).last().map_or(0.0, |hunter| hunter.pos.x)
        }
        DashKind::Teledash => {
            let mut aiming =
                play(at_rest, Vec2::X, |tick| if tick < RUN_UP { Buttons::DASH } else { Buttons::empty() });
            aiming
                .find(|(.., events)| events.contains(&Event::Teledash))
                .map_or(0.0, |(before, after, _)| after.pos.x - before.pos.x)
        }
    });
    // Far from the floor and the soft ceiling, it glides for as long as its fuel lasts.
    let sky = arena.edited(|layout| layout.soft_ceiling = super::MAX_EXTENT).expect("any height of the arena is valid");
    let mut glider =
        Hunter { vel: Vec3::X * run_speed, ..Hunter::spawned(kit, Vec3::new(-1000.0, 1900.0, 0.0), &sky, tuning) };
    let glide: Vec<Vec3> = std::iter::from_fn(|| {
        step(&mut glider, Input::new(Buttons::JUMP, Vec2::X, Vec2::X), &sky, tuning, &mut Events::new());
        matches!(glider.mode, Mode::Glide(_)).then_some(glider.vel)
    })
    .take(LONG)
    .collect();

    let figure =
        |key: &str, label: &str, value: Option<f32>| Figure { key: key.to_owned(), label: label.to_owned(), value };
    let seconds = |ticks: usize| ticks as f32 * DT;
    let up_to_speed = run.iter().position(|hunter| hunter.ground_speed() >= run_speed * 0.99);
    let mut figures = vec![
        figure(
            "run_m_s",
            "Run",
            up_to_speed.map(|tick| run[tick + 1..].iter().map(Hunter::ground_speed).fold(f32::MAX, f32::min)),
        ),
        figure("run_up_s", "From rest to a run", up_to_speed.map(|tick| seconds(tick + 1))),
        figure("sprint_m_s", "After a long run", Some(runner.ground_speed())),
        figure("hop_m", "Tapped jump, height", Some(top(&hop))),
        figure("jump_m", "Held jump, height", Some(top(&leap))),
        figure("jump_s", "Held jump, in the air", Some(seconds(leap.len()))),
        figure("dash_m", "Dash", dash),
        figure("best_glide_tick", "Best tick to glide", GlideTicks::of(tuning, kit).map(|ticks| ticks.best().0 as f32)),
        figure("glide_m_s", "Glide", glide.last().map(|vel| vel.x)),
        figure("glide_sink_m_s", "Glide, sink", glide.last().map(|vel| -vel.y)),
        figure("glide_s", "Glide, longest", Some(seconds(glide.len()))),
    ];

    let (curves, blinks) = (kind == Some(DashKind::Curve), kind == Some(DashKind::Teledash));
    let techniques: [(&str, &str, &[Buttons], &[Event], bool); 5] = [
        ("jump", "jump", &[JUMP], &[Event::Jump], true),
        ("glide", "jump, glide", &[JUMP, JUMP], &[Event::Jump, Event::GlideOpen], true),
        if blinks {
            ("dash", "dash", &[DASH, RELEASE], &[Event::Teledash], true)
        } else {
            ("dash", "dash", &[DASH], &[Event::Dash], curves)
        },
        ("dash_glide", "dash + glide", &[DASH, JUMP], &[Event::Dash, Event::DashGlide], curves),
        (
            "jump_dash_glide",
            "jump, dash + glide",
            &[JUMP, DASH, JUMP],
            &[Event::Jump, Event::Dash, Event::DashGlide],
            curves,
        ),
    ];
    for (obstacle, kind, words) in [(Obstacle::Gap, "gap", "Widest gap"), (Obstacle::Ledge, "ledge", "Highest ledge")] {
        for (name, label, presses, moves, is_able) in techniques {
            let [size, window] = ["m", "window_ms"].map(|unit| format!("{kind}_{name}_{unit}"));
            let feat = (is_able && (wanted(&size) || wanted(&window)))
                .then(|| Trial { tuning, runner, obstacle, presses, moves }.feat());
            let feat = feat.filter(|feat| feat.metres > 0.0);
            figures.push(figure(&size, &format!("{words}: {label}"), feat.as_ref().map(|feat| feat.metres)));
            figures.push(figure(&window, "Its timing window", feat.map(|feat| feat.window * 1000.0)));
        }
    }
    figures
}
