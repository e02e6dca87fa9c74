//! Whether what hits on screen hits on the server.

use std::fmt::{self, Display};
use std::sync::Arc;

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swoop_net::client::{FrameLog, View};
use swoop_shared::combat::Shot;
use swoop_shared::event::Event;
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};
use swoop_shared::time::{DT, Tick};
use swoop_shared::tuning::{AttackKind, PartId, Tuning};

use super::stage::level_stage;
use crate::driver::Reflex;
use crate::stage::Network;
use crate::stats::{mean, milliseconds, ratio};

/// Longer than any attack's flight and cooldown, so that each hit belongs to one attack.
const ATTACK_TICKS: u32 = 75;

/// How attacks that hit on the attacker's screen fared on the server.
#[derive(Debug, Clone)]
pub struct Landings {
    pub hit_on_screen: u32,
    pub also_on_server: u32,
    /// From the hit on screen until the hit on the server.
    pub delay_ms: f64,
    /// Around the first miss, or else the first attack: where the target was on screen and on the server, tick by tick.
    pub path: Vec<[Vec3; 2]>,
}

impl Display for Landings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} of {}", self.also_on_server, self.hit_on_screen)
    }
}

impl Landings {
    pub fn share(&self) -> f64 {
        ratio(self.also_on_server.into(), self.hit_on_screen.into())
    }
}

/// `kit` uses its primary on a target that strafes. Its aim is spread over the whole target, edges included.
pub fn attack_a_strafer(tuning: &Tuning, kit: PartId, network: Network, attacks: u32, seed: u64) -> Result<Landings> {
    let attack = tuning.attack[tuning.hunter[kit].primary.id().context("the hunter has no primary attack")?].clone();
    let (distance, width) = (attack.range * 0.6, attack.radius + tuning.hunter[kit].moves.body.radius);
    let mut stage = level_stage(tuning, &[(kit, Vec3::ZERO), (kit, Vec3::X * distance)], network, seed)?;

    let mut side = 1.0;
    *stage.driver(1) = Reflex::new(move |senses| {
        side = if senses.hunter.pos.z.abs() > 3.5 { -senses.hunter.pos.z.signum() } else { side };
        Input::new(Buttons::empty(), Vec2::new(distance - senses.hunter.pos.x, side), Vec2::ZERO)
    });
    let (mut rng, mut last) = (Pcg32::seed_from_u64(seed), Vec2::ZERO);
    *stage.driver(0) = Reflex::new(move |senses| {
        let target = senses.enemies().next().map_or(Vec2::X, |enemy| enemy.pos.xz());
        let flight = if attack.kind == AttackKind::Projectile { target.length() / attack.speed / DT } else { 0.0 };
        let expected = target + (target - std::mem::replace(&mut last, target)) * flight;
        let aim = expected + expected.perp().normalize_or_zero() * width * rng.random_range(-1.0..1.0);
        Input::new(
            if senses.now.is_multiple_of(ATTACK_TICKS) { Buttons::PRIMARY } else { Buttons::empty() },
            Vec2::ZERO,
            aim,
        )
    });

    let (rules, mut shots) = (Arc::clone(stage.game().rules()), Vec::<(Tick, Shot)>::new());
    // Each is the number of an attack that landed, and the server's tick at that moment.
    let (mut on_screen, mut on_server, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..attacks * ATTACK_TICKS {
        stage.tick();
        let hit = stage.game().events().iter().any(|(_, event)| matches!(event, Event::Hit { .. }));
        on_server.extend(hit.then_some((stage.game().now() / ATTACK_TICKS, stage.game().now())));

        let (client, me) = (&stage.peers()[0].client, stage.ids[0]);
        let log = client.get::<FrameLog>();
        let target = client.get::<View>().poses().first().zip(stage.game().player(stage.ids[1]));
        path.extend(target.map(|(seen, target)| (stage.game().now() / ATTACK_TICKS, [seen.pos, target.hunter.pos])));
        for timed in log.events.iter().filter(|timed| timed.player == me) {
            if let Event::Strike(strike) = timed.event {
                let fan = Shot::fan(strike, tuning.hunter[kit].moves.body.height, None, tuning);
                shots.extend(fan.map(|shot| (timed.tick, shot)));
            }
        }
        for (now, _) in &log.path {
            shots.retain_mut(|(fired, shot)| {
                if now < fired {
                    return true;
                }
                let outcome = shot.advance(
                    1.0,
                    client.get::<View>().poses_at((*now).into(), &rules.arena).into_iter(),
                    rules.at(*now),
                );
                on_screen.extend(outcome.reached.first().map(|_| (*fired / ATTACK_TICKS, stage.game().now())));
                !outcome.is_over
            });
        }
    }
    on_screen.dedup_by_key(|(attack, _)| *attack);
    // The server has yet to judge the last.
    on_screen.retain(|(attack, _)| *attack < stage.game().now() / ATTACK_TICKS);
    let delay = |&(attack, seen): &(u32, Tick)| {
        on_server.iter().find(|(same, _)| *same == attack).map(|(_, judged)| milliseconds(judged.saturating_sub(seen)))
    };
    let delays: Vec<f64> = on_screen.iter().filter_map(delay).collect();
    let also_on_server = delays.len() as u32;
    let shown = on_screen.iter().find(|hit| delay(hit).is_none()).or(on_screen.first()).map(|(attack, _)| attack);
    let path = path.into_iter().filter(|(attack, _)| Some(attack) == shown).map(|(_, ends)| ends).collect();
    Ok(Landings { hit_on_screen: on_screen.len() as u32, also_on_server, delay_ms: mean(delays), path })
}
