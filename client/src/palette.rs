//! Every colour. The sides are blue, orange and white, which stay apart under each kind of colour blindness.

use bevy::color::Srgba;

use crate::scene::Side;

const fn rgb(hex: u32) -> Srgba {
    Srgba::rgb((hex >> 16) as f32 / 255.0, (hex >> 8 & 0xff) as f32 / 255.0, (hex & 0xff) as f32 / 255.0)
}

pub const ABYSS: Srgba = rgb(0x141033);
pub const CLOUD: Srgba = rgb(0x2c2463);
pub const STAR: Srgba = rgb(0x8f86d8);
pub const ROCK: Srgba = rgb(0x7a6478);
pub const STONE: Srgba = rgb(0xb9a795);
/// Floors, from the lowest to those well above the soft ceiling.
pub const FLOORS: [Srgba; 4] = [rgb(0x4f9479), rgb(0x93b56d), rgb(0xc9ab6a), rgb(0xb97f86)];
pub const RAIL: Srgba = rgb(0x7ef0e6);

pub const PAD: Srgba = rgb(0x9dff5a);
pub const PORTAL: Srgba = rgb(0xe56bff);
pub const LAVA: Srgba = rgb(0xff5a1f);
pub const MOVER: Srgba = rgb(0xe3b94a);
pub const GREY_BOX: Srgba = rgb(0xa9adb5);
pub const WHITE: Srgba = rgb(0xffffff);
pub const INK: Srgba = rgb(0x0d0b1e);
pub const SKIN: Srgba = rgb(0xe8b892);
pub const STEEL: Srgba = rgb(0xdfe6f0);
pub const WOOD: Srgba = rgb(0x6b4630);
pub const GOLD: Srgba = rgb(0xffd34d);
pub const HEALTH: Srgba = rgb(0x1f7a2e);
pub const HEAL: Srgba = rgb(0x8dffb0);
pub const DANGER: Srgba = rgb(0xff4060);
pub const MINOR_SLOW: Srgba = rgb(0x9fe0ff);
pub const MAJOR_SLOW: Srgba = rgb(0xc070ff);

/// An attack's own slow.
pub const MIRE: Srgba = rgb(0xd6ff3f);
pub const SHIV: Srgba = rgb(0xd42f5a);
pub const ELLUNA: Srgba = rgb(0xcdb4ff);
pub const KAI: Srgba = rgb(0x22c8d8);
pub const RUDRA: Srgba = rgb(0xf5b52e);
pub const GRUNT: Srgba = rgb(0x7d4f9e);
pub const STRAW: Srgba = rgb(0xd9b26a);

pub fn side(side: Side) -> Srgba {
    match side {
        Side::Own => WHITE,
        Side::Ally => rgb(0x3d9dff),
        Side::Enemy => rgb(0xff7a1a),
    }
}
