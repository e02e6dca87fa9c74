//! What events and moves leave in the air: shots, slashes, rings, sparks and trails. Also the cursor, the pod and the circle.

use std::f32::consts::TAU;

use bevy::math::Affine3A;
use bevy::prelude::*;
use swoop_shared::body::Body;
use swoop_shared::combat::Shot;
use swoop_shared::event::{Event, PlayerId, Strike};
use swoop_shared::hunter::Stance;
use swoop_shared::math::at_height;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::DT;
use swoop_shared::tuning::AttackKind;

use super::animation::Animation;
use super::canvas::{Canvas, Prism, level};
use super::overlay::Overlay;
use super::signs::{LIFT, ground_under};
use crate::graphics::Graphics;
use crate::scene::Scene;
use crate::{feedback, palette};

#[derive(Resource, Default)]
pub struct Effects {
    wisps: Vec<Wisp>,
    shots: Vec<Tracer>,
    /// Whether bursts have fewer sparks.
    sparse: bool,
}

/// Something that fades out.
struct Wisp {
    shape: WispShape,
    color: Srgba,
    age: f32,
    life: f32,
}

enum WispShape {
    Spark { at: Vec3, velocity: Vec3 },
    Ring { at: Vec3, radius: f32 },
    Streak { ends: [Vec3; 2], width: f32 },
    Slash { at: Vec3, range: f32, yaw: f32, arc: f32 },
}

struct Tracer {
    shot: Shot,
    owner: PlayerId,
    color: Srgba,
    /// How far it can fly before a wall or its range ends it.
    limit: f32,
}

pub fn draw(
    graphics: Res<Graphics>,
    scene: Res<Scene>,
    hunters: Query<&Animation>,
    mut effects: ResMut<Effects>,
    mut overlay: ResMut<Overlay>,
) {
    let elapsed = scene.elapsed;
    effects.sparse = graphics.low;
    effects.wisps.retain_mut(|wisp| {
        wisp.age += elapsed;
        wisp.age < wisp.life
    });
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
    effects.fly_shots(canvas, elapsed, &scene);
    effects.wisps.iter().for_each(|wisp| wisp.draw(canvas));
    draw_ghost(canvas, &scene);
    draw_teleports(canvas, &scene);
}

impl Wisp {
    fn draw(&self, canvas: &mut Canvas) {
        let done = self.age / self.life;
        let color = self.color.with_alpha(self.color.alpha * (1.0 - done * done));
        match self.shape {
            WispShape::Spark { at, velocity } => {
                canvas.spark(at + (velocity - Vec3::Y * 6.0 * self.age) * self.age, 0.16 * (1.2 - done), color)
            }
            WispShape::Ring { at, radius } => {
                canvas.ring(at, radius * (0.35 + 0.65 * done.sqrt()), 0.22 * (1.2 - done), color)
            }
            WispShape::Streak { ends, width } => canvas.streak(ends, [width * (1.0 - done); 2], [color; 2]),
            WispShape::Slash { at, range, yaw, arc } => {
                canvas.arc(at, [range * (0.55 + 0.4 * done), range], yaw - arc / 2.0..yaw + arc / 2.0, color)
            }
        }
    }
}

impl Effects {
    fn add(&mut self, shape: WispShape, color: Srgba, life: f32) {
        self.wisps.push(Wisp { shape, color, age: 0.0, life });
    }

    fn burst(&mut self, at: Vec3, count: usize, speed: f32, color: Srgba) {
        for _ in 0..if self.sparse { count.div_ceil(3) } else { count } {
            let velocity = (level(rand::random::<f32>() * TAU) + Vec3::Y * rand::random::<f32>())
                * speed
                * rand::random_range(0.4..1.0);
            self.add(WispShape::Spark { at, velocity }, color, rand::random_range(0.25..0.5));
        }
    }

    fn start(&mut self, event: Event, pose: &Pose, scene: &Scene) {
        let side = palette::side(scene.side(pose.id));
        if let Event::Strike(strike) = event {
            return self.strike(strike, pose, side, scene);
        }
        let (radius, sparks, color) = feedback::of(event, side, &scene.rules.tuning).burst;
        self.add(WispShape::Ring { at: pose.pos + Vec3::Y * LIFT, radius }, color, 0.35);
        self.burst(pose.pos + Vec3::Y, sparks, 6.0, color);
    }

