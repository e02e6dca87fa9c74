//! An entity for each hunter in view, which follows its pose.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use swoop_shared::event::PlayerId;
use swoop_shared::hunter::Stance;
use swoop_shared::pose::{Marks, Pose};

use crate::frame::FrameSystems;
use crate::scene::{Scene, Side};

/// The radius, height and radius of the body that the built-in figures are drawn for.
pub const FIGURE: Vec3 = Vec3::new(0.4, 1.8, 0.4);

/// The entity's origin is the hunter's feet, with +x forward and +y up. It is hidden while the hunter is dead, and
/// replaced when the player changes hunter.
#[derive(Component, Debug, Clone, Default)]
#[require(Transform, Visibility)]
pub struct DrawnHunter {
    /// The hunter's name in the tuning, such as `shiv`.
    pub name: String,
    pub side: Side,
    /// As of this frame, from [`FrameSystems::Hunters`] on.
    pub pose: Pose,
    /// The size of its body against the usual one. Scale a model by it.
    pub scale: Vec3,
}

/// The child that holds the built-in meshes. Despawn it, or hide it, to show a model of your own instead.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct DefaultModel;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow.in_set(FrameSystems::Hunters).run_if(resource_exists::<Scene>));
}

fn follow(
    scene: Res<Scene>,
    mut entities: Query<(Entity, &mut DrawnHunter, &mut Transform, &mut Visibility)>,
    mut commands: Commands,
) {
    let named = |pose: &Pose| (on_carrier(*pose, &scene), scene.rules.tuning.hunter.name(pose.kit));
    let mut unplaced: Vec<(Pose, &str)> = scene.poses.iter().map(named).collect();
    for (entity, mut hunter, mut transform, mut visibility) in &mut entities {
        let Some(index) = unplaced.iter().position(|(pose, name)| pose.id == hunter.pose.id && *name == hunter.name)
        else {
            commands.entity(entity).despawn();
            continue;
        };
        hunter.pose = unplaced.swap_remove(index).0;
        hunter.scale = scale_of(&hunter.pose, &scene);
        hunter.side = scene.side(hunter.pose.id);
        *transform = transform_of(&hunter.pose);
        visibility.set_if_neq(visibility_of(&hunter.pose));
    }
    for (pose, name) in unplaced {
        let hunter =
            DrawnHunter { name: name.to_owned(), side: scene.side(pose.id), pose, scale: scale_of(&pose, &scene) };
        commands.spawn((hunter, transform_of(&pose), visibility_of(&pose)));
    }
}

pub(crate) fn scale_of(pose: &Pose, scene: &Scene) -> Vec3 {
    let body = &pose.moves(&scene.rules.tuning).body;
    Vec3::new(body.radius, body.height, body.radius) / FIGURE
}

fn transform_of(pose: &Pose) -> Transform {
    Transform::from_translation(pose.pos).with_rotation(Quat::from_rotation_y(-pose.facing))
}

fn visibility_of(pose: &Pose) -> Visibility {
    if pose.stance == Stance::Dead { Visibility::Hidden } else { Visibility::Inherited }
}

/// A carried hunter lies across its carrier's shoulders, wherever the carrier is drawn.
fn on_carrier(pose: Pose, scene: &Scene) -> Pose {
    if !pose.marks.contains(Marks::CARRIED) {
        return pose;
    }
    let can_carry =
        |id: PlayerId| scene.are_allies(pose.id, id) && scene.hunter(id).is_some_and(|(_, kit)| kit.carries);
    let carriers = scene.poses.iter().filter(|other| other.stance.is_standing() && can_carry(other.id));
    match carriers.min_by(|a, b| a.pos.distance(pose.pos).total_cmp(&b.pos.distance(pose.pos))) {
        Some(carrier) => Pose {
            pos: carrier.pos + Vec3::Y * carrier.height(&scene.rules.tuning) * 0.95,
            facing: carrier.facing + FRAC_PI_2,
            ..pose
        },
        None => pose,
    }
}
