//! Imported geometry and movers, and the cutaway that keeps the hunter in focus in view among them.

use std::collections::BTreeMap;

use bevy::asset::{RenderAssetUsages, embedded_asset};
use bevy::mesh::{MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError};
use bevy::shader::ShaderRef;
use swoop_shared::arena::geometry::{Facet, Surface};
use swoop_shared::arena::{Arena, MoverId};

use super::canvas::{AMBIENT, DIRECT, SUN};
use crate::camera::toward_camera;
use crate::frame::FrameSystems;
use crate::palette;
use crate::scene::Scene;

/// A level is split into meshes this many metres wide, so that those off the screen are skipped.
const CHUNK: f32 = 24.0;
/// In metres: the hole in what stands between the camera and the hunter, and in a roof over it.
const HOLE: f32 = 4.5;
const OPEN_ROOF: f32 = 300.0;
/// How far up a roof is looked for, and the most of its height that stays.
const HIGHEST_ROOF: f32 = 60.0;
const KEPT: f32 = 6.0;

#[derive(Asset, TypePath, AsBindGroup, Clone, Default, PartialEq)]
struct Cutaway {
    #[uniform(0)]
    focus: Vec4,
    #[uniform(0)]
    roof: Vec4,
}

#[derive(Resource, Default)]
struct Level {
    arena: Arena,
    material: Handle<Cutaway>,
}

/// A mesh of the level, or of this mover.
#[derive(Component)]
struct Piece(Option<MoverId>);

impl Material for Cutaway {
    fn vertex_shader() -> ShaderRef {
        "embedded://swoop_client/draw/level.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        pipeline.primitive.cull_mode = None;
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "level.wgsl");
    app.add_plugins(MaterialPlugin::<Cutaway>::default()).init_resource::<Level>().add_systems(
        Update,
        (build, move_movers, cut).chain().in_set(FrameSystems::Draw).run_if(resource_exists::<Scene>),
    );
}

fn build(
    scene: Res<Scene>,
    old: Query<Entity, With<Piece>>,
    mut level: ResMut<Level>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<Cutaway>>,
    mut commands: Commands,
) {
    let arena = &scene.rules.arena;
    if std::mem::replace(&mut level.arena, arena.clone()) == *arena {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    level.material = materials.add(Cutaway::default());
    let mut chunks: BTreeMap<(Option<MoverId>, [i32; 2]), Vec<Facet>> = BTreeMap::new();
    for facet in arena.layout.geometry.unpack().into_iter().flatten() {
        chunks.entry((None, (facet.corners[0].xz() / CHUNK).floor().as_ivec2().into())).or_default().push(facet);
    }
    for (id, mover) in (0..=MoverId::MAX).zip(&arena.layout.mover) {
        let facets = mover.geometry.unpack().filter(|facets| !facets.is_empty());
        chunks.insert((Some(id), [0; 2]), facets.unwrap_or_else(|| cuboid(mover.min.get(), mover.max.get())));
    }
    for ((mover, _), mut facets) in chunks {
        facets.retain(|facet| facet.surface.is_seen);
        if !facets.is_empty() {
            commands.spawn((
                Piece(mover),
                Mesh3d(meshes.add(mesh(&facets, mover.is_some()))),
                MeshMaterial3d(level.material.clone()),
            ));
        }
    }
}

fn move_movers(scene: Res<Scene>, mut pieces: Query<(&Piece, &mut Transform)>) {
    for (piece, mut transform) in &mut pieces {
        if let Some(mover) = piece.0 {
            transform.translation = scene.moment().arena.offset(mover);
        }
    }
}

/// The holes open and close over a moment, so that passing under a beam does not flash.
fn cut(time: Res<Time<Real>>, scene: Res<Scene>, level: Res<Level>, mut materials: ResMut<Assets<Cutaway>>) {
    let (Some(pose), Some(old)) = (scene.focused(), materials.get(&level.material)) else { return };
    let (arena, height) = (scene.moment().arena, pose.moves(&scene.rules.tuning).body.height);
    let (head, chest) = (pose.pos + Vec3::Y * height * 0.9, pose.pos + Vec3::Y * height / 2.0);
    let meets = |from: Vec3, way: Vec3| {
        arena.cast_at_seen(from, from + way * HIGHEST_ROOF).map(|share| from.y + way.y * HIGHEST_ROOF * share)
    };
    let is_hidden =
        [-1.0, 0.0, 1.0].into_iter().any(|side| meets(chest + Vec3::X * side * 0.35, toward_camera()).is_some());
    let roof = meets(head, Vec3::Y)
        .filter(|_| is_hidden)
        .map(|y| (y - 0.2).clamp(pose.pos.y + height + 0.2, pose.pos.y + KEPT));
    let ease = |from: f32, to: f32| to.lerp(from, (-12.0 * time.delta_secs()).exp());
    // The square root grows evenly on the screen.
    let opening = ease(old.roof.y.sqrt(), if roof.is_some() { OPEN_ROOF.sqrt() } else { 0.0 }).powi(2);
    let cut_height = roof.map_or(old.roof.x, |roof| if old.roof.y < 1.0 { roof } else { ease(old.roof.x, roof) });
    let new = Cutaway {
        focus: pose.pos.extend(ease(old.focus.w, if is_hidden { HOLE } else { 0.0 })),
        roof: Vec4::new(cut_height, opening, pose.pos.y + height + 0.2, 0.0),
    };
    if let Some(mut material) = materials.get_mut(&level.material) {
        *material = new;
    }
}

fn mesh(facets: &[Facet], is_mover: bool) -> Mesh {
    let normal = |Facet { corners: [a, b, c], .. }: &Facet| (b - a).cross(c - a).normalize_or(Vec3::Y);
    let color = |facet: &Facet| {
        let plain =
            if normal(facet).y > 0.7 { palette::GREY_BOX.mix(&palette::FLOORS[0], 0.45) } else { palette::GREY_BOX };
        let own = facet.surface.colour.map_or(plain, Srgba::from_u8_array_no_alpha);
        let own = if is_mover { own.mix(&palette::MOVER, 0.7) } else { own };
        (LinearRgba::from(own) * (AMBIENT + DIRECT * normal(facet).dot(SUN).max(0.0))).to_f32_array()
    };
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_POSITION,
            facets.iter().flat_map(|facet| facet.corners).collect::<Vec<Vec3>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_NORMAL,
            facets.iter().flat_map(|facet| [normal(facet); 3]).collect::<Vec<Vec3>>(),
        )
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_COLOR,
            facets.iter().flat_map(|facet| [color(facet); 3]).collect::<Vec<[f32; 4]>>(),
        )
}

fn cuboid(min: Vec3, max: Vec3) -> Vec<Facet> {
    let mesh = Mesh::from(Cuboid::from_corners(min, max)).translated_by(min.midpoint(max));
    mesh.triangles()
        .into_iter()
        .flatten()
        .map(|triangle| Facet { corners: triangle.vertices, surface: Surface::default() })
        .collect()
}
