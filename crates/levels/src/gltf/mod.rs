//! Imports a `.glb` or a `.gltf`. `docs/blender.md` says how objects are marked as spawns, rails and the rest.

mod document;
mod marks;
mod scene;

use std::path::Path;

use bevy_rapier3d::parry::transformation::try_convex_hull;
use swoop_shared::arena::geometry::{Facet, Surface};
use swoop_shared::math::Vec3;

use self::scene::{Object, Reader};
use crate::files::Files;
use crate::level::{Level, corners};

/// Godot's endings for what is no part of the level.
const UNUSED: [&str; 3] = ["noimp", "navmesh", "occonly"];
/// A convex hull of more triangles than this would take long to make.
const MAX_HULL_TRIANGLES: usize = 20_000;

pub fn import(bytes: &[u8], folder: &Path, files: &mut Files) -> Result<Level, String> {
    let (document, buffers) = document::open(bytes, folder, files)?;
    let (objects, mut reader, mut level) = (scene::objects(&document)?, Reader::new(&buffers), Level::default());
    let mut next = 0;
    while let Some(object) = objects.get(next) {
        let family = &objects[next..object.end];
        next = object.end;
        if UNUSED.iter().any(|hint| object.has_ending(hint)) {
            level.leave_out("objects marked so");
        } else if let Some(mark) = marks::of(family)? {
            let added = marks::add(mark, family, &objects, &mut reader, &mut level);
            added.map_err(|why| format!("the {mark} {:.60?} {why}", object.node.name().unwrap_or_default()))?;
        } else {
            let facets = shape(object, &mut reader, &mut level)?;
            level.facets.extend(facets);
            next -= family.len() - 1;
        }
    }
    Ok(level)
}

/// A mesh is solid and seen, unless the ending of its name says otherwise.
fn shape(object: &Object, reader: &mut Reader, level: &mut Level) -> Result<Vec<Facet>, String> {
    let is_convex = object.has_ending("convcol") || object.has_ending("convcolonly");
    let is_seen = !object.has_ending("colonly") && !object.has_ending("convcolonly");
    let surface = Surface { is_seen, is_solid: !is_convex && !object.has_ending("nocol"), ..Surface::default() };
    let mut mesh = reader.mesh(object, surface)?;
    if !mesh.lines.is_empty() {
        level.leave_out("meshes of lines");
    }
    if is_convex {
        let points: Vec<Vec3> = corners(&mesh.facets).collect();
        let is_fit =
            (1..=MAX_HULL_TRIANGLES).contains(&mesh.facets.len()) && points.iter().all(|point| point.length() < 1e6);
        let surface = Surface { is_seen: false, brush: Some(level.facets.len() as u32), ..Surface::default() };
        match is_fit.then(|| try_convex_hull(&points).ok()).flatten() {
            Some((points, triangles)) => mesh
                .facets
                .extend(triangles.iter().map(|at| Facet { corners: at.map(|at| points[at as usize]), surface })),
            None => mesh.facets.iter_mut().for_each(|facet| facet.surface.is_solid = true),
        }
    }
    level.make_room(mesh.facets.len())?;
    Ok(mesh.facets)
}
