//! One entity of a map: its keys, and its brushes and patches in metres.

use std::collections::HashMap;

use bevy::math::DVec3;
use swoop_shared::arena::geometry::{Facet, Surface};
use swoop_shared::math::Vec3;

use super::shapes::{Polygon, grid, polygons};
use super::text::Patch;
use super::textures::{Stuff, tint};
use crate::level::{Level, Volume};

const MAX_PLANES: usize = 128;

pub struct Entity {
    keys: HashMap<String, String>,
    pub brushes: Vec<quake_map::Brush>,
    pub patches: Vec<Patch>,
    /// A unit, in metres.
    pub unit: f32,
}

/// What an entity's brushes and patches come to.
#[derive(Default)]
pub struct Body {
    pub facets: Vec<Facet>,
    /// Each brush, whatever it is made of.
    pub volumes: Vec<(Stuff, Volume)>,
}

impl Entity {
    pub fn new(entity: quake_map::Entity) -> Self {
        let keys = entity.edict.iter().map(|(key, value)| {
            (key.to_string_lossy().to_ascii_lowercase(), value.to_string_lossy().trim().to_owned())
        });
        Self { keys: keys.collect(), brushes: entity.brushes, patches: Vec::new(), unit: 1.0 }
    }

    /// Empty if it has no such key.
    pub fn text(&self, key: &str) -> &str {
        self.keys.get(key).map_or("", String::as_str)
    }

    pub fn class(&self) -> String {
        self.text("classname").to_ascii_lowercase()
    }

    pub fn number(&self, key: &str) -> Result<Option<f32>, String> {
        Ok(self.numbers(key)?.map(|[number]| number))
    }

    /// As the games read it, zero means that it is not given.
    pub fn positive(&self, key: &str) -> Result<Option<f32>, String> {
        Ok(self.number(key)?.filter(|number| *number > 0.0))
    }

    pub fn numbers<const N: usize>(&self, key: &str) -> Result<Option<[f32; N]>, String> {
        let (text, finite) = (self.text(key), |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite()));
        let numbers =
            text.split_whitespace().map(finite).collect::<Option<Vec<f32>>>().and_then(|all| all.try_into().ok());
        let wrong = || {
            format!(
                "the `{key}` of a {:.40?} is {text:.40?}; it must be {}",
                self.class(),
                if N == 1 { "a number".to_owned() } else { format!("{N} numbers") }
            )
        };
        if text.is_empty() { Ok(None) } else { numbers.map(Some).ok_or_else(wrong) }
    }

    pub fn origin(&self) -> Result<Vec3, String> {
        Ok(self.metres(Vec3::from(self.numbers("origin")?.unwrap_or_default()).as_dvec3()))
    }

    /// A map has z up.
    pub fn metres(&self, units: DVec3) -> Vec3 {
        (DVec3::new(units.x, units.z, -units.y) * f64::from(self.unit)).as_vec3()
    }

    /// What is broken or of no use is counted in `level`.
    pub fn body(&self, is_solid: bool, level: &mut Level) -> Result<Body, String> {
        let mut body = Body::default();
        for brush in &self.brushes {
            if brush.len() > MAX_PLANES {
                return Err(format!("a brush has {} faces; the limit is {MAX_PLANES}", brush.len()));
            }
            let (Some(faces), Some(stuff)) = (polygons(brush), brush.iter().map(Stuff::of).max()) else {
                level.leave_out("broken brushes");
                continue;
            };
            body.volumes.push((stuff, self.volume(&faces)));
            let brush = Some((level.facets.len() + body.facets.len()) as u32);
            for Polygon { surface, corners, .. } in
                faces.iter().filter(|_| matches!(stuff, Stuff::Seen | Stuff::Unseen))
            {
                let (is_seen, colour) = (Stuff::of(surface) == Stuff::Seen, Some(tint(surface.texture.as_bytes())));
                let fan = corners[1..].windows(2).map(|edge| [corners[0], edge[0], edge[1]]);
                body.facets
                    .extend(fan.map(|corners| self.facet(corners, Surface { is_solid, is_seen, colour, brush })));
            }
            level.make_room(body.facets.len())?;
        }
        for Patch { texture, points, .. } in &self.patches {
            let (stuff, grid) = (Stuff::named(texture), grid(points));
            let surface = Surface {
                is_solid,
                is_seen: stuff == Stuff::Seen,
                colour: Some(tint(texture.as_bytes())),
                brush: None,
            };
            for rows in grid.windows(2).filter(|_| matches!(stuff, Stuff::Seen | Stuff::Unseen)) {
                for (near, far) in rows[0].windows(2).zip(rows[1].windows(2)) {
                    body.facets.extend(
                        [[near[0], far[0], far[1]], [near[0], far[1], near[1]]]
                            .map(|corners| self.facet(corners, surface)),
                    );
                }
            }
            level.make_room(body.facets.len())?;
        }
        Ok(body)
    }

    fn facet(&self, corners: [DVec3; 3], surface: Surface) -> Facet {
        Facet { corners: corners.map(|corner| self.metres(corner)), surface }
    }

    fn volume(&self, faces: &[Polygon]) -> Volume {
        let cut = |face: &Polygon| {
            let normal = self.metres(face.normal).normalize();
            [normal.x, normal.y, normal.z, normal.dot(self.metres(face.corners[0]))]
        };
        let cuts = faces.iter().filter(|face| face.normal.abs().max_element() < 1.0 - 1e-9).map(cut).collect();
        Volume {
            cuts,
            ..Volume::around(faces.iter().flat_map(|face| &face.corners).map(|corner| self.metres(*corner)))
        }
    }
}
