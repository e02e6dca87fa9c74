//! Attacks: shots in flight, blows, and the areas that they leave.
//!
//! One's own are drawn from the press on, `then` and all. What the server reports afterwards confirms or replaces them.

use std::f32::consts::TAU;

use bevy::prelude::*;
use swoop_shared::combat::Shot;
use swoop_shared::event::{Event, PlayerId, Strike};
use swoop_shared::pose::Pose;
use swoop_shared::time::DT;
use swoop_shared::tuning::{Attack, AttackKind};

use super::canvas::{Canvas, level};
use super::overlay::Overlay;
use super::signs::LIFT;
use super::wisps::{WispShape, Wisps};
use crate::palette;
use crate::scene::{Scene, Side};

/// What the server has not confirmed in this many seconds did not happen.
const PATIENCE: f32 = 1.0;
/// A guess this many metres from what the server reports was right.
const NEAR: f32 = 2.0;

#[derive(Resource, Default)]
pub struct Strikes {
    tracers: Vec<Tracer>,
    /// The areas that have been placed, until the scoreboard has them.
    placed: Vec<Guess>,
    /// The `then`s of one's own that have been drawn, until the server reports them.
    chained: Vec<Guess>,
}

struct Tracer {
    shot: Shot,
    owner: PlayerId,
    /// How far it can fly before a wall or its range ends it.
    limit: f32,
}

struct Guess {
    strike: Strike,
    owner: PlayerId,
    age: f32,
}

impl Guess {
    fn is(&self, owner: PlayerId, attack: u8, at: Vec3) -> bool {
        (self.owner, self.strike.attack) == (owner, attack) && self.strike.origin.distance(at) < NEAR
    }
}

pub fn draw(scene: Res<Scene>, mut strikes: ResMut<Strikes>, mut wisps: ResMut<Wisps>, mut overlay: ResMut<Overlay>) {
    let (strikes, canvas) = (&mut *strikes, &mut overlay.canvas);
    for timed in &scene.events {
        match timed.event {
            Event::Strike(strike) => strikes.start(strike, timed.player, None, &mut wisps, &scene),
            Event::Chain(strike) => {
                let mut guessed =
                    strikes.chained.extract_if(.., |guess| guess.is(timed.player, strike.attack, strike.origin));
                if guessed.next().is_none() {
                    drop(guessed);
                    let host =
                        scene.poses.iter().find(|pose| pose.pos.distance(strike.origin) < NEAR).map(|pose| pose.id);
                    strikes.start(strike, timed.player, host, &mut wisps, &scene);
                }
            }
            Event::Spring(strike) => {
                strikes.placed.retain(|guess| !guess.is(timed.player, strike.attack, strike.origin));
                blast(strike, palette::GOLD, &mut wisps, &scene);
            }
            _ => {}
        }
    }
    strikes.fly(canvas, &mut wisps, &scene);
    for guesses in [&mut strikes.placed, &mut strikes.chained] {
        guesses.iter_mut().for_each(|guess| guess.age += scene.elapsed);
        guesses.retain(|guess| guess.age < PATIENCE);
    }
    strikes.placed.retain(|guess| !scene.areas.iter().any(|area| guess.is(area.owner, area.attack, area.at)));
    let placed = strikes.placed.iter().map(|guess| (guess.owner, guess.strike.attack, guess.strike.origin, guess.age));
    let lying = scene
        .areas
        .iter()
        .map(|area| (area.owner, area.attack, area.at, scene.tick.saturating_sub(area.since) as f32 * DT));
    for (owner, attack, at, age) in lying.chain(placed) {
        if let Some(attack) = scene.attack(attack) {
            draw_area(canvas, attack, at + Vec3::Y * LIFT, age, palette::side(scene.side(owner)));
        }
    }
}

impl Strikes {
    fn start(&mut self, strike: Strike, owner: PlayerId, host: Option<PlayerId>, wisps: &mut Wisps, scene: &Scene) {
        let (Some(attack), tuning) = (scene.attack(strike.attack), &scene.rules.tuning) else { return };
        let (side, pose) = (palette::side(scene.side(owner)), scene.pose(owner));
        let height = pose.map_or(crate::hunters::FIGURE.y, |pose| pose.height(tuning));
        match attack.kind {
            AttackKind::Projectile | AttackKind::Hitscan => {
                let tracer = |shot: Shot| Tracer { limit: shot.free_range(scene.moment()), shot, owner };
                self.tracers.extend(Shot::fan(strike, height, host, tuning).map(tracer));
            }
            AttackKind::Melee => {
                let (at, yaw, arc) = (strike.origin + Vec3::Y, strike.direction.to_angle(), attack.arc.to_radians());
                wisps.add(WispShape::Slash { at, range: attack.range, yaw, arc }, side.with_alpha(0.8), 0.2);
            }
            AttackKind::Area if attack.lingers() => self.placed.push(Guess { strike, owner, age: 0.0 }),
            AttackKind::Area => blast(strike, side, wisps, scene),
            AttackKind::Heal => wisps.add(
                WispShape::Ring { at: strike.origin + Vec3::Y * LIFT, radius: attack.range },
                palette::HEAL,
                0.6,
            ),
            AttackKind::Telepod => wisps.burst(strike.origin + Vec3::Y, 4, 3.0, palette::KAI),
        }
        // What is over at once can be followed at once.
        if !attack.kind.is_shot() && !attack.lingers() && attack.then.id().is_some() {
            for mut shot in Shot::fan(strike, height, host, tuning) {
                self.follow(shot.advance(1.0, enemies(owner, scene), scene.moment()).chained, owner, wisps, scene);
            }
        }
    }

