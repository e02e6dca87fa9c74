//! A hunter's default model: a child entity for each part, posed by the [`Animation`].

use std::collections::HashMap;

use bevy::prelude::*;
use swoop_shared::hunter::Stance;
use swoop_shared::pose::Marks;
use swoop_shared::tuning::Attack;

use super::animation::Animation;
use super::bodies::{self, HIP, Outfit, SHOULDER};
use super::canvas::Canvas;
use super::weapons::{self, Weapon};
use crate::hunters::{DefaultModel, DrawnHunter};
use crate::palette;
use crate::scene::{Scene, Side};

/// A little larger than the capsule, to read from overhead.
const SCALE: f32 = 1.1;
/// What trails from a body is blown back in this many steps.
const WIND_STEPS: f32 = 8.0;

/// A limb's side is -1 or 1.
#[derive(Component, Clone, Copy)]
pub enum BodyPart {
    Torso,
    Leg(f32),
    Arm(f32),
    Wings,
    Weapon,
}

/// All that a mesh depends on. Hunters that look alike share it.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape {
    Torso { outfit: Outfit, wind: u8 },
    Leg,
    Arm { outfit: Outfit },
    Wings { side: Side, swept: bool },
    Weapon { weapon: Weapon, side: Side, empowered: bool },
}

#[derive(Resource)]
pub struct ModelAssets {
    meshes: HashMap<Shape, Handle<Mesh>>,
    plain: Handle<StandardMaterial>,
    hit: Handle<StandardMaterial>,
    invulnerable: Handle<StandardMaterial>,
    downed: Handle<StandardMaterial>,
}

impl FromWorld for ModelAssets {
    fn from_world(world: &mut World) -> Self {
        let mut materials = world.resource_mut::<Assets<StandardMaterial>>();
        let mut tinted = |brightness: f32, glow: f32| {
            materials.add(StandardMaterial {
                base_color: LinearRgba::gray(brightness).into(),
                emissive: LinearRgba::gray(glow),
                perceptual_roughness: 1.0,
                reflectance: 0.0,
                double_sided: true,
                cull_mode: None,
                fog_enabled: false,
                ..default()
            })
        };
        let [plain, hit, invulnerable, downed] =
            [tinted(1.0, 0.0), tinted(0.3, 0.7), tinted(0.7, 0.25), tinted(0.35, 0.0)];
        Self { meshes: HashMap::new(), plain, hit, invulnerable, downed }
    }
}

impl Shape {
    fn mesh(&self) -> Mesh {
        let canvas = &mut Canvas::for_model();
        match self {
            Shape::Torso { outfit, wind } => bodies::draw(canvas, *outfit, f32::from(*wind) / WIND_STEPS),
            Shape::Leg => bodies::draw_leg(canvas),
            Shape::Arm { outfit } => bodies::draw_arm(canvas, *outfit),
            Shape::Wings { side, swept } => bodies::draw_wings(canvas, *swept, palette::side(*side)),
            Shape::Weapon { weapon, side, empowered } => {
                weapons::draw(canvas, weapon, if *empowered { palette::GOLD } else { palette::side(*side) });
            }
        }
        canvas.take_mesh()
    }
}

pub fn attach(added: On<Add, DrawnHunter>, assets: Res<ModelAssets>, mut commands: Commands) {
    use BodyPart::{Arm, Leg, Torso, Weapon, Wings};
    let material = MeshMaterial3d(assets.plain.clone());
    let parts = [Torso, Leg(-1.0), Leg(1.0), Arm(-1.0), Arm(1.0), Wings, Weapon]
        .map(|part| (part, Mesh3d::default(), material.clone(), Visibility::Hidden));
    commands.entity(added.entity).insert(Animation::default());
    commands.spawn((DefaultModel, ChildOf(added.entity), Children::spawn(SpawnIter(parts.into_iter()))));
}

