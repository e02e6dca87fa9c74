//! The marker on the ground under each hunter, and a sign for each state that it is in.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use swoop_shared::hunter::Stance;
use swoop_shared::pose::Marks;
use swoop_shared::time::DT;
use swoop_shared::tuning::AttackKind;

use super::animation::Animation;
use super::canvas::{Canvas, level};
use super::overlay::Overlay;
use crate::hunters::scale_of;
use crate::palette;
use crate::scene::Scene;

/// Markers float this far above a floor, so that it does not cut through them.
pub const LIFT: f32 = 0.05;

pub fn draw(
    scene: Res<Scene>,
    camera: Single<(&Camera, &GlobalTransform)>,
    hunters: Query<&Animation>,
    mut overlay: ResMut<Overlay>,
) {
    for animation in hunters.iter().filter(|animation| animation.pose.stance != Stance::Dead) {
        // With half a screen to spare, for the marker on the ground under it.
        if camera.0.world_to_ndc(camera.1, animation.pose.pos).is_some_and(|at| at.xy().abs().max_element() < 2.0) {
            draw_signs(&mut overlay.canvas, animation, &scene, (scene.tick % 36_000) as f32 * DT);
        }
    }
}

/// The point of the ground under a place, if there is any.
pub fn ground_under(pos: Vec3, scene: &Scene) -> Option<Vec3> {
    scene.moment().arena.ground_under(pos + Vec3::Y * 0.3).map(|ground| ground + Vec3::Y * LIFT)
}

fn draw_signs(canvas: &mut Canvas, animation: &Animation, scene: &Scene, now: f32) {
    let (pose, side) = (&animation.pose, palette::side(scene.side(animation.pose.id)));
    let (feet, has) = (pose.pos + Vec3::Y * LIFT, |mark: Marks| pose.marks.contains(mark));
    let Vec3 { x: wide, y: tall, .. } = scale_of(pose, scene);
    if let Some(ground) = ground_under(pose.pos, scene).filter(|_| !has(Marks::CARRIED)) {
        canvas.ring(ground, 0.55 * wide, 0.55 * wide, palette::INK.with_alpha(0.45));
        canvas.ring(ground, 0.72 * wide, 0.13, side);
        let point = |turn: f32, radius: f32| ground + level(pose.facing + turn) * radius * wide;
        canvas.polygon(&[point(-0.35, 0.7), point(0.0, 1.1), point(0.35, 0.7)], side);
        if feet.y - ground.y > 0.4 {
            canvas.streak([ground, feet], [0.06; 2], [side.with_alpha(0.7), side.with_alpha(0.1)]);
        }
    }

    // A minor slow is a thin broken ring, and a major one a thick ring with spikes, so they differ in shape too.
    for part in (0..6_u8).map(|part| f32::from(part) * TAU / 6.0 + now) {
        if has(Marks::MAJOR_SLOW) {
            canvas.arc(feet, [0.8 * wide, 1.1 * wide], part..part + TAU / 6.0, palette::MAJOR_SLOW.with_alpha(0.85));
            let root = feet + level(part) * wide;
            canvas.streak([root, root + Vec3::Y * 1.1], [0.35, 0.0], [palette::MAJOR_SLOW; 2]);
        } else if has(Marks::MINOR_SLOW) {
            canvas.arc(feet, [0.88 * wide, 1.08 * wide], part..part + 0.6, palette::MINOR_SLOW);
        }
        // An attack's own slow is tendrils that lean in on the legs.
        if has(Marks::SLOWED) {
            let root = feet + level(part - 2.0 * now) * 1.25 * wide;
            canvas.streak([root, root.lerp(feet, 0.6) + Vec3::Y * 0.9 * tall], [0.36, 0.06], [palette::MIRE; 2]);
        }
        if pose.stance == Stance::Stunned {
            canvas.spark(feet + Vec3::Y * 2.1 * tall + level(part + 4.0 * now) * 0.55 * wide, 0.16, palette::GOLD);
        }
        if has(Marks::EMPOWERED) {
            canvas.spark(
                feet + Vec3::Y * ((part + 3.0 * now) % PI / 2.0) + level(part * 2.0) * 0.6,
                0.1,
                palette::GOLD,
            );
        }
    }
    if has(Marks::GUARDING) {
        let half = scene.rules.tuning.melee.shield_arc.to_radians() / 2.0;
        let edge = |part: i8| feet + level(pose.facing + half * f32::from(part) / 3.0) * 1.1 * wide;
        for (a, b) in (-3..3).map(|part| (edge(part), edge(part + 1))) {
            canvas.polygon(&[a, b, b + Vec3::Y * 1.7 * tall, a + Vec3::Y * 1.7 * tall], palette::GOLD.with_alpha(0.4));
            canvas.streak([a + Vec3::Y * 1.7 * tall, b + Vec3::Y * 1.7 * tall], [0.1; 2], [palette::GOLD; 2]);
        }
    }
    if pose.stance == Stance::Downed && !has(Marks::CARRIED) {
        canvas.ring(
            feet,
            scene.rules.tuning.rounds.revive_range,
            0.1,
            side.with_alpha(0.55 + 0.35 * (now * 6.0).sin()),
        );
    }
    // A swing shows where it will fall, filling up until it does.
    if let Some((attack, progress)) =
        animation.swing.and_then(|(attack, progress)| Some((scene.attack(attack)?, progress)))
    {
        let (wound, half) = (progress * attack.duration.0 / attack.strike.0, attack.arc.to_radians() / 2.0);
        if attack.kind == AttackKind::Melee && wound < 1.0 {
            for radius in [attack.range, attack.range * wound] {
                canvas.arc(feet, [0.0, radius], pose.facing - half..pose.facing + half, side.with_alpha(0.16));
            }
        }
    }
}
