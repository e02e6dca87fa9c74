//! What events and moves leave in the air: rings, sparks and trails. Also the cursor, the pod and the circle.

use std::f32::consts::TAU;

use bevy::math::Affine3A;
use bevy::prelude::*;
use swoop_shared::event::Event;
use swoop_shared::hunter::Stance;
use swoop_shared::math::at_height;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::DT;

use super::animation::Animation;
use super::canvas::{Canvas, Prism, level};
use super::overlay::Overlay;
use super::signs::{LIFT, ground_under};
use super::wisps::{WispShape, Wisps};
use crate::graphics::Graphics;
use crate::scene::Scene;
use crate::{feedback, palette};

pub fn draw(
    graphics: Res<Graphics>,
    scene: Res<Scene>,
    hunters: Query<&Animation>,
    mut effects: ResMut<Wisps>,
    mut overlay: ResMut<Overlay>,
) {
    let elapsed = scene.elapsed;
    effects.sparse = graphics.low;
    effects.age(elapsed);
    for timed in &scene.events {
        if let Some(pose) = scene.pose(timed.player) {
            effects.start(timed.event, pose, &scene);
        }
    }
    if elapsed > 0.0 {
        hunters.iter().for_each(|animation| effects.trail(animation, elapsed, &scene));
    }

    let canvas = &mut overlay.canvas;
    draw_circle(canvas, &scene);
    effects.draw(canvas);
    draw_ghost(canvas, &scene);
    draw_teleports(canvas, &scene);
}

impl Wisps {
    fn start(&mut self, event: Event, pose: &Pose, scene: &Scene) {
        let side = palette::side(scene.side(pose.id));
        let (radius, sparks, color) = feedback::of(event, side, &scene.rules.tuning).burst;
        self.add(WispShape::Ring { at: pose.pos + Vec3::Y * LIFT, radius }, color, 0.35);
        self.burst(pose.pos + Vec3::Y, sparks, 6.0, color);
    }

    /// A dash's trail is as wide as the dash is fast, so it draws the curve.
    fn trail(&mut self, animation: &Animation, elapsed: f32, scene: &Scene) {
        let (pose, side) = (&animation.pose, palette::side(scene.side(animation.pose.id)));
        let ends = |offset: Vec3| [animation.last.pos + offset, pose.pos + offset];
        let ticks = (elapsed / DT + rand::random::<f32>()) as usize;
        let boosting = pose.marks.contains(Marks::JUMP_HELD);
        if pose.stance.is_standing() && scene.rules.arena.zones.damage(pose.pos, pose.height(&scene.rules.tuning)) > 0.0
        {
            self.burst(pose.pos + Vec3::Y * 0.5, ticks, 4.0, palette::LAVA);
        }
        match pose.stance {
            _ if pose.marks.contains(Marks::SPIKED) => {
                self.add(WispShape::Streak { ends: ends(Vec3::Y), width: 0.7 }, palette::DANGER, 0.35)
            }
            Stance::Dash => {
                let speed = animation.last.pos.distance(pose.pos) / elapsed.max(1e-4);
                self.add(
                    WispShape::Streak { ends: ends(Vec3::Y * 0.8), width: speed * 0.055 },
                    side.with_alpha(0.6),
                    0.55,
                );
            }
            Stance::Glide => {
                let swooping = pose.marks.contains(Marks::SWOOPING);
                let (width, color) = if swooping {
                    (0.3, palette::GOLD)
                } else {
                    (animation.speed * 0.007, palette::WHITE.with_alpha(0.5))
                };
                for flank in [-1.7, 1.7] {
                    self.add(
                        WispShape::Streak { ends: ends(Vec3::Y * 1.3 + level(pose.facing + TAU / 4.0) * flank), width },
                        color,
                        0.4,
                    );
                }
            }
            Stance::Grind if boosting => {
                self.add(
                    WispShape::Streak { ends: ends(Vec3::Y * 0.3), width: 0.7 },
                    palette::GOLD.with_alpha(0.7),
                    0.35,
                );
                self.burst(pose.pos, 2 * ticks, 6.0, palette::GOLD);
            }
            Stance::Grind => self.burst(pose.pos, ticks, 3.0, palette::RAIL),
            Stance::Slide if animation.speed > 1.0 => self.burst(pose.pos, ticks, 1.5, palette::WHITE.with_alpha(0.4)),
            _ => {}
        }
    }
}

fn draw_ghost(canvas: &mut Canvas, scene: &Scene) {
    for ends in scene.ghost.windows(2).filter(|ends| ends[0].distance(ends[1]) < 2.0) {
        canvas.streak([ends[0], ends[1]].map(|end| end + Vec3::Y * 0.15), [0.12; 2], [palette::HEAL; 2]);
    }
    if let Some((feet, pose)) = scene.ghost.last().zip(scene.focused()) {
        let body = &pose.moves(&scene.rules.tuning).body;
        canvas.prism(
            Affine3A::from_translation(*feet),
            Prism::new(8, body.radius, body.radius, body.height),
            palette::HEAL.with_alpha(0.25),
        );
    }
}

fn draw_circle(canvas: &mut Canvas, scene: &Scene) {
    const PIECES: u8 = 96;
    let Some(circle) = scene.state.circle(scene.tick, &scene.rules) else { return };
    let rim =
        |piece: u8| at_height(circle.center, LIFT) + level(f32::from(piece) / f32::from(PIECES) * TAU) * circle.radius;
    let [strong, clear] = [0.45, 0.0].map(|alpha| LinearRgba::from(palette::DANGER.with_alpha(alpha)));
    for (a, b) in (0..PIECES).map(|piece| (rim(piece), rim(piece + 1))) {
        canvas.blend([(a, strong), (b, strong), (b + Vec3::Y * 5.0, clear), (a + Vec3::Y * 5.0, clear)]);
    }
    canvas.arc(
        at_height(circle.center, LIFT),
        [circle.radius, circle.radius + 6.0],
        0.0..TAU,
        palette::DANGER.with_alpha(0.12),
    );
    canvas.ring(at_height(circle.center, LIFT), circle.radius, 0.25, palette::DANGER);
}

/// The reach of anyone who aims a teledash. Only its owner sees where a release would land, and the telepod.
fn draw_teleports(canvas: &mut Canvas, scene: &Scene) {
    for pose in scene.poses.iter().filter(|pose| pose.marks.contains(Marks::AIMING)) {
        let color = palette::side(scene.side(pose.id)).with_alpha(0.6);
        canvas.ring(pose.pos + Vec3::Y * LIFT, pose.moves(&scene.rules.tuning).teledash.range, 0.08, color);
    }
    let (Some(own), Some(pose), tuning) = (&scene.own, scene.focused(), &scene.rules.tuning) else { return };
    let pod = own.hunter.pod.map(|pod| pod.pos);
    let body = own.hunter.body(scene.moment());
    let cursor =
        own.hunter.cursor.map(|cursor| cursor.destination(pose.pos, body, own.hunter.moves(tuning).teledash.height));
    for at in pod.into_iter().chain(cursor) {
        let color = if ground_under(at, scene).is_some() { palette::KAI } else { palette::DANGER };
        canvas.ring(at + Vec3::Y * LIFT, 0.8, 0.2, color);
        canvas.streak([at, at + Vec3::Y * 3.0], [0.7, 0.2], [color.with_alpha(0.8), color.with_alpha(0.0)]);
    }
    if let Some(at) = pod {
        canvas.ball(at + Vec3::Y * 0.3, 0.28, palette::WHITE);
    }
}