pub fn pose(
    scene: Res<Scene>,
    hunters: Query<(&DrawnHunter, &Animation)>,
    mut models: Query<(&ChildOf, &Children, &mut Transform), (With<DefaultModel>, Without<BodyPart>)>,
    mut parts: Query<(&BodyPart, &mut Transform, &mut Visibility, &mut Mesh3d, &mut MeshMaterial3d<StandardMaterial>)>,
    mut assets: ResMut<ModelAssets>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for (parent, children, mut model) in &mut models {
        let Ok((hunter, animation)) = hunters.get(parent.parent()) else { continue };
        *model = lean(animation, hunter.scale);
        let tint = match hunter.pose.stance {
            _ if animation.flash > 0.0 => assets.hit.clone(),
            _ if hunter.pose.marks.contains(Marks::INVULNERABLE) => assets.invulnerable.clone(),
            Stance::Downed => assets.downed.clone(),
            _ => assets.plain.clone(),
        };
        let mut parts = parts.iter_many_mut(children);
        while let Some((part, mut transform, mut visibility, mut mesh, mut material)) = parts.fetch_next() {
            let placed = place(*part, hunter, animation, &scene);
            visibility.set_if_neq(if placed.is_some() { Visibility::Inherited } else { Visibility::Hidden });
            let Some((shape, place)) = placed else { continue };
            *transform = place;
            mesh.set_if_neq(Mesh3d(
                assets.meshes.entry(shape).or_insert_with_key(|shape| meshes.add(shape.mesh())).clone(),
            ));
            material.set_if_neq(MeshMaterial3d(tint.clone()));
        }
    }
}

/// The body leans about its hips, which sink as it lies back. A roll turns it head over heels.
fn lean(animation: &Animation, scale: Vec3) -> Transform {
    let roll = if animation.pose.marks.contains(Marks::INVULNERABLE) { animation.stride * 0.7 } else { 0.0 };
    let hips = Vec3::Y * HIP * SCALE * scale.y * (1.0 + animation.lean.min(0.0) * 0.4);
    let about_hips =
        Transform { translation: hips, rotation: Quat::from_rotation_z(-animation.lean - roll), scale: scale * SCALE };
    about_hips * Transform::from_translation(Vec3::NEG_Y * HIP)
}

/// What a part looks like and where it is, unless it is put away.
fn place(part: BodyPart, hunter: &DrawnHunter, animation: &Animation, scene: &Scene) -> Option<(Shape, Transform)> {
    let DrawnHunter { name, side, pose, .. } = hunter;
    let kit = &scene.rules.tuning.hunter[pose.kit];
    let outfit = Outfit::of(name, &kit.look);
    let pace =
        if pose.stance == Stance::Ground { animation.stride.sin() * (animation.speed / 7.0).min(1.0) } else { 0.35 };
    let limb = |root: Vec3, way: Vec3| {
        Transform::from_translation(root).with_rotation(Quat::from_rotation_arc(Vec3::NEG_Y, way.normalize()))
    };
    Some(match part {
        BodyPart::Torso => {
            let wind = ((animation.speed / 9.0).min(1.0) * WIND_STEPS).round() as u8;
            (Shape::Torso { outfit, wind }, Transform::IDENTITY)
        }
        BodyPart::Leg(flank) => {
            (Shape::Leg, limb(Vec3::new(0.0, HIP, 0.15 * flank), Vec3::new(pace * flank, -1.0, 0.0)))
        }
        BodyPart::Arm(flank) => {
            let way = Vec3::new(-pace * flank * 0.6, -animation.arms.cos(), animation.arms.sin() * flank);
            (Shape::Arm { outfit }, limb(Vec3::new(0.0, SHOULDER, 0.3 * flank), way))
        }
        BodyPart::Wings if animation.wings > 0.05 => {
            let swept = pose.marks.contains(Marks::SWOOPING);
            (Shape::Wings { side: *side, swept }, Transform::from_scale(Vec3::new(1.0, 1.0, animation.wings)))
        }
        BodyPart::Weapon if pose.stance.is_standing() && animation.wings < 0.5 => {
            let held = animation.swing.map(|(attack, _)| attack).or(kit.primary.id());
            let (attack, progress) = (scene.attack(held?)?, animation.swing.map(|(_, progress)| progress));
            let yaw = if attack.is_swing() { swing_yaw(attack, progress) } else { 0.0 };
            let turn = Quat::from_rotation_z(animation.lean) * Quat::from_rotation_y(-yaw);
            let hand = Transform::from_xyz(0.0, SHOULDER - 0.2, 0.0).with_rotation(turn)
                * Transform::from_xyz(0.35, 0.0, 0.25);
            let empowered = pose.marks.contains(Marks::EMPOWERED);
            (Shape::Weapon { weapon: Weapon::of(attack), side: *side, empowered }, hand)
        }
        BodyPart::Wings | BodyPart::Weapon => return None,
    })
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