    fn follow(&mut self, chained: Vec<(Strike, Option<PlayerId>)>, owner: PlayerId, wisps: &mut Wisps, scene: &Scene) {
        for (strike, host) in chained.into_iter().filter(|_| scene.own.is_some() && scene.side(owner) == Side::Own) {
            self.chained.push(Guess { strike, owner, age: 0.0 });
            self.start(strike, owner, host, wisps, scene);
        }
    }

    /// A shot ends where it is drawn to, by the server's own test.
    fn fly(&mut self, canvas: &mut Canvas, wisps: &mut Wisps, scene: &Scene) {
        for mut tracer in std::mem::take(&mut self.tracers) {
            let Some(attack) = scene.attack(tracer.shot.strike.attack) else { continue };
            let side = palette::side(scene.side(tracer.owner));
            // A hitscan shows even in a replay that is paused.
            let ticks = (scene.elapsed / DT).max(f32::MIN_POSITIVE);
            let outcome = tracer.shot.advance(ticks, enemies(tracer.owner, scene), scene.moment());
            let last = outcome.reached.last().filter(|(distance, _)| *distance >= outcome.flown);
            let flown = if last.is_some() { outcome.flown } else { outcome.flown.min(tracer.limit) };
            let head = tracer.shot.at(flown);
            let head =
                last.map_or(head, |(_, victim)| head.with_y(victim.pos.y + victim.height(&scene.rules.tuning) * 0.7));
            if attack.kind == AttackKind::Hitscan {
                let width = 0.16 / attack.pellets.0.sqrt().min(2.0);
                wisps.add(WispShape::Streak { ends: [tracer.shot.at(0.8), head], width }, side, 0.15);
            } else if flown < tracer.limit {
                let heavy = attack.amount >= scene.rules.tuning.hit_slow.major_hit;
                let (size, color) = if heavy { (0.5, palette::GOLD) } else { (0.12 + attack.radius * 0.4, side) };
                // One that pulls trails its line all the way.
                let tail = tracer.shot.at(if attack.knockback < 0.0 { 0.0 } else { (flown - 2.2).max(0.0) });
                canvas.streak([tail, head], [0.0, 1.6 * size], [color.with_alpha(0.0), color]);
                canvas.spark(head, size, color);
                canvas.spark(head, size / 2.0, palette::WHITE);
            }
            for (_, victim) in outcome.reached.iter().filter(|_| attack.knockback < 0.0) {
                wisps.add(
                    WispShape::Streak { ends: [tracer.shot.at(0.0), victim.pos + Vec3::Y], width: 0.3 },
                    side,
                    0.5,
                );
            }
            self.follow(outcome.chained, tracer.owner, wisps, scene);
            if outcome.is_over || (flown >= tracer.limit && attack.then.id().is_none()) {
                wisps.burst(head, 2, 3.0, side);
            } else {
                self.tracers.push(tracer);
            }
        }
    }
}

fn enemies(of: PlayerId, scene: &Scene) -> impl Iterator<Item = Pose> + Clone {
    scene
        .poses
        .iter()
        .filter(move |pose| pose.id != of && !scene.are_allies(pose.id, of) && pose.stance.is_standing())
        .copied()
}

fn blast(strike: Strike, color: Srgba, wisps: &mut Wisps, scene: &Scene) {
    let (at, radius) =
        (strike.origin + Vec3::Y * LIFT, scene.attack(strike.attack).map_or(0.0, |attack| attack.radius));
    wisps.add(WispShape::Slash { at, range: radius, yaw: 0.0, arc: TAU }, color.with_alpha(0.6), 0.35);
    wisps.burst(at, 14, 3.0 * radius.sqrt() + 2.0, color);
}

/// The rim has the colour of the owner's side, and runs out with the area's time. A trap has teeth. Any other area
/// is filled in the colour of what it does, and ripples each time that it acts.
fn draw_area(canvas: &mut Canvas, attack: &Attack, at: Vec3, age: f32, side: Srgba) {
    let radius = attack.radius;
    let fill = match attack {
        _ if attack.stun.0 > 0.0 => palette::GOLD,
        _ if attack.slow > 0.0 => palette::MIRE,
        _ => palette::DANGER,
    };
    canvas.ring(at, radius, radius, palette::INK.with_alpha(if attack.trap { 0.25 } else { 0.5 }));
    if attack.trap {
        for yaw in (0..8_u8).map(|tooth| f32::from(tooth) * TAU / 8.0) {
            canvas.polygon(
                &[level(yaw - 0.25), level(yaw) * 0.4, level(yaw + 0.25)].map(|corner| at + corner * radius),
                fill,
            );
        }
    } else {
        canvas.ring(at, radius, radius, fill.with_alpha(0.12));
        let ripple = (age / attack.every.0.max(0.25)).fract();
        let ripple = if attack.knockback < 0.0 { 1.0 - ripple } else { ripple };
        canvas.ring(at, radius * ripple, 0.14, fill.with_alpha(0.6));
    }
    let left = if attack.lasts.0 > 0.0 { (1.0 - age / attack.lasts.0).max(0.0) } else { 1.0 };
    canvas.ring(at, radius, 0.06, side);
    canvas.arc(at, [radius - 0.06, radius + 0.14], 0.0..TAU * left, side);
}
