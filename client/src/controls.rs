//! Keyboard, mouse and gamepad, as the input of the next tick.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::window::WindowFocused;
use bevy_egui::input::EguiWantsInput;
use swoop_shared::bots::Senses;
use swoop_shared::input::{Buttons, Input, Latch};
use swoop_shared::net::client::Driver;
use swoop_shared::net::protocol::Request;

use crate::Stage;
use crate::bindings::{ACTIONS, Action, Control};
use crate::live::Live;
use crate::panels::Panels;
use crate::scene::Scene;
use crate::settings::Settings;

/// The camera looks toward -z, so that is up the screen.
const AXES: [[Action; 2]; 2] = [[Action::Left, Action::Right], [Action::Up, Action::Down]];
const STICK_TO_WORLD: Vec2 = Vec2::new(1.0, -1.0);
const STICK_DEAD_ZONE: f32 = 0.2;
/// How far away a stick at full tilt aims, in metres.
const STICK_REACH: f32 = 14.0;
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
    /// Of each axis's two keys, the one that went down last.
    latest: [f32; 2],
    /// Whether a gamepad has been touched since the mouse last moved.
    on_gamepad: bool,
}

impl Driver for Controls {
    fn decide(&mut self, _: &Senses) -> Input {
        Input::new(self.latch.tick(), self.movement, self.aim)
    }
}

/// Every device, through the player's bindings. What a panel or the menu is using does not reach the game.
#[derive(SystemParam)]
pub struct Devices<'w, 's> {
    keys: Res<'w, ButtonInput<KeyCode>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    pads: Query<'w, 's, &'static Gamepad>,
    settings: Res<'w, Settings>,
    wanted: Res<'w, EguiWantsInput>,
    panels: Res<'w, Panels>,
}

impl Devices<'_, '_> {
    pub fn held(&self, action: Action) -> bool {
        self.state(action)[0]
    }

    pub fn pressed(&self, action: Action) -> bool {
        self.state(action)[1]
    }

    /// A key that is no binding, unless text is being typed.
    pub fn key(&self, key: KeyCode) -> bool {
        self.keys.just_pressed(key) && !self.wanted.wants_keyboard_input() && !self.panels.menu
    }

    /// Whether the action is down, and whether it went down on this frame.
    fn state(&self, action: Action) -> [bool; 2] {
        let bindings = &self.settings.controls;
        let [held, pressed] = match bindings.control(action) {
            _ if self.panels.menu => return [false; 2],
            Control::Key(key) if !self.wanted.wants_keyboard_input() => {
                [self.keys.pressed(key), self.keys.just_pressed(key)]
            }
            Control::Click(button) if !self.wanted.wants_any_pointer_input() => {
                [self.mouse.pressed(button), self.mouse.just_pressed(button)]
            }
            _ => [false; 2],
        };
        let on_pad = |is: fn(&Gamepad, GamepadButton) -> bool| {
            bindings.button(action).is_some_and(|button| self.pads.iter().any(|pad| is(pad, button)))
        };
        [held || on_pad(Gamepad::pressed), pressed || on_pad(Gamepad::just_pressed)]
    }

    fn buttons(&self, is: fn(&Self, Action) -> bool) -> Buttons {
        ACTIONS.iter().filter(|(action, ..)| is(self, *action)).map(|(.., button)| *button).collect()
    }

    /// One axis from two opposite keys, of which the latest wins.
    fn axis(&self, [less, more]: [Action; 2], latest: &mut f32) -> f32 {
        if self.pressed(less) != self.pressed(more) {
            *latest = if self.pressed(more) { 1.0 } else { -1.0 };
        }
        match [less, more].map(|action| self.held(action) || self.pressed(action)) {
            [true, true] => *latest,
            [less, more] => f32::from(more) - f32::from(less),
        }
    }

    fn stick(&self, stick: fn(&Gamepad) -> Vec2) -> Option<Vec2> {
        self.pads
            .iter()
            .map(stick)
            .find(|tilt| tilt.length() > STICK_DEAD_ZONE && !self.panels.menu)
            .map(|tilt| tilt * STICK_TO_WORLD)
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (let_go, (read, choose).run_if(resource_exists::<Scene>)).chain().in_set(Stage::Input));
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
    live: Option<NonSendMut<Live>>,
) {
    let Some(mut live) = live else { return };
    let controls = live.remote().client.get_mut::<Controls>();
    controls.latch.frame(devices.buttons(Devices::held), devices.buttons(Devices::pressed));
    let [left, right] = [Gamepad::left_stick, Gamepad::right_stick].map(|stick| devices.stick(stick));
    let keys = Vec2::from([0, 1].map(|index| devices.axis(AXES[index], &mut controls.latest[index])));
    controls.movement = left.unwrap_or(keys);
    controls.on_gamepad = left.or(right).is_some() || (motion.read().count() == 0 && controls.on_gamepad);

    let pointed =
        scene.focused().zip(window.cursor_position()).filter(|_| !controls.on_gamepad).and_then(|(pose, cursor)| {
            let ray = camera.0.viewport_to_world(camera.1, cursor).ok()?;
            Some((ray.plane_intersection_point(pose.pos, InfinitePlane3d::new(Vec3::Y))? - pose.pos).xz())
        });
    controls.aim = pointed.unwrap_or(right.unwrap_or(controls.movement) * STICK_REACH);
}

/// A player picks the next life's hunter by number. A spectator moves on to the next player with the primary button.
fn choose(devices: Devices, scene: Res<Scene>, live: Option<NonSendMut<Live>>) {
    let Some(mut live) = live else { return };
    for (_, kit) in HUNTER_KEYS.into_iter().zip(scene.rules.tuning.playable()).filter(|(key, _)| devices.key(*key)) {
        live.session().request(Request::Hunter(kit));
    }
    if let Some(next) =
        scene.next_player().filter(|_| devices.pressed(Action::Primary) || devices.pressed(Action::Jump))
    {
        live.watch(next);
    }
}
