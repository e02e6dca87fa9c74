//! The curve editor: four points to drag. For one's own dash it shows the best tick to glide.

use bevy_egui::egui::{self, Color32, Pos2, Rect, Sense, Stroke, Ui, emath::RectTransform, pos2, vec2};
use swoop_shared::trial::GlideTicks;
use swoop_shared::tuning::{Curve, Dash, DashKind, Joins};
use toml::Value;

use super::draft::{Draft, value_at};
use crate::scene::Scene;

/// How near in time two points may come.
const MIN_GAP: f32 = 0.01;
const LINE: Color32 = Color32::from_rgb(0x7e, 0xf0, 0xe6);

/// What the dash achieves, kept until the draft changes.
#[derive(Default)]
pub struct Measured {
    of: Option<(u8, toml::Table)>,
    /// The dash, its best glide tick, and how far that gets.
    result: Option<(Dash, usize, f32)>,
}

pub fn rounded(number: f64, decimals: i32) -> f64 {
    (number * 10_f64.powi(decimals)).round() / 10_f64.powi(decimals)
}

pub fn draw(ui: &mut Ui, draft: &mut Draft, scene: &Scene, measured: &mut Measured, editable: bool) {
    let tuning = &scene.rules.tuning;
    let Some((kit, id)) =
        scene.own.as_ref().and_then(|own| Some((own.hunter.kit, tuning.hunter[own.hunter.kit].dash.id()?)))
    else {
        return;
    };
    if measured.of.as_ref().is_none_or(|(known, values)| *known != kit || *values != draft.values) {
        measured.of = Some((kit, draft.values.clone()));
        measured.result = draft.tuning().ok().and_then(|tuning| {
            let (tick, distance) = GlideTicks::of(&tuning, kit)?.best();
            Some((tuning.dash.get(id).filter(|dash| dash.kind == DashKind::Curve)?.clone(), tick, distance))
        });
    }
    let path = ["dash", tuning.dash.name(id), "points"].map(str::to_owned);
    let (Some((dash, best, far)), Some(points)) = (&measured.result, value_at(&mut draft.values, &path)) else {
        return;
    };
    ui.strong(format!("Your dash: {}", path[1]));
    ui.add_enabled_ui(editable, |ui| edit(ui, points, Some((dash.joins, dash.progress(*best as u16))), 150.0));
    ui.label(format!("{} ticks. Best glide: tick {best}, {far:.1} m after 3 s.", dash.duration.ticks()));
    ui.separator();
}

/// `dash` gives the joins, and the time to mark.
pub fn edit(ui: &mut Ui, value: &mut Value, dash: Option<(Joins, f32)>, height: f32) {
    let Ok(curve) = value.clone().try_into::<Curve>() else { return };
    let (area, painter) = ui.allocate_painter(vec2(height * 2.2, height), Sense::hover());
    let frame = area.rect.shrink(8.0);
    let to_screen = RectTransform::from_to(Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)), frame);
    painter.rect_filled(area.rect, 3.0, ui.visuals().extreme_bg_color);
    if let Some((_, best)) = dash {
        painter.vline((to_screen * pos2(best, 0.0)).x, frame.y_range(), Stroke::new(1.0, Color32::GOLD));
    }
    let joins = dash.map_or(Joins::Smooth, |(joins, _)| joins);
    let line: Vec<Pos2> = (0..=100_u8)
        .map(|step| f32::from(step) / 100.0)
        .map(|time| to_screen * pos2(time, curve.at(time, joins)))
        .collect();
    painter.line(line, Stroke::new(2.0, LINE));

    let mut points = curve.points();
    for index in 0..points.len() {
        let centre = to_screen * Pos2::from(points[index]);
        let handle =
            ui.interact(Rect::from_center_size(centre, egui::Vec2::splat(18.0)), area.id.with(index), Sense::drag());
        painter.circle_filled(centre, if handle.hovered() { 7.0 } else { 5.0 }, Color32::WHITE);
        let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) else { continue };
        let earliest = index.checked_sub(1).map_or(0.0, |before| points[before][0] + MIN_GAP);
        let latest = points.get(index + 1).map_or(1.0, |after| after[0] - MIN_GAP);
        let dragged = to_screen.inverse() * pointer;
        points[index] = [dragged.x.min(latest).max(earliest), dragged.y.clamp(0.0, 1.0)];
        *value = Value::from(points.map(|point| point.map(|part| rounded(part.into(), 3)).to_vec()).to_vec());
    }
}
