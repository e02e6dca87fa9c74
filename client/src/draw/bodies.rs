//! Each hunter's shape. In a body's own space +x is forward, +y up and +z to its right, from the feet.

use bevy::prelude::*;

use swoop_shared::tuning::{Figure, Look};

use super::canvas::{Canvas, Prism, level};
use crate::palette;

pub const HIP: f32 = 0.7;
pub const SHOULDER: f32 = 1.25;
const HEAD: f32 = 1.56;

/// A figure in a colour.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Outfit {
    figure: Figure,
    color: [u8; 3],
}

impl Outfit {
    /// A look without a colour gets one by the hunter's name.
    pub fn of(name: &str, look: &Look) -> Self {
        let by_name = || match name {
            "shiv" => palette::SHIV,
            "elluna" => palette::ELLUNA,
            "kai" => palette::KAI,
            "rudra" => palette::RUDRA,
            "grunt" => palette::GRUNT,
            "dummy" => palette::STRAW,
            other => Hsla::sequential_dispersed(other.bytes().map(u32::from).sum()).into(),
        };
        Self { figure: look.figure_of(name), color: look.colour.0.unwrap_or_else(|| by_name().to_u8_array_no_alpha()) }
    }

    fn color(self) -> Srgba {
        Srgba::from_u8_array_no_alpha(self.color)
    }
}

/// The torso and head. `wind`, from 0 to 1, blows back whatever trails.
pub fn draw(canvas: &mut Canvas, outfit: Outfit, wind: f32) {
    let (color, up, head) = (outfit.color(), Vec3::Y, Vec3::Y * HEAD);
    let trailing = Vec3::new(-0.3 - wind, wind - 0.9, 0.0);
    let mut torso = |sides: u8, waist: f32, chest: f32| {
        canvas.rod(up * (HIP - 0.1), up, Prism::new(sides, waist, chest, 0.75), color)
    };
    match outfit.figure {
        Figure::Shiv => {
            torso(4, 0.2, 0.34);
            canvas.ball(head, 0.19, palette::SKIN);
            canvas.rod(
                head - Vec3::new(0.06, 0.08, 0.0),
                Vec3::new(-0.5, 1.0, 0.0),
                Prism::new(5, 0.28, 0.0, 0.65),
                color,
            );
            canvas.rod(Vec3::new(-0.15, SHOULDER + 0.1, 0.0), trailing, Prism::new(3, 0.14, 0.04, 1.0), palette::WHITE);
        }
        Figure::Elluna => {
            canvas.rod(up * 0.3, up, Prism::new(8, 0.52, 0.18, 1.05), color);
            canvas.ball(head, 0.25, palette::WHITE);
            canvas.ball(Vec3::new(-0.45, 0.6, 0.0), 0.15, palette::WHITE);
            for side in [-1.0, 1.0] {
                let way = Vec3::new(-0.2 - wind, 1.0, side * 0.45);
                canvas.rod(
                    head + Vec3::new(0.0, 0.12, side * 0.12),
                    way,
                    Prism::new(4, 0.07, 0.14, 0.7),
                    palette::WHITE,
                );
            }
        }
        Figure::Kai => {
            torso(6, 0.2, 0.3);
            canvas.ball(head, 0.22, palette::INK.lighter(0.04));
            canvas.rod(head + Vec3::new(0.16, 0.05, -0.18), Vec3::Z, Prism::new(4, 0.09, 0.09, 0.36), palette::GOLD);
            canvas.rod(Vec3::new(-0.32, 0.85, 0.0), up, Prism::new(4, 0.24, 0.24, 0.5), palette::WHITE);
            canvas.rod(head + Vec3::new(-0.15, 0.2, 0.0), trailing + up * 0.6, Prism::new(3, 0.12, 0.0, 0.7), color);
        }
        Figure::Rudra => {
            torso(6, 0.3, 0.5);
            canvas.ball(head, 0.22, palette::WOOD.lighter(0.08));
            canvas.rod(head + up * 0.15, up, Prism::new(5, 0.14, 0.04, 0.35), palette::INK);
            [-0.5, 0.5]
                .into_iter()
                .for_each(|side| canvas.ball(Vec3::new(0.0, SHOULDER + 0.08, side), 0.22, palette::SHIV.darker(0.05)));
        }
        Figure::Grunt => {
            torso(5, 0.45, 0.55);
            canvas.ball(head + Vec3::X * 0.2, 0.26, color.lighter(0.1));
            for side in [-1.0, 1.0] {
                canvas.rod(
                    head + Vec3::new(0.2, 0.1, side * 0.18),
                    Vec3::new(0.3, 1.0, side),
                    Prism::new(4, 0.09, 0.0, 0.45),
                    palette::WHITE,
                );
            }
        }
        Figure::Bramble => {
            torso(7, 0.42, 0.36);
            canvas.ball(head, 0.2, palette::WOOD);
            for spoke in (0..7_u8).map(|spoke| level(f32::from(spoke) * 0.9)) {
                let thorn = |size: f32| Prism::new(4, size * 0.2, 0.0, size);
                canvas.rod(head + spoke * 0.12, spoke + up * 1.3, thorn(0.42), palette::STRAW);
                canvas.rod(up * SHOULDER + spoke * 0.25, spoke + trailing * 0.5, thorn(0.5), color.lighter(0.12));
            }
            canvas.ball(head + up * 0.24, 0.12, palette::SHIV);
        }
        Figure::Auto | Figure::Plain => {
            torso(8, 0.3, 0.3);
            canvas.ball(head, 0.24, color.lighter(0.15));
            canvas.rod(Vec3::new(0.0, SHOULDER, -0.6), Vec3::Z, Prism::new(4, 0.08, 0.08, 1.2), palette::WOOD);
        }
    }
}

/// It hangs from its origin, as an arm does.
pub fn draw_leg(canvas: &mut Canvas) {
    canvas.rod(Vec3::ZERO, Vec3::NEG_Y, Prism::new(4, 0.15, 0.09, HIP), palette::INK.lighter(0.03));
}

pub fn draw_arm(canvas: &mut Canvas, outfit: Outfit) {
    canvas.rod(Vec3::ZERO, Vec3::NEG_Y, Prism::new(4, 0.11, 0.08, 0.65), outfit.color().darker(0.08));
}

/// The glider, in the colour of the hunter's side. A swoop sweeps it back.
pub fn draw_wings(canvas: &mut Canvas, swept: bool, color: Srgba) {
    let (root, sweep) = (Vec3::new(-0.35, SHOULDER + 0.1, 0.0), if swept { 0.9 } else { 0.3 });
    for side in [-1.0, 1.0] {
        let tip = root + Vec3::new(-0.25, -sweep, side * (2.1 - sweep * 0.5));
        canvas.face(&[root + Vec3::Y * 0.5, tip, root + Vec3::new(0.0, -0.5, side * 0.6)], color);
        canvas.face(
            &[root + Vec3::Y * 0.5, root + Vec3::new(0.0, -0.5, side * 0.6), root - Vec3::Y * 0.8],
            color.darker(0.2),
        );
    }
}
