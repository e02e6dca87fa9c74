//! Imported triangles, packed into one string of an arena's text. So they reach clients, replays and extracted
//! scenarios as the rest of an arena does, and every end has the same bits.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use bevy::math::IVec3;
use serde::{Deserialize, Serialize};

use super::layout::MAX_EXTENT;
use crate::math::Vec3;

/// In a whole arena.
pub const MAX_TRIANGLES: usize = 1_000_000;
/// Corners are rounded to half a millimetre.
const STEPS_PER_METRE: f32 = 2048.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Geometry(Arc<[u8]>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Facet {
    /// Anticlockwise, seen from outside.
    pub corners: [Vec3; 3],
    pub surface: Surface,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    pub is_solid: bool,
    pub is_seen: bool,
    /// In sRGB. Without one it is drawn as a grey box.
    pub colour: Option<[u8; 3]>,
    /// Facets in a row that have the same number close a convex solid, which is full inside.
    pub brush: Option<u32>,
}

impl Default for Surface {
    fn default() -> Self {
        Self { is_solid: true, is_seen: true, colour: None, brush: None }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Corner {
    /// The steps from the last new one.
    New([i32; 3]),
    /// The one that was new this many before that.
    Known(u32),
}

/// The surface is given where it changes.
type Record = ([Corner; 3], Option<Surface>);

impl Geometry {
    /// The corners must lie within the arena's extent.
    pub fn pack(facets: &[Facet]) -> Self {
        let (mut known, mut last, mut surface) = (HashMap::new(), IVec3::ZERO, Surface::default());
        let mut bytes = Vec::new();
        for facet in facets {
            let corners = facet.corners.map(|corner| {
                let (steps, count) = ((corner * STEPS_PER_METRE).round().as_ivec3(), known.len() as u32);
                match *known.entry(steps).or_insert(count) {
                    place if place < count => Corner::Known(count - 1 - place),
                    _ => Corner::New(steps.wrapping_sub(std::mem::replace(&mut last, steps)).into()),
                }
            });
            let change = (std::mem::replace(&mut surface, facet.surface) != surface).then_some(surface);
            bytes = postcard::to_extend::<Record, _>(&(corners, change), bytes).expect("it is plain data");
        }
        Self(bytes.into())
    }

    /// `None` if it is damaged, or past the limits.
    pub fn unpack(&self) -> Option<Vec<Facet>> {
        let (mut bytes, mut facets, mut surface) = (&self.0[..], Vec::new(), Surface::default());
        let (mut known, mut last) = (Vec::new(), IVec3::ZERO);
        while !bytes.is_empty() && facets.len() < MAX_TRIANGLES {
            let ((corners, change), rest) = postcard::take_from_bytes::<Record>(bytes).ok()?;
            let [a, b, c] = corners.map(|corner| match corner {
                Corner::Known(back) => known.iter().nth_back(back as usize).copied(),
                Corner::New(steps) => {
                    last = last.wrapping_add(steps.into());
                    known.push(last.as_vec3() / STEPS_PER_METRE);
                    known.last().copied().filter(|corner| corner.abs().max_element() <= MAX_EXTENT)
                }
            });
            surface = change.unwrap_or(surface);
            facets.push(Facet { corners: [a?, b?, c?], surface });
            bytes = rest;
        }
        bytes.is_empty().then_some(facets)
    }
}

impl From<Geometry> for String {
    fn from(geometry: Geometry) -> Self {
        STANDARD_NO_PAD.encode(geometry.0)
    }
}

impl TryFrom<String> for Geometry {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        STANDARD_NO_PAD
            .decode(text)
            .map(|bytes| Self(bytes.into()))
            .map_err(|error| format!("`geometry` is damaged: {error}"))
    }
}
