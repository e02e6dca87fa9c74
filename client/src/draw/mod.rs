//! The pictures. All of them are flat-shaded triangles, made in code and drawn afresh each frame on a [`Canvas`].

mod bodies;
mod canvas;
mod effects;
mod figures;
pub mod palette;
mod terrain;
mod weapons;

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

pub use self::canvas::Canvas;
use crate::Stage;
use crate::scene::Scene;

/// What this frame has drawn so far.
#[derive(Resource)]
pub struct Layers {
    pub solid: Canvas,
    /// See-through, and drawn in order.
    pub glow: Canvas,
    meshes: [Handle<Mesh>; 2],
}

/// An unlit material that shows the canvas's colours as they are.
fn material(alpha_mode: AlphaMode) -> StandardMaterial {
    StandardMaterial { unlit: true, cull_mode: None, fog_enabled: false, alpha_mode, ..default() }
}

pub fn plugin(app: &mut App) {
    let draw = (terrain::build, terrain::fade, figures::draw, effects::draw, show).chain();
    app.init_resource::<figures::Figures>()
        .init_resource::<effects::Effects>()
        .add_systems(Startup, spawn)
        .add_systems(Update, draw.in_set(Stage::Draw).run_if(resource_exists::<Scene>));
}

fn spawn(mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>, mut commands: Commands) {
    let handles = [AlphaMode::Opaque, AlphaMode::Blend].map(|alpha_mode| {
        let mesh = meshes.add(Canvas::default().take_mesh());
        commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(materials.add(material(alpha_mode))), NoFrustumCulling));
        mesh
    });
    commands.insert_resource(Layers { solid: Canvas::default(), glow: Canvas::default(), meshes: handles });
}

fn show(layers: ResMut<Layers>, mut meshes: ResMut<Assets<Mesh>>) -> Result {
    let Layers { solid, glow, meshes: handles } = layers.into_inner();
    for (canvas, handle) in [solid, glow].into_iter().zip(handles) {
        meshes.insert(handle.id(), canvas.take_mesh())?;
    }
    Ok(())
}
