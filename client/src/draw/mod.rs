//! The pictures. All of them are flat-shaded triangles, made in code.

mod animation;
mod bodies;
mod canvas;
mod effects;
mod level;
mod model;
mod overlay;
mod signs;
mod strikes;
mod terrain;
mod weapons;
mod wisps;
mod zones;

use std::f32::consts::PI;

use bevy::camera::Exposure;
use bevy::prelude::*;

use self::canvas::{AMBIENT, DIRECT, SUN};
use crate::frame::FrameSystems;
use crate::scene::Scene;

pub fn plugin(app: &mut App) {
    let draw = (
        terrain::build,
        terrain::fade,
        animation::advance,
        model::pose,
        zones::draw,
        strikes::draw,
        signs::draw,
        effects::draw,
        overlay::show,
    );
    app.init_resource::<wisps::Wisps>()
        .init_resource::<strikes::Strikes>()
        .init_resource::<model::ModelAssets>()
        .add_plugins(level::plugin)
        .add_observer(model::attach)
        .add_systems(Startup, (overlay::spawn, light))
        .add_systems(Update, draw.chain().in_set(FrameSystems::Draw).run_if(resource_exists::<Scene>));
}

/// Lights the hunters as the terrain is shaded.
fn light(mut commands: Commands) {
    let white = Exposure::default().exposure().recip();
    commands.insert_resource(GlobalAmbientLight { brightness: AMBIENT * white, ..default() });
    let sun = DirectionalLight { illuminance: DIRECT * PI * white, ..default() };
    commands.spawn((sun, Transform::IDENTITY.looking_to(-SUN, Vec3::Y)));
}
