//! The overhead camera, which follows the drawn hunter with drag and is never locked to it.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use swoop_shared::hunter::Stance;

use crate::frame::FrameSystems;
use crate::hunters::FIGURE;
use crate::palette;
use crate::scene::{Scene, Side};

const PITCH: f32 = 55_f32.to_radians();
const DISTANCE: f32 = 30.0;
const FIELD_OF_VIEW: f32 = 42_f32.to_radians();
const HALF_LIFE: f32 = 0.12;
/// The camera stays this far above the abyss, and watches a hunter fall away from it.
const LOWEST: f32 = 10.0;

/// From what the camera looks at, toward the camera. It never turns.
pub fn toward_camera() -> Vec3 {
    Vec3::new(0.0, PITCH.sin(), PITCH.cos())
}

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn)
        .add_systems(Update, follow.in_set(FrameSystems::Camera).run_if(resource_exists::<Scene>));
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: ClearColorConfig::Custom(palette::ABYSS.into()), ..default() },
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, near: 1.0, far: 400.0, ..default() }),
        Transform::from_translation(toward_camera() * DISTANCE).looking_at(Vec3::ZERO, Vec3::Y),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single, NoIndirectDrawing),
    ));
}

fn follow(
    time: Res<Time<Real>>,
    scene: Res<Scene>,
    camera: Single<(&mut Transform, &mut GlobalTransform), With<Camera>>,
) {
    // Someone who is out for the round watches an ally.
    let watching = scene.state.circle(scene.tick, &scene.rules).is_some()
        && scene.focused().is_some_and(|pose| pose.stance == Stance::Dead);
    let ally =
        scene.poses.iter().find(|pose| watching && scene.side(pose.id) == Side::Ally && pose.stance.is_standing());
    let Some(pose) = ally.or(scene.focused()) else { return };
    let subject = pose.pos.with_y(
        pose.pos.y.max(scene.rules.arena.layout.abyss + LOWEST) + pose.moves(&scene.rules.tuning).body.height * 0.55,
    );

    // A giant would fill the picture, so the camera stands further back from one.
    let distance = DISTANCE * (pose.moves(&scene.rules.tuning).body.height / FIGURE.y).max(1.0).sqrt();
    let (mut camera, mut global) = camera.into_inner();
    camera.translation.smooth_nudge(
        &(subject + toward_camera() * distance),
        std::f32::consts::LN_2 / HALF_LIFE,
        time.delta_secs(),
    );
    // Labels are placed on this frame, before bevy would propagate it.
    *global = (*camera).into();
}
