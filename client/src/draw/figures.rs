//! The hunters, animated from their poses, with a marker on the ground under each and a sign for every state.

use std::collections::HashMap;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use bevy::math::Affine3A;
use bevy::prelude::*;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Stance;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::DT;
use swoop_shared::tuning::{Attack, AttackKind, PartId};

use super::bodies::{self, Brush, HIP, SHOULDER};
use super::canvas::{Prism, level};
use super::{Canvas, Layers, palette, weapons};
use crate::scene::Scene;

/// A little larger than the capsule, to read from overhead.
const SCALE: f32 = 1.1;
const FLASH_SECONDS: f32 = 0.12;
/// A landed blow holds both hunters' animation still for this long. Only the picture stops.
const HIT_STOP_SECONDS: f32 = 3.0 * DT;
/// Markers float this far above a floor, so that it does not cut through them.
pub const LIFT: f32 = 0.05;

/// What the animation remembers of each hunter.
#[derive(Resource, Default)]
pub struct Figures(pub HashMap<PlayerId, Figure>);

#[derive(Default)]
pub struct Figure {
    /// The pose of the frame before, and of this one.
    pub last: Pose,
    pub pose: Pose,
    pub speed: f32,
    stride: f32,
    lean: f32,
    wings: f32,
    arms: f32,
    flash: f32,
    hit_stop: f32,
    swing: Option<(PartId, f32)>,
}

impl Figure {
    fn advance(&mut self, pose: Pose, elapsed: f32) {
        if elapsed == 0.0 && self.pose == pose {
            self.last = pose;
            return;
        }
        let continues = self.pose.teleports == pose.teleports && self.pose.stance != Stance::Dead;
        (self.last, self.pose) = (if continues { self.pose } else { pose }, pose);
        let travelled = self.last.pos.xz().distance(pose.pos.xz());
        self.speed.smooth_nudge(&(travelled / elapsed.max(1e-4)), 20.0, elapsed);
        (self.flash, self.hit_stop) = (self.flash - elapsed, self.hit_stop - elapsed);
        if self.hit_stop > 0.0 {
            return;
        }
        let held = pose.marks.contains(Marks::JUMP_HELD);
        let lean = match pose.stance {
            _ if pose.marks.contains(Marks::SPIKED) => 2.8,
            Stance::Glide if pose.marks.contains(Marks::SWOOPING) => 1.7,
            Stance::Glide => 1.25,
            Stance::Dash => 0.9,
            Stance::Grind if held => 0.7,
            Stance::Slide => -1.2,
            Stance::Downed | Stance::Dead => -FRAC_PI_2,
            Stance::Mantle | Stance::Stunned => 0.4,
            _ => (self.speed * 0.03).min(0.3),
        };
        let arms = match pose.stance {
            Stance::Air if held => FRAC_PI_2,
            Stance::Mantle => 2.8,
            Stance::Grind | Stance::Glide => 1.2,
            _ => 0.25,
        };
        self.lean.smooth_nudge(&lean, 22.0, elapsed);
        self.arms.smooth_nudge(&arms, 25.0, elapsed);
        self.wings.smooth_nudge(&f32::from(pose.stance == Stance::Glide), 25.0, elapsed);
        self.stride += travelled * 2.2;
        self.swing = pose.swing;
    }
}

pub fn draw(
    scene: Res<Scene>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut figures: ResMut<Figures>,
    mut layers: ResMut<Layers>,
) {
    figures.0.retain(|id, _| scene.pose(*id).is_some());
    for happening in &scene.happenings {
        let Event::Hit { by, .. } = happening.event else { continue };
        let swinging = |pose: &Pose| {
            pose.swing.is_some_and(|(attack, _)| {
                attack_of(&scene, attack).is_some_and(|attack| attack.kind == AttackKind::Melee)
            })
        };
        let blow = by.filter(|by| scene.pose(*by).is_some_and(swinging));
        figures.0.entry(happening.player).and_modify(|figure| figure.flash = FLASH_SECONDS);
        for id in blow.into_iter().flat_map(|by| [by, happening.player]) {
            figures.0.entry(id).and_modify(|figure| figure.hit_stop = HIT_STOP_SECONDS + scene.elapsed);
        }
    }
    for pose in &scene.poses {
        let figure = figures.0.entry(pose.id).or_default();
        figure.advance(on_carrier(*pose, &scene), scene.elapsed);
        // With half a screen to spare, for the marker on the ground under it.
        let near_the_screen =
            camera.0.world_to_ndc(camera.1, pose.pos).is_some_and(|at| at.xy().abs().max_element() < 2.0);
        if pose.stance != Stance::Dead && near_the_screen {
            draw_body(&mut layers.solid, figure, &scene);
            draw_signs(&mut layers.glow, figure, &scene, (scene.tick % 36_000) as f32 * DT);
        }
    }
}

