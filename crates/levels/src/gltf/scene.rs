//! A glTF scene as a flat list of objects, each with its place in the world and its mesh there.

use bevy::math::{DMat4, DQuat, DVec4};
use gltf::accessor::DataType::{F32, U8, U16, U32};
use gltf::accessor::Dimensions::{Scalar, Vec3 as Triple, Vec4 as Quad};
use gltf::mesh::Mode;
use gltf::scene::Transform;
use gltf::{Document, Node, Primitive, Semantic};
use serde_json::Value;
use swoop_shared::arena::geometry::{Facet, MAX_TRIANGLES, Surface};
use swoop_shared::math::{Vec3, ops};

use super::document::check;

const MAX_DEPTH: usize = 256;
/// The most vertices that are read, over all the uses of all meshes.
const MAX_VERTICES: usize = 12 * MAX_TRIANGLES;

pub struct Object<'a> {
    pub node: Node<'a>,
    /// In lower case, without Blender's `.001`.
    pub name: String,
    /// Its custom properties.
    pub extras: Value,
    pub to_world: DMat4,
    /// Those under it follow it in the list, up to this place.
    pub end: usize,
}

#[derive(Default)]
pub struct Mesh {
    pub facets: Vec<Facet>,
    pub lines: Vec<[Vec3; 2]>,
}

/// Reads meshes, within a bound on the work.
pub struct Reader<'a> {
    buffers: &'a [Vec<u8>],
    vertices: usize,
}

/// The objects of the file's scene, each before those under it.
pub fn objects(document: &Document) -> Result<Vec<Object<'_>>, String> {
    let scene = document.default_scene().or(document.scenes().next()).ok_or("has no scene")?;
    let (mut objects, mut seen) = (Vec::new(), vec![false; document.nodes().len()]);
    scene.nodes().try_for_each(|node| visit(node, DMat4::IDENTITY, 0, &mut seen, &mut objects))?;
    Ok(objects)
}

fn visit<'a>(
    node: Node<'a>,
    parent: DMat4,
    depth: usize,
    seen: &mut [bool],
    objects: &mut Vec<Object<'a>>,
) -> Result<(), String> {
    if std::mem::replace(&mut seen[node.index()], true) || depth > MAX_DEPTH {
        return Err(format!(
            "is damaged: node {} has two parents, lies under itself, or is over {MAX_DEPTH} deep",
            node.index()
        ));
    }
    let wide = |numbers: [f32; 3]| Vec3::from(numbers).as_dvec3();
    let to_world = parent
        * match node.transform() {
            Transform::Matrix { matrix } => DMat4::from_cols_array_2d(&matrix.map(|column| column.map(f64::from))),
            Transform::Decomposed { translation, rotation, scale } => {
                let rotation = DQuat::from_vec4(DVec4::from(rotation.map(f64::from)).normalize_or(DVec4::W));
                DMat4::from_scale_rotation_translation(wide(scale), rotation, wide(translation))
            }
        };
    let name = node.name().unwrap_or_default().trim().to_lowercase();
    let name = name
        .rsplit_once('.')
        .filter(|(_, number)| number.parse::<u32>().is_ok())
        .map_or(&name[..], |(stem, _)| stem)
        .to_owned();
    let extras = node.extras().as_ref().and_then(|extras| serde_json::from_str(extras.get()).ok()).unwrap_or_default();
    let own = objects.len();
    objects.push(Object { node: node.clone(), name, extras, to_world, end: 0 });
    node.children().try_for_each(|child| visit(child, to_world, depth + 1, seen, objects))?;
    objects[own].end = objects.len();
    Ok(())
}

impl Object<'_> {
    pub fn place(&self, local: Vec3) -> Vec3 {
        (self.to_world * local.as_dvec3().extend(1.0)).truncate().as_vec3()
    }

    pub fn origin(&self) -> Vec3 {
        self.place(Vec3::ZERO)
    }

    /// Whether its name ends in one of Godot's hints, such as `-col`.
    pub fn has_ending(&self, hint: &str) -> bool {
        self.name.strip_suffix(hint).is_some_and(|stem| stem.ends_with(['-', '_', '$']))
    }
}

impl<'a> Reader<'a> {
    pub fn new(buffers: &'a [Vec<u8>]) -> Self {
        Self { buffers, vertices: 0 }
    }

