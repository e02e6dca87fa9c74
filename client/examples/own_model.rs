//! Plays the game with another model for Shiv: `cargo run --example own_model -- --mode practice`.

use std::process::ExitCode;

use bevy::prelude::*;
use clap::Parser;
use swoop_client::{Args, DefaultModel, DrawnHunter};

fn main() -> ExitCode {
    let own_model = |app: &mut App| {
        app.add_observer(replace_model);
    };
    swoop_server::exit::finish(swoop_client::run(Args::parse(), own_model))
}

/// The hunter's entity moves and turns with the hunter, and takes its children along.
fn replace_model(
    added: On<Add, DefaultModel>,
    models: Query<&ChildOf>,
    hunters: Query<&DrawnHunter>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) -> Result {
    let hunter = models.get(added.entity)?.parent();
    if hunters.get(hunter)?.name == "shiv" {
        commands.entity(added.entity).insert(Visibility::Hidden);
        commands.entity(hunter).with_child((
            Mesh3d(meshes.add(Torus::new(0.45, 0.95))),
            MeshMaterial3d(materials.add(Color::srgb(1.0, 0.2, 0.8))),
            Transform::from_xyz(0.0, 0.95, 0.0).with_rotation(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2)),
        ));
    }
    Ok(())
}
