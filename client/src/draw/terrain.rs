//! The arena: chequered floors coloured by height, banded walls, hanging rock, rails, and the abyss below.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::prelude::*;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use swoop_shared::arena::{Arena, Solid};
use swoop_shared::math::at_height;
use swoop_shared::rules::Rules;

use super::canvas::{Canvas, level, unlit};
use crate::graphics::Graphics;
use crate::palette;
use crate::scene::Scene;

/// The side of a floor tile. Larger floors get larger tiles, to keep their number within the second.
const TILE: f32 = 2.0;
const MAX_TILES: f32 = 64.0;

#[derive(Component)]
pub struct Terrain;

/// A solid, which turns see-through when it hides the hunter in focus.
#[derive(Component)]
pub struct Occluder {
    solid: usize,
    /// Opaque, and see-through.
    materials: [Handle<StandardMaterial>; 2],
}

/// Rebuilds the terrain when the arena or the preset has changed.
pub fn build(
    scene: Res<Scene>,
    graphics: Res<Graphics>,
    old: Query<Entity, With<Terrain>>,
    mut built: Local<Option<(Arc<Rules>, bool)>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let same_arena = |rules: &Arc<Rules>| rules.arena == scene.rules.arena;
    if built
        .replace((scene.rules.clone(), graphics.low))
        .is_some_and(|(rules, low)| low == graphics.low && same_arena(&rules))
    {
        return;
    }
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let ghost = StandardMaterial { base_color: Color::WHITE.with_alpha(0.2), ..unlit(AlphaMode::Blend) };
    let materials = [materials.add(unlit(AlphaMode::Opaque)), materials.add(ghost)];
    let mut mesh =
        |canvas: &mut Canvas| (Terrain, Mesh3d(meshes.add(canvas.take_mesh())), MeshMaterial3d(materials[0].clone()));

    let (arena, canvas, rng) = (&scene.rules.arena, &mut Canvas::default(), &mut SmallRng::seed_from_u64(0));
    for (index, solid) in arena.shapes.solids.iter().enumerate() {
        draw_solid(canvas, solid, arena, rng);
        commands.spawn((mesh(canvas), Occluder { solid: index, materials: materials.clone() }));
    }
    for ends in arena.rails.iter().flat_map(|rail| rail.samples().windows(2)) {
        canvas.streak([ends[0] - 0.12 * Vec3::Y, ends[1] - 0.12 * Vec3::Y], [0.3; 2], [palette::INK; 2]);
        canvas.streak([ends[0], ends[1]], [0.16; 2], [palette::RAIL; 2]);
    }
    commands.spawn(mesh(canvas));
    draw_abyss(canvas, arena, rng, if graphics.low { 4 } else { 1 });
    commands.spawn(mesh(canvas));
}

pub fn fade(
    scene: Res<Scene>,
    camera: Single<&Transform, With<Camera>>,
    mut solids: Query<(&Occluder, &mut MeshMaterial3d<StandardMaterial>)>,
) {
    let Some(pose) = scene.focused().filter(|pose| pose.pos.y > scene.rules.arena.layout.abyss) else { return };
    let points = [Vec3::new(-0.3, 0.5, 0.0), Vec3::new(0.3, 0.5, 0.0), Vec3::Y * 0.8].map(|offset| pose.pos + offset);
    for (occluder, mut shown) in &mut solids {
        let Some(solid) = scene.rules.arena.shapes.solids.get(occluder.solid) else { continue };
        let hides = points.iter().any(|point| solid.blocks(*point, camera.translation));
        shown.set_if_neq(MeshMaterial3d(occluder.materials[usize::from(hides)].clone()));
    }
}

fn floor_color(height: f32, arena: &Arena) -> Srgba {
    let grade = (height / arena.layout.soft_ceiling.max(1.0) * 2.0).clamp(0.0, 2.999);
    palette::FLOORS[grade as usize].mix(&palette::FLOORS[grade as usize + 1], grade.fract())
}

