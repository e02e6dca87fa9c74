//! Keyboard and mouse, as the input of the next tick.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use swoop_shared::bots::Senses;
use swoop_shared::input::{Buttons, Input, Latch};
use swoop_shared::net::client::Driver;
use swoop_shared::net::protocol::Request;

use crate::Stage;
use crate::live::Live;
use crate::scene::Scene;

const KEYS: [(KeyCode, Buttons); 5] = [
    (KeyCode::Space, Buttons::JUMP),
    (KeyCode::ShiftLeft, Buttons::DASH),
    (KeyCode::ShiftRight, Buttons::DASH),
    (KeyCode::KeyQ, Buttons::ABILITY),
    (KeyCode::KeyE, Buttons::GUARD),
];
const CLICKS: [(MouseButton, Buttons); 2] =
    [(MouseButton::Left, Buttons::PRIMARY), (MouseButton::Right, Buttons::SECONDARY)];
/// The camera looks toward -z, so that is up the screen.
const AXES: [[KeyCode; 2]; 2] = [[KeyCode::KeyA, KeyCode::KeyD], [KeyCode::KeyW, KeyCode::KeyS]];
const HUNTER_KEYS: [KeyCode; 9] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// The person at the controls, as the client's driver.
#[derive(Resource, Default)]
pub struct Controls {
    latch: Latch,
    movement: Vec2,
    aim: Vec2,
}

impl Driver for Controls {
    fn decide(&mut self, _: &Senses) -> Input {
        Input::new(self.latch.tick(), self.movement, self.aim)
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (read, choose_hunter).in_set(Stage::Input).run_if(resource_exists::<Scene>));
}

/// One axis from two opposite keys, of which the latest wins.
fn axis(keys: &ButtonInput<KeyCode>, [less, more]: [KeyCode; 2], latest: &mut f32) -> f32 {
    if keys.just_pressed(less) != keys.just_pressed(more) {
        *latest = if keys.just_pressed(more) { 1.0 } else { -1.0 };
    }
    match [less, more].map(|key| keys.pressed(key) || keys.just_pressed(key)) {
        [true, true] => *latest,
        [less, more] => f32::from(more) - f32::from(less),
    }
}

fn read(
    keys: Res<ButtonInput<KeyCode>>,
    mut mouse: ResMut<ButtonInput<MouseButton>>,
    mut focus: MessageReader<WindowFocused>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    scene: Res<Scene>,
    mut live: NonSendMut<Live>,
    mut latest: Local<[f32; 2]>,
) {
    // Bevy lets go of the keys by itself.
    if focus.read().any(|change| !change.focused) {
        mouse.release_all();
    }
    let buttons = |key: &dyn Fn(KeyCode) -> bool, click: &dyn Fn(MouseButton) -> bool| {
        let keys = KEYS.iter().filter(|(code, _)| key(*code)).map(|(_, button)| *button);
        keys.chain(CLICKS.iter().filter(|(code, _)| click(*code)).map(|(_, button)| *button)).collect()
    };
    let controls = live.remote().client.get_mut::<Controls>();
    controls.latch.frame(
        buttons(&|key| keys.pressed(key), &|click| mouse.pressed(click)),
        buttons(&|key| keys.just_pressed(key), &|click| mouse.just_pressed(click)),
    );
    controls.movement = Vec2::from([0, 1].map(|index| axis(&keys, AXES[index], &mut latest[index])));

    let pointed = scene.focused().zip(window.cursor_position()).and_then(|(pose, cursor)| {
        let ray = camera.0.viewport_to_world(camera.1, cursor).ok()?;
        Some((ray.plane_intersection_point(pose.pos, InfinitePlane3d::new(Vec3::Y))? - pose.pos).xz())
    });
    controls.aim = pointed.unwrap_or(controls.movement);
}

fn choose_hunter(keys: Res<ButtonInput<KeyCode>>, scene: Res<Scene>, mut live: NonSendMut<Live>) {
    for (_, kit) in
        HUNTER_KEYS.into_iter().zip(scene.rules.tuning.playable()).filter(|(key, _)| keys.just_pressed(*key))
    {
        live.session().request(Request::Hunter(kit));
    }
}
