//! Pads, portals and hazards.

use bevy::prelude::*;
use swoop_shared::arena::{Zone, ZoneKind};
use swoop_shared::time::DT;

use super::canvas::Canvas;
use super::overlay::Overlay;
use super::signs::LIFT;
use crate::palette;
use crate::scene::Scene;

/// Those further than this from the hunter in focus are not drawn.
const SIGHT: f32 = 120.0;

pub fn draw(scene: Res<Scene>, mut overlay: ResMut<Overlay>) {
    let (canvas, focus) = (&mut overlay.canvas, scene.focused().map_or(Vec3::ZERO, |pose| pose.pos));
    let phase = ((scene.mover_tick * f64::from(DT)) % 1.0) as f32;
    for zone in
        scene.rules.arena.zones.all().iter().filter(|zone| focus.clamp(zone.min, zone.max).distance(focus) < SIGHT)
    {
        // A pad or a portal is often sunk into its floor.
        let floor = scene
            .rules
            .arena
            .still()
            .ground_under(zone.base().with_y(zone.max.y))
            .map_or(zone.min.y, |ground| ground.y.max(zone.min.y));
        match &zone.kind {
            ZoneKind::Pad(pad) => {
                let base = zone.base().with_y(floor + LIFT);
                let way = pad.to.map_or(pad.velocity.unwrap_or_default().get().normalize_or(Vec3::Y), |to| {
                    ((to.get() - base).normalize_or_zero() + Vec3::Y).normalize_or(Vec3::Y)
                });
                canvas.polygon(&outline(zone, base.y), palette::PAD.with_alpha(0.55));
                for rise in [0.0, 0.33, 0.67].map(|offset| (phase + offset).fract()) {
                    canvas.ring(base + way * rise * 3.0, 0.9 - 0.5 * rise, 0.16, palette::PAD.with_alpha(1.0 - rise));
                }
            }
            ZoneKind::Portal { to } => {
                canvas.polygon(&outline(zone, floor + LIFT), palette::PORTAL.with_alpha(0.6));
                walls(canvas, zone, [floor, zone.max.y], [0.55, 0.12].map(|alpha| palette::PORTAL.with_alpha(alpha)));
                let band = floor.lerp(zone.max.y, phase);
                walls(canvas, zone, [band, band + 0.12], [palette::WHITE.with_alpha(0.8 - 0.8 * phase); 2]);
                canvas.ring(*to + Vec3::Y * LIFT, 0.9, 0.12, palette::PORTAL.with_alpha(0.7));
            }
            ZoneKind::Hazard { damage } => {
                let glow = (damage / 100.0).clamp(0.2, 1.0) * (0.7 + 0.1 * (phase * std::f32::consts::TAU).sin());
                // One that is deeper than a hunter is tall can be seen into.
                let is_pool = zone.max.y - floor < 2.0 || focus.y >= zone.max.y - 0.5;
                canvas.polygon(
                    &outline(zone, if is_pool { zone.max.y + 0.01 } else { floor + LIFT }),
                    palette::LAVA.with_alpha(glow),
                );
                walls(canvas, zone, [floor, zone.max.y], [palette::LAVA.with_alpha(glow / 3.0); 2]);
            }
        }
    }
}

fn outline(zone: &Zone, y: f32) -> [Vec3; 4] {
    let (min, max) = (zone.min.with_y(y), zone.max.with_y(y));
    [min, min.with_x(max.x), max, max.with_x(min.x)]
}

fn walls(canvas: &mut Canvas, zone: &Zone, heights: [f32; 2], colors: [Srgba; 2]) {
    let ([low, high], [foot, head]) = (heights.map(|y| outline(zone, y)), colors.map(LinearRgba::from));
    for (a, b) in (0..4).map(|side| (side, (side + 1) % 4)) {
        canvas.blend([(low[a], foot), (low[b], foot), (high[b], head), (high[a], head)]);
    }
}