fn draw_solid(canvas: &mut Canvas, solid: &Solid, arena: &Arena, rng: &mut SmallRng) {
    let half = solid.half.xz();
    let top = |local: Vec2| at_height(solid.place(local), solid.top(local.x));
    let tiles = (2.0 * half / TILE).round().clamp(Vec2::ONE, Vec2::splat(MAX_TILES));
    for tile in (0..tiles.x as u8).flat_map(|x| (0..tiles.y as u8).map(move |z| Vec2::new(x.into(), z.into()))) {
        let corners =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| top(half * (2.0 * (tile + corner) / tiles - 1.0)));
        let shade = (tile.x + tile.y) % 2.0 * 0.018 + rng.random_range(0.0..0.008);
        canvas.face(&corners, floor_color(corners[0].midpoint(corners[2]).y, arena).darker(shade));
    }

    let bottom = solid.bottom();
    // What stands on nothing is an island, and has rock hanging under it.
    let under = solid.center.with_y(bottom - 0.02);
    let island = arena.still().cast(under, under.with_y(arena.layout.abyss)).is_none();
    let corners =
        [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)].map(|corner| top(half * corner));
    for side in 0..4 {
        let ends = [corners[side], corners[(side + 1) % 4]];
        draw_wall(canvas, ends, bottom, if island { palette::ROCK } else { palette::STONE });
        let inward =
            (solid.center - ends[0].midpoint(ends[1])).with_y(0.0).normalize_or_zero() * half.min_element().min(0.14);
        let rim = [ends[0], ends[1], ends[1] + inward, ends[0] + inward].map(|corner| corner + Vec3::Y * 0.012);
        canvas.polygon(&rim, floor_color(ends[0].y, arena).lighter(0.22));
        if island {
            draw_rock(
                canvas,
                ends.map(|end| end.with_y(bottom)),
                inward.normalize_or_zero() * half.min_element().min(3.0),
                rng,
            );
        }
    }
}

/// A wall under a top edge, in bands of a metre, so that its height can be counted.
fn draw_wall(canvas: &mut Canvas, ends: [Vec3; 2], bottom: f32, color: Srgba) {
    let highest = ends[0].y.max(ends[1].y);
    // The point at a height: under the end, or where a sloping edge crosses that height.
    let at = |end: usize, y: f32| {
        let (own, other) = (ends[end], ends[1 - end]);
        if y <= own.y { own.with_y(y) } else { own.lerp(other, (y - own.y) / (other.y - own.y)) }
    };
    for band in bottom.floor() as i32..highest.ceil() as i32 {
        let [low, high] = [band, band + 1].map(|y| (y as f32).clamp(bottom, highest));
        canvas
            .face(&[at(0, low), at(1, low), at(1, high), at(0, high)], color.darker(band.rem_euclid(2) as f32 * 0.05));
    }
}

fn draw_rock(canvas: &mut Canvas, ends: [Vec3; 2], inward: Vec3, rng: &mut SmallRng) {
    let teeth = (ends[0].distance(ends[1]) / 2.5).ceil().min(MAX_TILES);
    for tooth in 0..teeth as u8 {
        let [a, b] = [-0.2, 1.2].map(|edge| ends[0].lerp(ends[1], ((f32::from(tooth) + edge) / teeth).clamp(0.0, 1.0)));
        let tip = a.midpoint(b) + inward * rng.random_range(0.1..0.6)
            - Vec3::Y * inward.length() * rng.random_range(1.0..2.4);
        let root = LinearRgba::from(palette::ROCK) * rng.random_range(0.3..0.5);
        canvas.blend([(a, root), (b, root), (tip, palette::CLOUD.into())]);
    }
}

/// Clouds and stars far below, which slide past more slowly than the ground.
fn draw_abyss(canvas: &mut Canvas, arena: &Arena, rng: &mut SmallRng, thinning: usize) {
    let reach = arena.radius() + 90.0;
    let mut anywhere = |depths: std::ops::Range<f32>| {
        let flat =
            arena.layout.center.get() + Vec2::new(rng.random_range(-reach..reach), rng.random_range(-reach..reach));
        (at_height(flat, arena.layout.abyss - rng.random_range(depths)), rng.random::<f32>())
    };
    let count = (reach * reach / 250.0).min(2000.0) as usize / thinning;
    for _ in 0..count {
        let (at, size) = anywhere(8.0..30.0);
        let color = palette::ABYSS.mix(&palette::CLOUD, 0.35 + size * 0.4);
        for (offset, radius) in [(0.0, 1.0), (-1.1, 0.65), (1.2, 0.7)] {
            let outline = (0..10_u8).map(|corner| {
                at + (Vec3::X * offset + level(f32::from(corner) / 10.0 * TAU) * Vec3::new(radius, 0.0, 0.6 * radius))
                    * (2.5 + 3.0 * size)
            });
            canvas.polygon(&outline.collect::<Vec<_>>(), color);
        }
    }
    for _ in 0..12 * count {
        let (at, size) = anywhere(30.0..70.0);
        canvas.spark(at, 0.1 + 0.2 * size, palette::STAR);
    }
}
