//! Line charts as SVG, in colours that read on light and on dark.

use anyhow::Result;
use plotters::prelude::*;
use swoop_shared::hunter::{Hunter, Mode};
use swoop_shared::input::Buttons;
use swoop_shared::trial::{GlideTicks, race};
use swoop_shared::tuning::{Dash, DashKind, PartId, Tuning};

const GREY: RGBColor = RGBColor(0x80, 0x86, 0x90);
/// From Okabe and Ito's set, which stays apart under colour blindness.
const COLORS: [RGBColor; 5] = [
    RGBColor(0x1a, 0x8c, 0xd8),
    RGBColor(0xe6, 0x7e, 0x00),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    GREY,
];

pub struct Chart<'a> {
    pub axes: [&'a str; 2],
    pub lines: Vec<Series>,
}

pub struct Series {
    pub name: String,
    pub points: Vec<(f32, f32)>,
    /// A point to ring and label.
    pub mark: Option<((f32, f32), String)>,
    /// Each an x, and the ends of its interval.
    pub intervals: Vec<(f32, [f32; 2])>,
}

impl Series {
    pub fn new(name: impl Into<String>, points: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), mark: None, intervals: Vec::new() }
    }

    /// One value for each tick from 0.
    pub fn by_tick(name: impl Into<String>, values: impl IntoIterator<Item = f32>) -> Self {
        Self::new(name, (0_u16..).map(f32::from).zip(values))
    }
}

impl Chart<'_> {
    pub fn svg(&self) -> Result<String> {
        let span = |axis: fn(&(f32, f32)) -> f32, headroom: f32| {
            let ends = self.lines.iter().flat_map(|line| &line.intervals).flat_map(|(x, ends)| ends.map(|y| (*x, y)));
            let values =
                self.lines.iter().flat_map(|line| line.points.iter().copied()).chain(ends).map(|point| axis(&point));
            let (low, high) = (values.clone().reduce(f32::min).unwrap_or(0.0), values.reduce(f32::max).unwrap_or(0.0));
            low..high + (high - low).max(0.1) * headroom
        };
        let (mut svg, font) = (String::new(), ("sans-serif", 16).into_font().color(&GREY));
        {
            let area = SVGBackend::with_string(&mut svg, (480, 300)).into_drawing_area();
            let mut chart = ChartBuilder::on(&area)
                .margin(8)
                .margin_top(30)
                .x_label_area_size(42)
                .y_label_area_size(56)
                .build_cartesian_2d(span(|point| point.0, 0.02), span(|point| point.1, 0.14))?;
            let number = |value: &f32| format!("{}", (value * 1000.0).round() / 1000.0 + 0.0);
            let mut mesh = chart.configure_mesh();
            mesh.x_desc(self.axes[0])
                .y_desc(self.axes[1])
                .x_labels(7)
                .y_labels(6)
                .x_label_formatter(&number)
                .y_label_formatter(&number);
            mesh.max_light_lines(0).bold_line_style(GREY.mix(0.2)).axis_style(GREY).label_style(font.clone()).draw()?;

            let mut legend_x = 64;
            for (line, color) in self.lines.iter().zip(COLORS.into_iter().cycle()) {
                chart.draw_series(LineSeries::new(line.points.iter().copied(), color.stroke_width(2)))?;
                let bar = |&(x, [low, high]): &(f32, [f32; 2])| {
                    PathElement::new([(x, low), (x, high)], color.stroke_width(2))
                };
                chart.draw_series(line.intervals.iter().map(bar))?;
                chart.draw_series(line.mark.iter().map(|(point, label)| {
                    EmptyElement::at(*point)
                        + Circle::new((0, 0), 4, color.filled())
                        + Text::new(label.clone(), (2, -19), font.color(&color))
                }))?;
                let legend = if line.name.is_empty() { String::new() } else { format!("— {}", line.name) };
                area.draw_text(&legend, &font.color(&color), (legend_x, 8))?;
                legend_x += 32 + 7 * line.name.chars().count() as i32;
            }
        }
        Ok(svg)
    }
}

fn curve_dashers(tuning: &Tuning) -> impl Iterator<Item = (PartId, &Dash)> {
    let dash = |kit: PartId| Some((kit, &tuning.dash[tuning.hunter[kit].dash.id()?]));
    tuning.playable().filter_map(dash).filter(|(_, dash)| dash.kind == DashKind::Curve)
}

/// Each hunter's speed through its dash.
pub fn dash_curves(tuning: &Tuning) -> Chart<'static> {
    let lines = curve_dashers(tuning).map(|(kit, dash)| {
        Series::by_tick(tuning.hunter.name(kit), (0..dash.duration.ticks()).map(|tick| dash.speed(tick)))
    });
    Chart { axes: ["tick of the dash", "m/s"], lines: lines.collect() }
}

/// The distance of a dash + glide against the tick of the glide, with the best tick marked.
pub fn glide_ticks(tuning: &Tuning) -> Chart<'static> {
    let line = |kit: PartId| {
        let ticks = GlideTicks::of(tuning, kit)?;
        let (tick, distance) = ticks.best();
        Some(Series {
            mark: Some(((tick as f32, distance), format!("tick {tick}"))),
            ..Series::by_tick(tuning.hunter.name(kit), ticks.0)
        })
    };
    Chart {
        axes: ["tick of the dash on which the glider opens", "metres after 3 s"],
        lines: tuning.playable().filter_map(line).collect(),
    }
}

/// The paths of a hop, a jump and a long jump.
pub fn jumps(tuning: &Tuning, kit: PartId) -> Chart<'static> {
    let line = |(name, held): (&str, u16)| {
        let path = race(tuning, kit, 0.0, |tick, _| if tick < held { Buttons::JUMP } else { Buttons::empty() });
        let flight = path.split_inclusive(|hunter| hunter.mode == Mode::Ground).next().unwrap_or_default();
        Series::new(name, [(0.0, 0.0)].into_iter().chain(flight.iter().map(|hunter| (hunter.pos.x, hunter.pos.y))))
    };
    Chart {
        axes: ["metres along", "height, m"],
        lines: [("tapped", 1), ("held 22 ticks", 22), ("held throughout", u16::MAX)].map(line).into(),
    }
}

/// Height and speed through a glide that starts well above the soft ceiling.
pub fn swoop(tuning: &Tuning, kit: PartId) -> Chart<'static> {
    let path = race(tuning, kit, 12.0, |_, _| Buttons::JUMP);
    let lines = vec![
        Series::by_tick("height, m", path.iter().map(|hunter| hunter.pos.y)),
        Series::by_tick("speed, m/s", path.iter().map(Hunter::ground_speed)),
    ];
    Chart { axes: ["tick", ""], lines }
}
