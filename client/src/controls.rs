//! Keyboard, mouse and gamepad, as the input of the next tick.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use swoop_net::client::{NextInput, ReadInput, Session, Status};
use swoop_net::protocol::ClientMessage;
use swoop_shared::input::{Input, Latch};
use swoop_shared::pose::Pose;

use crate::bindings::Action;
use crate::devices::Devices;
use crate::frame::ReadDevices;
use crate::live::Live;
use crate::scene::{Scene, Side};

/// The camera looks toward -z, so that is up the screen.
const AXES: [[Action; 2]; 2] = [[Action::Left, Action::Right], [Action::Up, Action::Down]];
/// How far away a stick at full tilt aims, in metres.
const STICK_REACH: f32 = 14.0;
/// The pointer is over a hunter within this many metres of it.
const POINTER_SLACK: f32 = 2.0;
const HUNTER_KEYS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// What the person at the controls is asking for.
#[derive(Resource, Default)]
struct Controls {
    latch: Latch,
    movement: Vec2,
    aim: Vec2,
    /// Of each axis's two keys, the one that went down last.
    latest: [f32; 2],
    /// Whether a gamepad has been touched since the mouse last moved.
    on_gamepad: bool,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Controls>()
        .add_systems(PreUpdate, (let_go, (read, choose).run_if(resource_exists::<Scene>)).chain().in_set(ReadDevices))
        .add_systems(FixedUpdate, write_input.in_set(ReadInput));
}

fn write_input(mut controls: ResMut<Controls>, mut next: ResMut<NextInput>) {
    next.input = Input::new(controls.latch.tick(), controls.movement, controls.aim);
}

/// A window that loses focus hears of no release. Bevy lets go of the keys by itself.
fn let_go(mut focus: MessageReader<WindowFocused>, mut mouse: ResMut<ButtonInput<MouseButton>>) {
    if focus.read().any(|change| !change.focused) {
        mouse.release_all();
    }
}

fn read(
    devices: Devices,
    mut motion: MessageReader<CursorMoved>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    scene: Res<Scene>,
    session: Res<Session>,
    controls: ResMut<Controls>,
) {
    let controls = controls.into_inner();
    if session.status != Status::Playing {
        controls.latch = Latch::default();
    }
    controls.latch.frame(devices.buttons(Devices::held), devices.buttons(Devices::pressed));
    let [left, right] = [Gamepad::left_stick, Gamepad::right_stick].map(|stick| devices.stick(stick));
    let keys = Vec2::from([0, 1].map(|index| devices.axis(AXES[index], &mut controls.latest[index])));
    controls.movement = left.unwrap_or(keys);
    controls.on_gamepad = left.or(right).is_some() || (motion.read().count() == 0 && controls.on_gamepad);

    let pointed =
        scene.focused().zip(window.cursor_position()).filter(|_| !controls.on_gamepad).and_then(|(pose, cursor)| {
            let ray = camera.0.viewport_to_world(camera.1, cursor).ok()?;
            Some((pointed_at(ray, pose, &scene)? - pose.pos).xz())
        });
    controls.aim = pointed.unwrap_or(right.unwrap_or(controls.movement) * STICK_REACH);
}

/// The point under the pointer, at the height of one's own feet. Over an enemy on another floor, it is at that one's.
fn pointed_at(ray: Ray3d, own: &Pose, scene: &Scene) -> Option<Vec3> {
    let at_height = |y: f32| ray.plane_intersection_point(Vec3::Y * y, InfinitePlane3d::new(Vec3::Y));
    let others = scene.poses.iter().filter(|pose| scene.side(pose.id) == Side::Enemy && pose.stance.is_standing());
    let misses = |pose: &Pose| {
        let point = at_height(pose.pos.y + pose.height(&scene.rules.tuning) / 2.0)?;
        Some((point.xz().distance(pose.pos.xz()), point))
            .filter(|(miss, _)| *miss < POINTER_SLACK && (pose.pos.y - own.pos.y).abs() > 1.0)
    };
    others.filter_map(misses).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, point)| point).or(at_height(own.pos.y))
}

/// A player picks the next life's hunter by number. A spectator moves on to the next player with the primary button.
fn choose(devices: Devices, scene: Res<Scene>, mut session: ResMut<Session>, live: Option<NonSendMut<Live>>) {
    let Some(mut live) = live else { return };
    for (_, kit) in HUNTER_KEYS.into_iter().zip(scene.rules.tuning.playable()).filter(|(key, _)| devices.key(*key)) {
        session.request(ClientMessage::Hunter(kit));
    }
    let asked = devices.pressed(Action::Primary) || devices.pressed(Action::Jump);
    if let (true, Some(next)) = (asked && live.plan.hello.spectate, scene.next_player()) {
        live.watching = Some(next);
        session.request(ClientMessage::Watch(next));
    }
}