fn attack_of(scene: &Scene, attack: PartId) -> Option<&Attack> {
    scene.rules.tuning.attack.get(attack)
}

/// A carried hunter lies across its carrier's shoulders, wherever the carrier is drawn.
fn on_carrier(pose: Pose, scene: &Scene) -> Pose {
    let carries = |id: PlayerId| {
        scene
            .roster
            .get(&id)
            .and_then(|profile| scene.rules.tuning.hunter.get(profile.kit))
            .is_some_and(|kit| kit.carries)
    };
    let carriers = scene.poses.iter().filter(|other| pose.marks.contains(Marks::CARRIED) && other.stance.is_standing());
    let carriers = carriers.filter(|other| scene.are_allies(pose.id, other.id) && carries(other.id));
    let carrier = carriers.min_by(|a, b| a.pos.distance(pose.pos).total_cmp(&b.pos.distance(pose.pos)));
    carrier.map_or(pose, |carrier| Pose {
        pos: carrier.pos + Vec3::Y * 1.7,
        facing: carrier.facing + FRAC_PI_2,
        ..pose
    })
}

fn draw_body(canvas: &mut Canvas, figure: &Figure, scene: &Scene) {
    let (pose, tuning) = (&figure.pose, &scene.rules.tuning);
    let Some((id, kit)) =
        scene.roster.get(&pose.id).and_then(|profile| Some((profile.kit, tuning.hunter.get(profile.kit)?)))
    else {
        return;
    };
    let (name, side) = (tuning.hunter.name(id), palette::side(scene.side(pose.id)));
    let tint = match pose.stance {
        _ if figure.flash > 0.0 => (palette::WHITE, 0.85),
        _ if pose.marks.contains(Marks::INVULNERABLE) => (palette::WHITE, 0.5),
        Stance::Downed => (palette::INK, 0.4),
        _ => (palette::WHITE, 0.0),
    };
    // The body leans about its hips, which sink as it lies back. A roll turns it head over heels.
    let roll = if pose.marks.contains(Marks::INVULNERABLE) { figure.stride * 0.7 } else { 0.0 };
    let hips = pose.pos + Vec3::Y * HIP * SCALE * (1.0 + figure.lean.min(0.0) * 0.4);
    let turn = Quat::from_rotation_y(-pose.facing) * Quat::from_rotation_z(-figure.lean - roll);
    let space = Affine3A::from_scale_rotation_translation(Vec3::splat(SCALE), turn, hips)
        * Affine3A::from_translation(Vec3::NEG_Y * HIP);
    let brush = &mut Brush { canvas, space, tint };

    bodies::draw(brush, name, (figure.speed / 9.0).min(1.0));
    let pace = if pose.stance == Stance::Ground { figure.stride.sin() * (figure.speed / 7.0).min(1.0) } else { 0.35 };
    for flank in [-1.0, 1.0] {
        let leg = Vec3::new(pace * flank, -1.0, 0.0);
        brush.rod(Vec3::new(0.0, HIP, 0.15 * flank), leg, Prism::new(4, 0.15, 0.09, HIP), palette::INK.lighter(0.03));
        let arm = Vec3::new(-pace * flank * 0.6, -figure.arms.cos(), figure.arms.sin() * flank);
        brush.rod(
            Vec3::new(0.0, SHOULDER, 0.3 * flank),
            arm,
            Prism::new(4, 0.11, 0.08, 0.65),
            bodies::color(name).darker(0.08),
        );
    }
    if figure.wings > 0.05 {
        bodies::draw_wings(brush, figure.wings, pose.marks.contains(Marks::SWOOPING), side);
    }

    let (attack, progress) =
        figure.swing.map_or((kit.primary.id(), None), |(attack, progress)| (Some(attack), Some(progress)));
    if let Some(attack) =
        attack.and_then(|attack| attack_of(scene, attack)).filter(|_| pose.stance.is_standing() && figure.wings < 0.5)
    {
        let accent = if pose.marks.contains(Marks::EMPOWERED) { palette::GOLD } else { side };
        let yaw = if attack.is_swing() { swing_yaw(attack, progress) } else { 0.0 };
        let mut shoulder =
            brush.at(Vec3::Y * (SHOULDER - 0.2), Quat::from_rotation_z(figure.lean) * Quat::from_rotation_y(-yaw));
        weapons::draw(&mut shoulder.at(Vec3::new(0.35, 0.0, 0.25), Quat::IDENTITY), attack, accent);
    }
}

