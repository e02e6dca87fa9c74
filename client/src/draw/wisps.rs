//! What fades out: sparks, rings, streaks and slashes.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::canvas::{Canvas, level};

#[derive(Resource, Default)]
pub struct Wisps {
    wisps: Vec<Wisp>,
    /// Whether bursts have fewer sparks.
    pub sparse: bool,
}

/// Something that fades out.
struct Wisp {
    shape: WispShape,
    color: Srgba,
    age: f32,
    life: f32,
}

pub enum WispShape {
    Spark { at: Vec3, velocity: Vec3 },
    Ring { at: Vec3, radius: f32 },
    Streak { ends: [Vec3; 2], width: f32 },
    Slash { at: Vec3, range: f32, yaw: f32, arc: f32 },
}

impl Wisp {
    fn draw(&self, canvas: &mut Canvas) {
        let done = self.age / self.life;
        let color = self.color.with_alpha(self.color.alpha * (1.0 - done * done));
        match self.shape {
            WispShape::Spark { at, velocity } => {
                canvas.spark(at + (velocity - Vec3::Y * 6.0 * self.age) * self.age, 0.16 * (1.2 - done), color)
            }
            WispShape::Ring { at, radius } => {
                canvas.ring(at, radius * (0.35 + 0.65 * done.sqrt()), 0.22 * (1.2 - done), color)
            }
            WispShape::Streak { ends, width } => canvas.streak(ends, [width * (1.0 - done); 2], [color; 2]),
            WispShape::Slash { at, range, yaw, arc } => {
                canvas.arc(at, [range * (0.55 + 0.4 * done), range], yaw - arc / 2.0..yaw + arc / 2.0, color)
            }
        }
    }
}

impl Wisps {
    pub fn add(&mut self, shape: WispShape, color: Srgba, life: f32) {
        self.wisps.push(Wisp { shape, color, age: 0.0, life });
    }

    pub fn burst(&mut self, at: Vec3, count: usize, speed: f32, color: Srgba) {
        for _ in 0..if self.sparse { count.div_ceil(3) } else { count } {
            let velocity = (level(rand::random::<f32>() * TAU) + Vec3::Y * rand::random::<f32>())
                * speed
                * rand::random_range(0.4..1.0);
            self.add(WispShape::Spark { at, velocity }, color, rand::random_range(0.25..0.5));
        }
    }

    pub fn age(&mut self, elapsed: f32) {
        self.wisps.retain_mut(|wisp| {
            wisp.age += elapsed;
            wisp.age < wisp.life
        });
    }

    pub fn draw(&self, canvas: &mut Canvas) {
        self.wisps.iter().for_each(|wisp| wisp.draw(canvas));
    }
}
