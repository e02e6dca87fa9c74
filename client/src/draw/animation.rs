//! How each hunter is moving, eased from frame to frame. The model, the signs and the trails all go by it.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::Stance;
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::DT;
use swoop_shared::tuning::{AttackKind, PartId};

use crate::hunters::DrawnHunter;
use crate::scene::Scene;

const FLASH_SECONDS: f32 = 0.12;
/// A landed blow holds both hunters' animation still for this long. Only the picture stops.
const HIT_STOP_SECONDS: f32 = 3.0 * DT;

#[derive(Component, Default)]
pub struct Animation {
    /// The pose of the frame before, and of this one.
    pub last: Pose,
    pub pose: Pose,
    pub speed: f32,
    /// The legs' phase, the body's lean forward, and how far the arms are raised, in radians.
    pub stride: f32,
    pub lean: f32,
    pub arms: f32,
    /// How far the glider is spread, from 0 to 1.
    pub wings: f32,
    pub swing: Option<(PartId, f32)>,
    /// The seconds left of each.
    pub flash: f32,
    hit_stop: f32,
}

pub fn advance(scene: Res<Scene>, mut hunters: Query<(&DrawnHunter, &mut Animation)>) {
    let is_swinging = |id: PlayerId| {
        let attack = scene.pose(id).and_then(|pose| scene.attack(pose.swing?.0));
        attack.is_some_and(|attack| attack.kind == AttackKind::Melee)
    };
    for (hunter, mut animation) in &mut hunters {
        for timed in &scene.events {
            let Event::Hit { by, .. } = timed.event else { continue };
            if timed.player == hunter.pose.id {
                animation.flash = FLASH_SECONDS;
            }
            if by.is_some_and(|by| is_swinging(by) && [by, timed.player].contains(&hunter.pose.id)) {
                animation.hit_stop = HIT_STOP_SECONDS + scene.elapsed;
            }
        }
        animation.advance(hunter.pose, scene.elapsed);
    }
}

impl Animation {
    fn advance(&mut self, pose: Pose, elapsed: f32) {
        if elapsed == 0.0 && self.pose == pose {
            self.last = pose;
            return;
        }
        let continues = self.pose.teleports == pose.teleports && self.pose.stance != Stance::Dead;
        self.last = if continues { self.pose } else { pose };
        self.pose = pose;
        let travelled = self.last.pos.xz().distance(pose.pos.xz());
        self.speed.smooth_nudge(&(travelled / elapsed.max(1e-4)), 20.0, elapsed);
        self.flash -= elapsed;
        self.hit_stop -= elapsed;
        if self.hit_stop > 0.0 {
            return;
        }
        let held = pose.marks.contains(Marks::JUMP_HELD);
        let lean = match pose.stance {
            _ if pose.marks.contains(Marks::SPIKED) => 2.8,
            Stance::Glide if pose.marks.contains(Marks::SWOOPING) => 1.7,
            Stance::Glide => 1.25,
            Stance::Dash => 0.9,
            Stance::Grind if held => 0.7,
            Stance::Slide => -1.2,
            Stance::Downed | Stance::Dead => -FRAC_PI_2,
            Stance::Mantle | Stance::Stunned => 0.4,
            _ => (self.speed * 0.03).min(0.3),
        };
        let arms = match pose.stance {
            Stance::Air if held => FRAC_PI_2,
            Stance::Mantle => 2.8,
            Stance::Grind | Stance::Glide => 1.2,
            _ => 0.25,
        };
        self.lean.smooth_nudge(&lean, 22.0, elapsed);
        self.arms.smooth_nudge(&arms, 25.0, elapsed);
        self.wings.smooth_nudge(&f32::from(pose.stance == Stance::Glide), 25.0, elapsed);
        self.stride += travelled * 2.2;
        self.swing = pose.swing;
    }
}