/// The weapon's angle from straight ahead. It follows the timeline, and so the attack's rate curve.
fn swing_yaw(attack: &Attack, progress: Option<f32>) -> f32 {
    const REST: f32 = 0.9;
    let Some(progress) = progress else { return REST };
    let (strike, half) = ((attack.strike.0 / attack.duration.0).max(0.05), (attack.arc.to_radians() / 2.0).max(0.3));
    let keys = [(0.0, REST), (strike * 0.65, half + 0.5), ((strike * 1.2).min(0.9), -half), (1.0, -half * 0.6)];
    let span = keys[1..3].iter().filter(|(time, _)| *time <= progress).count();
    progress.remap(keys[span].0, keys[span + 1].0, keys[span].1, keys[span + 1].1)
}

/// The point of the ground under a place, if there is any.
pub fn ground_under(pos: Vec3, scene: &Scene) -> Option<Vec3> {
    let (from, to) = (pos + Vec3::Y * 0.3, pos.with_y(scene.rules.arena.layout.abyss));
    scene.rules.arena.cast(from, to).filter(|_| from.y > to.y).map(|share| from.lerp(to, share) + Vec3::Y * LIFT)
}

fn draw_signs(canvas: &mut Canvas, figure: &Figure, scene: &Scene, now: f32) {
    let (pose, side) = (&figure.pose, palette::side(scene.side(figure.pose.id)));
    let (feet, has) = (pose.pos + Vec3::Y * LIFT, |mark: Marks| pose.marks.contains(mark));
    if let Some(ground) = ground_under(pose.pos, scene).filter(|_| !has(Marks::CARRIED)) {
        canvas.ring(ground, 0.55, 0.55, palette::INK.with_alpha(0.45));
        canvas.ring(ground, 0.72, 0.13, side);
        let point = |turn: f32, radius: f32| ground + level(pose.facing + turn) * radius;
        canvas.polygon(&[point(-0.35, 0.7), point(0.0, 1.1), point(0.35, 0.7)], side);
        if feet.y - ground.y > 0.4 {
            canvas.streak([ground, feet], [0.06; 2], [side.with_alpha(0.7), side.with_alpha(0.1)]);
        }
    }

    // A minor slow is a thin broken ring, and a major one a thick ring with spikes, so they differ in shape too.
    for part in (0..6_u8).map(|part| f32::from(part) * TAU / 6.0 + now) {
        if has(Marks::MAJOR_SLOW) {
            canvas.arc(feet, [0.8, 1.1], part..part + TAU / 6.0, palette::MAJOR_SLOW.with_alpha(0.85));
            let root = feet + level(part) * 1.0;
            canvas.streak([root, root + Vec3::Y * 1.1], [0.35, 0.0], [palette::MAJOR_SLOW; 2]);
        } else if has(Marks::MINOR_SLOW) {
            canvas.arc(feet, [0.88, 1.08], part..part + 0.6, palette::MINOR_SLOW);
        }
        if pose.stance == Stance::Stunned {
            canvas.spark(feet + Vec3::Y * 2.1 + level(part + 4.0 * now) * 0.55, 0.13, palette::GOLD);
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
        let edge = |part: i8| feet + level(pose.facing + half * f32::from(part) / 3.0) * 1.1;
        for (a, b) in (-3..3).map(|part| (edge(part), edge(part + 1))) {
            canvas.polygon(&[a, b, b + Vec3::Y * 1.7, a + Vec3::Y * 1.7], palette::GOLD.with_alpha(0.4));
            canvas.streak([a + Vec3::Y * 1.7, b + Vec3::Y * 1.7], [0.1; 2], [palette::GOLD; 2]);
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
        figure.swing.and_then(|(attack, progress)| Some((attack_of(scene, attack)?, progress)))
    {
        let (wound, half) = (progress * attack.duration.0 / attack.strike.0, attack.arc.to_radians() / 2.0);
        if attack.kind == AttackKind::Melee && wound < 1.0 {
            for radius in [attack.range, attack.range * wound] {
                canvas.arc(feet, [0.0, radius], pose.facing - half..pose.facing + half, side.with_alpha(0.16));
            }
        }
    }
}
