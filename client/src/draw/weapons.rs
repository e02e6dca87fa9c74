//! What a hunter holds. In a weapon's space it points along +x from the hand.

use bevy::prelude::*;
use swoop_shared::tuning::{Attack, AttackKind};

use super::canvas::{Canvas, Prism};
use crate::palette;

/// The form that an attack gives the weapon.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Weapon {
    form: String,
    is_hitscan: bool,
}

impl Weapon {
    pub fn of(attack: &Attack) -> Self {
        Self { form: attack.weapon.clone(), is_hitscan: attack.kind == AttackKind::Hitscan }
    }
}

/// A form that the tuning invents is a sword.
pub fn draw(canvas: &mut Canvas, weapon: &Weapon, accent: Srgba) {
    let (x, z) = (Vec3::X, Vec3::Z);
    let mut shaft = |length: f32| canvas.rod(x * -0.2, x, Prism::new(4, 0.05, 0.05, length + 0.2), palette::WOOD);
    match (weapon.form.as_str(), weapon.is_hitscan) {
        ("", true) => canvas.rod(x * -0.2, x, Prism::new(4, 0.11, 0.05, 1.2), palette::STEEL),
        ("", _) => {
            shaft(0.5);
            canvas.ball(x * 0.6, 0.14, accent);
        }
        ("glaive", _) => {
            shaft(1.3);
            canvas.face(&[x * 1.2 - z * 0.1, x * 2.2 - z * 0.25, x * 1.7 + z * 0.3, x * 1.2 + z * 0.1], palette::STEEL);
        }
        ("trident", _) => {
            shaft(1.8);
            [-0.25, 0.0, 0.25]
                .into_iter()
                .for_each(|side| canvas.rod(x * 1.7, x + z * side * 1.6, Prism::new(4, 0.08, 0.0, 0.8), palette::GOLD));
        }
        ("axe", _) => {
            shaft(1.4);
            [-z, z]
                .into_iter()
                .for_each(|side| canvas.face(&[x * 1.2, x * 0.85 + side * 0.6, x * 1.6 + side * 0.6], palette::STEEL));
        }
        ("hammer", _) => {
            shaft(1.3);
            canvas.rod(x * 1.4 - z * 0.42, z, Prism::new(4, 0.36, 0.36, 0.84), palette::STEEL);
        }
        ("mace", _) => {
            shaft(1.2);
            canvas.ball(x * 1.45, 0.42, palette::GOLD);
        }
        ("chakra", _) => canvas.rod(x * 0.5, Vec3::Y, Prism::new(10, 0.45, 0.4, 0.06), palette::GOLD),
        ("club", _) => canvas.rod(Vec3::ZERO, x, Prism::new(5, 0.08, 0.26, 1.4), palette::WOOD),
        _ => {
            canvas.rod(x * 0.15 - z * 0.22, z, Prism::new(4, 0.05, 0.05, 0.44), palette::GOLD);
            canvas.rod(Vec3::ZERO, x, Prism::new(4, 0.13, 0.03, 1.6), palette::STEEL);
        }
    }
}
