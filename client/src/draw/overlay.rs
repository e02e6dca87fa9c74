//! One see-through mesh, drawn afresh each frame, for what lasts only moments: signs, shots, trails and sparks.

use bevy::camera::visibility::NoFrustumCulling;
use bevy::prelude::*;

use super::canvas::{Canvas, unlit};

#[derive(Resource)]
pub struct Overlay {
    /// What this frame has drawn so far, in order.
    pub canvas: Canvas,
    mesh: Handle<Mesh>,
}

pub fn spawn(
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let mesh = meshes.add(Canvas::default().take_mesh());
    commands.spawn((Mesh3d(mesh.clone()), MeshMaterial3d(materials.add(unlit(AlphaMode::Blend))), NoFrustumCulling));
    commands.insert_resource(Overlay { canvas: Canvas::default(), mesh });
}

pub fn show(mut overlay: ResMut<Overlay>, mut meshes: ResMut<Assets<Mesh>>) -> Result {
    Ok(meshes.insert(overlay.mesh.id(), overlay.canvas.take_mesh())?)
}