    pub fn mesh(&mut self, object: &Object, surface: Surface) -> Result<Mesh, String> {
        let mut mesh = Mesh::default();
        for primitive in object.node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            self.add(&primitive, object, surface, &mut mesh)?;
            if mesh.facets.len() + mesh.lines.len() > MAX_TRIANGLES {
                return Err(format!("has more than the limit of {MAX_TRIANGLES} triangles in one mesh"));
            }
        }
        // A mirror turns each face inside out.
        if object.to_world.determinant() < 0.0 {
            mesh.facets.iter_mut().for_each(|facet| facet.corners.reverse());
        }
        Ok(mesh)
    }

    fn add(&mut self, primitive: &Primitive, object: &Object, surface: Surface, mesh: &mut Mesh) -> Result<(), String> {
        let (positions, indices, colours) =
            (primitive.get(&Semantic::Positions), primitive.indices(), primitive.get(&Semantic::Colors(0)));
        positions.iter().try_for_each(|accessor| check(accessor, &[F32], &[Triple]))?;
        indices.iter().try_for_each(|accessor| check(accessor, &[U8, U16, U32], &[Scalar]))?;
        colours.iter().try_for_each(|accessor| check(accessor, &[U8, U16, F32], &[Triple, Quad]))?;
        self.vertices += 1 + [positions, indices, colours].iter().flatten().map(gltf::Accessor::count).sum::<usize>();
        if self.vertices > MAX_VERTICES {
            return Err(format!("has more than the limit of {MAX_VERTICES} vertices and indices"));
        }
        let reader = primitive.reader(|buffer| self.buffers.get(buffer.index()).map(Vec::as_slice));
        let points: Vec<Vec3> = reader
            .read_positions()
            .into_iter()
            .flatten()
            .take(3 * MAX_TRIANGLES)
            .map(|point| object.place(point.into()))
            .collect();
        let tints: Vec<Vec3> = reader
            .read_colors(0)
            .into_iter()
            .flat_map(|all| all.into_rgb_f32())
            .take(points.len())
            .map(Vec3::from)
            .collect();
        let order: Vec<usize> = match reader.read_indices() {
            Some(indices) => indices.into_u32().take(3 * MAX_TRIANGLES).map(|index| index as usize).collect(),
            None => (0..points.len()).collect(),
        };
        if order.iter().any(|index| *index >= points.len()) {
            return Err("is damaged: a mesh names a vertex that it does not have".to_owned());
        }
        let base = Vec3::from_slice(&primitive.material().pbr_metallic_roughness().base_color_factor());
        let facet = |corners: [usize; 3]| {
            let tint =
                corners.iter().map(|corner| tints.get(*corner).copied().unwrap_or(Vec3::ONE)).sum::<Vec3>() / 3.0;
            Facet {
                corners: corners.map(|corner| points[corner]),
                surface: Surface { colour: colour(base * tint), ..surface },
            }
        };
        let line = |ends: &[usize]| [points[ends[0]], points[ends[1]]];
        match primitive.mode() {
            Mode::Triangles => mesh.facets.extend(order.as_chunks().0.iter().copied().map(facet)),
            Mode::TriangleStrip => {
                mesh.facets.extend(order.windows(3).enumerate().map(|(n, at)| facet([at[n % 2], at[1 - n % 2], at[2]])))
            }
            Mode::TriangleFan => {
                mesh.facets.extend(order.windows(2).skip(1).map(|edge| facet([order[0], edge[0], edge[1]])))
            }
            Mode::Lines => mesh.lines.extend(order.chunks_exact(2).map(line)),
            Mode::LineStrip => mesh.lines.extend(order.windows(2).map(line)),
            Mode::LineLoop => {
                mesh.lines.extend([&order[..], &order[..order.len().min(1)]].concat().windows(2).map(line))
            }
            Mode::Points => {}
        }
        Ok(())
    }
}

/// Plain white is what a material has whose colour is all in its texture.
fn colour(linear: Vec3) -> Option<[u8; 3]> {
    const GAMMA: f32 = 2.2;
    (linear.min_element() < 0.99)
        .then(|| linear.to_array().map(|part| (ops::powf(part.clamp(0.0, 1.0), GAMMA.recip()) * 255.0).round() as u8))
}
