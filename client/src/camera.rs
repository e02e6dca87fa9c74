//! The overhead camera, which follows the drawn hunter with drag and is never locked to it.

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::light::cluster::ClusterConfig;
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;
use bevy_egui::input::EguiWantsInput;
use swoop_shared::hunter::Stance;
use swoop_shared::math::at_height;

use crate::devices::Devices;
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

/// The nearest and furthest zoom, and one step of it.
const ZOOMS: [f32; 2] = [0.35, 3.0];
const ZOOM_STEP: f32 = 1.15;

#[derive(Resource)]
struct Zoom {
    factor: f32,
    /// Whether the whole arena is shown.
    overview: bool,
}

/// From what the camera looks at, toward the camera. It never turns.
pub fn toward_camera() -> Vec3 {
    Vec3::new(0.0, PITCH.sin(), PITCH.cos())
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Zoom { factor: 1.0, overview: false })
        .add_systems(Startup, spawn)
        .add_systems(Update, (zoom, follow).chain().in_set(FrameSystems::Camera).run_if(resource_exists::<Scene>));
}

fn spawn(mut commands: Commands) {
    commands.spawn((
        Camera3d::default(),
        Camera { clear_color: ClearColorConfig::Custom(palette::ABYSS.into()), ..default() },
        Projection::Perspective(PerspectiveProjection { fov: FIELD_OF_VIEW, near: 1.0, far: 8000.0, ..default() }),
        Transform::from_translation(toward_camera() * DISTANCE).looking_at(Vec3::ZERO, Vec3::Y),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single, NoIndirectDrawing),
    ));
}

fn zoom(devices: Devices, wheel: Res<AccumulatedMouseScroll>, panels: Res<EguiWantsInput>, mut zoom: ResMut<Zoom>) {
    let notches = wheel.delta.y
        / if wheel.unit == MouseScrollUnit::Line { 1.0 } else { MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR };
    let asked = |key: KeyCode, button: GamepadButton| devices.key(key) || devices.button(button);
    let keys = f32::from(asked(KeyCode::Equal, GamepadButton::DPadUp))
        - f32::from(asked(KeyCode::Minus, GamepadButton::DPadDown));
    let steps = keys + if panels.wants_any_pointer_input() { 0.0 } else { notches };
    zoom.factor = (zoom.factor / ZOOM_STEP.powf(steps)).clamp(ZOOMS[0], ZOOMS[1]);
    zoom.overview ^= asked(KeyCode::KeyM, GamepadButton::DPadLeft);
}

fn follow(
    zoom: Res<Zoom>,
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
    let (subject, distance) = match scene.rules.arena.shapes.bounds().filter(|_| zoom.overview) {
        Some([min, max]) => {
            // Without any backdrop.
            let (center, radius) = (scene.rules.arena.layout.center.get(), scene.rules.arena.radius());
            let [min, max] =
                [min, max].map(|corner| at_height(corner.xz().clamp(center - radius, center + radius), corner.y));
            // Its height on the screen, or its width in a window of 16 by 9.
            let size = max - min;
            let extent = (size.z * PITCH.sin() + size.y * PITCH.cos()).max(size.x * 9.0 / 16.0);
            (
                min.midpoint(max),
                extent / 2.0 / (FIELD_OF_VIEW / 2.0).tan() + size.z * PITCH.cos() / 2.0 + DISTANCE / 3.0,
            )
        }
        None => (subject, distance * zoom.factor),
    };
    let (mut camera, mut global) = camera.into_inner();
    camera.translation.smooth_nudge(
        &(subject + toward_camera() * distance),
        std::f32::consts::LN_2 / HALF_LIFE,
        time.delta_secs(),
    );
    // Labels are placed on this frame, before bevy would propagate it.
    *global = (*camera).into();
}
