//! Collects coloured triangles for one mesh.

use std::f32::consts::TAU;
use std::mem::take;
use std::ops::Range;

use bevy::asset::RenderAssetUsages;
use bevy::math::Affine3A;
use bevy::mesh::PrimitiveTopology;
use bevy::prelude::*;

use crate::camera::toward_camera;

/// Toward the light.
pub const SUN: Vec3 = Vec3::new(-0.42, 0.84, 0.34);
/// The share of its colour that a face has in the shade, and what facing the sun adds.
pub const AMBIENT: f32 = 0.42;
pub const DIRECT: f32 = 0.66;

#[derive(Default)]
pub struct Canvas {
    positions: Vec<[f32; 3]>,
    colors: Vec<[f32; 4]>,
    /// A model turns, so the renderer lights it. Anything else has the light in its colours.
    is_model: bool,
}

/// A tapering prism that stands on its origin. With enough sides it is a cylinder, and with no top a cone.
#[derive(Clone, Copy)]
pub struct Prism {
    pub sides: u8,
    /// The radii of its foot and its head.
    pub radii: [f32; 2],
    pub height: f32,
}

impl Prism {
    pub const fn new(sides: u8, foot: f32, head: f32, height: f32) -> Self {
        Self { sides, radii: [foot, head], height }
    }
}

/// The level unit vector at a yaw.
pub fn level(yaw: f32) -> Vec3 {
    Vec3::new(yaw.cos(), 0.0, yaw.sin())
}

/// A material that shows a canvas's colours as they are.
pub fn unlit(alpha_mode: AlphaMode) -> StandardMaterial {
    StandardMaterial { unlit: true, cull_mode: None, fog_enabled: false, alpha_mode, ..default() }
}

impl Canvas {
    pub fn for_model() -> Self {
        Self { is_model: true, ..default() }
    }

    /// The triangles so far, as a mesh. The canvas is left blank.
    pub fn take_mesh(&mut self) -> Mesh {
        // The renderer will not take an empty mesh.
        self.polygon(&[Vec3::ZERO; 3], Srgba::NONE);
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, take(&mut self.positions))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, take(&mut self.colors));
        if self.is_model { mesh.with_computed_flat_normals() } else { mesh }
    }

    /// A convex polygon with a colour at each corner.
    pub fn blend(&mut self, corners: impl IntoIterator<Item = (Vec3, LinearRgba)>) {
        let mut corners = corners.into_iter();
        let (Some(first), Some(mut last)) = (corners.next(), corners.next()) else { return };
        for corner in corners {
            self.positions.extend([first.0, last.0, corner.0].map(|at| at.to_array()));
            self.colors.extend([first.1, last.1, corner.1].map(LinearRgba::to_f32_array));
            last = corner;
        }
    }

    pub fn polygon(&mut self, corners: &[Vec3], color: impl Into<LinearRgba>) {
        let color = color.into();
        self.blend(corners.iter().map(|corner| (*corner, color)));
    }

    /// A polygon lit by the sun, on the side that the camera sees.
    pub fn face(&mut self, corners: &[Vec3], color: impl Into<LinearRgba>) {
        if self.is_model {
            return self.polygon(corners, color);
        }
        let normal = (corners[2] - corners[0]).cross(corners[corners.len() - 1] - corners[1]).normalize_or_zero();
        let normal = normal * normal.dot(toward_camera()).signum();
        let color = color.into();
        self.polygon(corners, (color * (AMBIENT + DIRECT * normal.dot(SUN).max(0.0))).with_alpha(color.alpha));
    }

    pub fn prism(&mut self, place: Affine3A, prism: Prism, color: impl Into<LinearRgba>) {
        let color = color.into();
        let ends = [0.0, prism.height].map(|y| place.transform_point3(Vec3::Y * y));
        let spoke = |side: u8| place.transform_vector3(level((f32::from(side) + 0.5) / f32::from(prism.sides) * TAU));
        let mut a = spoke(0);
        for b in (1..=prism.sides).map(spoke) {
            let [foot, head] = [0, 1].map(|end| [a, b].map(|spoke| ends[end] + spoke * prism.radii[end]));
            self.face(&[foot[0], foot[1], head[1], head[0]], color);
            for (end, rim) in [foot, head].into_iter().enumerate().filter(|(end, _)| prism.radii[*end] > 0.0) {
                self.face(&[ends[end], rim[0], rim[1]], color);
            }
            a = b;
        }
    }

    /// A prism from `at` along `way`.
    pub fn rod(&mut self, at: Vec3, way: Vec3, prism: Prism, color: Srgba) {
        self.prism(
            Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, way.normalize()), at),
            prism,
            color,
        );
    }

    /// A faceted ball.
    pub fn ball(&mut self, at: Vec3, radius: f32, color: Srgba) {
        let place = Affine3A::from_translation(at);
        for height in [radius, -radius] {
            self.prism(place, Prism::new(6, radius * 1.1, radius * 0.55, height * 0.9), color);
        }
    }

    /// A level band between two radii, over a span of yaws.
    pub fn arc(&mut self, center: Vec3, radii: [f32; 2], yaws: Range<f32>, color: Srgba) {
        let pieces = ((yaws.end - yaws.start).abs() * (2.0 + radii[1].sqrt())).ceil().max(1.0);
        let spoke = |piece: u16| level(yaws.start + (yaws.end - yaws.start) * f32::from(piece) / pieces);
        let color = LinearRgba::from(color);
        for (a, b) in (0..pieces as u16).map(|piece| (spoke(piece), spoke(piece + 1))) {
            self.polygon(
                &[center + a * radii[0], center + a * radii[1], center + b * radii[1], center + b * radii[0]],
                color,
            );
        }
    }

    pub fn ring(&mut self, center: Vec3, radius: f32, width: f32, color: Srgba) {
        self.arc(center, [(radius - width).max(0.0), radius], 0.0..TAU, color);
    }

    /// A strip that faces the camera, with a width and a colour at each end.
    pub fn streak(&mut self, ends: [Vec3; 2], widths: [f32; 2], colors: [Srgba; 2]) {
        let side = (ends[1] - ends[0]).cross(toward_camera()).normalize_or_zero() / 2.0;
        self.blend(
            [(0, 1.0), (1, 1.0), (1, -1.0), (0, -1.0)]
                .map(|(end, sign)| (ends[end] + side * widths[end] * sign, colors[end].into())),
        );
    }

    /// A diamond that faces the camera.
    pub fn spark(&mut self, at: Vec3, size: f32, color: Srgba) {
        let (right, up) = (Vec3::X * size, toward_camera().cross(Vec3::X) * size);
        self.polygon(&[at + right, at + up, at - right, at - up], color);
    }
}