    fn strike(&mut self, strike: Strike, pose: &Pose, side: Srgba, scene: &Scene) {
        let Some(attack) = scene.attack(strike.attack) else { return };
        let shot = Shot::new(strike, pose.height(&scene.rules.tuning));
        match attack.kind {
            AttackKind::Projectile | AttackKind::Hitscan => {
                let limit = attack.range * scene.rules.arena.cast(shot.at(0.0), shot.at(attack.range)).unwrap_or(1.0);
                self.shots.push(Tracer { shot, owner: pose.id, color: side, limit });
            }
            AttackKind::Melee => {
                let (at, yaw) = (pose.pos + Vec3::Y, strike.direction.to_angle());
                self.add(
                    WispShape::Slash { at, range: attack.range, yaw, arc: attack.arc.to_radians() },
                    side.with_alpha(0.8),
                    0.2,
                );
            }
            AttackKind::Heal => {
                self.add(WispShape::Ring { at: pose.pos + Vec3::Y * LIFT, radius: attack.range }, palette::HEAL, 0.6)
            }
            AttackKind::Telepod => self.burst(pose.pos + Vec3::Y, 4, 3.0, palette::KAI),
        }
    }

    /// A shot ends on the first enemy that it is drawn to reach, by the server's own test.
    fn fly_shots(&mut self, canvas: &mut Canvas, elapsed: f32, scene: &Scene) {
        for mut tracer in std::mem::take(&mut self.shots) {
            let Some(attack) = scene.attack(tracer.shot.strike.attack) else { continue };
            // A hitscan shows even in a replay that is paused.
            let stretch = tracer.shot.fly((elapsed / DT).max(f32::MIN_POSITIVE), &scene.rules.tuning);
            let enemies = scene.poses.iter().filter(|pose| {
                pose.id != tracer.owner && !scene.are_allies(pose.id, tracer.owner) && pose.stance.is_standing()
            });
            let struck = enemies
                .filter_map(|pose| Some((tracer.shot.reaches(pose, &stretch, &scene.rules)?, pose.pos.y)))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let flown = stretch.end.min(tracer.limit);
            let head = struck.map_or(tracer.shot.at(flown), |(distance, y)| tracer.shot.at(distance).with_y(y + 1.2));

            if attack.kind == AttackKind::Hitscan {
                self.add(WispShape::Streak { ends: [tracer.shot.at(0.8), head], width: 0.16 }, tracer.color, 0.15);
            } else {
                let heavy = attack.amount >= scene.rules.tuning.hit_slow.major_hit;
                let (size, color) =
                    if heavy { (0.5, palette::GOLD) } else { (0.12 + attack.radius * 0.4, tracer.color) };
                let tail = tracer.shot.at((flown - 2.2).max(0.0));
                canvas.streak([tail, head], [0.0, 1.6 * size], [color.with_alpha(0.0), color]);
                canvas.spark(head, size, color);
                canvas.spark(head, size / 2.0, palette::WHITE);
            }
            if struck.is_some() || flown >= tracer.limit {
                self.burst(head, 2, 3.0, tracer.color);
            } else {
                self.shots.push(tracer);
            }
        }
    }

    /// A dash's trail is as wide as the dash is fast, so it draws the curve.
    fn trail(&mut self, animation: &Animation, elapsed: f32, scene: &Scene) {
        let (pose, side) = (&animation.pose, palette::side(scene.side(animation.pose.id)));
        let ends = |offset: Vec3| [animation.last.pos + offset, pose.pos + offset];
        let ticks = (elapsed / DT + rand::random::<f32>()) as usize;
        let boosting = pose.marks.contains(Marks::JUMP_HELD);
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
    if let Some(feet) = scene.ghost.last() {
        let body = &scene.rules.tuning.body;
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
        canvas.ring(pose.pos + Vec3::Y * LIFT, scene.rules.tuning.teledash.range, 0.08, color);
    }
    let (Some(own), Some(pose), tuning) = (&scene.own, scene.focused(), &scene.rules.tuning) else { return };
    let pod = own.hunter.pod.map(|pod| pod.pos);
    let body = Body::new(&scene.rules.arena, tuning, own.hunter.low);
    let cursor = own.hunter.cursor.map(|cursor| cursor.destination(pose.pos, body, tuning.teledash.height));
    for at in pod.into_iter().chain(cursor) {
        let color = if ground_under(at, scene).is_some() { palette::KAI } else { palette::DANGER };
        canvas.ring(at + Vec3::Y * LIFT, 0.8, 0.2, color);
        canvas.streak([at, at + Vec3::Y * 3.0], [0.7, 0.2], [color.with_alpha(0.8), color.with_alpha(0.0)]);
    }
    if let Some(at) = pod {
        canvas.ball(at + Vec3::Y * 0.3, 0.28, palette::WHITE);
    }
}
