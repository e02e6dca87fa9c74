//! Two experiments on the netcode: what a hit does to a running victim, and whether what hits on screen hits.

use std::fmt::{self, Display};
use std::sync::Arc;

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use serde::Serialize;
use swoop_net::client::{FrameLog, Prediction, View};
use swoop_server::Config;
use swoop_shared::combat::Shot;
use swoop_shared::event::Event;
use swoop_shared::file::Source;
use swoop_shared::game::{Entry, Hit, MatchMode};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};
use swoop_shared::rules::Rules;
use swoop_shared::time::{DT, TICK_HZ, Tick};
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::{AttackKind, PartId, Tuning};

use crate::driver::Reflex;
use crate::meter::WRONG;
use crate::stage::{Network, Stage};
use crate::stats::{mean, quantile, ratio};

/// Long enough for a client to have fitted its lead to the link's loss.
pub const WARM_UP_TICKS: u32 = 20 * TICK_HZ;
/// Longer than the latest onset plus a slow.
const HIT_TICKS: u32 = 90;
/// Longer than any attack's flight and cooldown, so that each hit belongs to one attack.
const ATTACK_TICKS: u32 = 75;

/// Level ground with a player of each kit at each place, warmed up. Nobody dies, and no slow waits for a cooldown.
pub fn level_stage(tuning: &Tuning, cast: &[(PartId, Vec3)], network: Network, seed: u64) -> Result<Stage<Reflex>> {
    let sturdy = "combat = { regain_after = 0, regain = 100000 }\nhit_slow = { major_cooldown = 0 }";
    let rules = Rules { tuning: tuning.overlaid(&Source::new("the probe's tuning", sturdy))?, arena: level_ground() };
    let mut stage =
        Stage::new(Config { seed, ..Config::new(Arc::new(rules), MatchMode::Practice) }, cast.len(), Some(network))?;
    for (number, (kit, at)) in cast.iter().enumerate() {
        let id = stage.ids[number];
        stage.authority_mut().game.recast(
            id,
            Entry { kit: *kit, home: Some(*at), ..Entry::default() },
            Vec3::ZERO,
            TICK_HZ as u16,
        );
    }
    stage.run(WARM_UP_TICKS);
    stage.reset_meters();
    Ok(stage)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blow {
    MajorSlow,
    Knockback,
}

/// What a series of hits did to a running victim.
#[derive(Debug, Clone, Serialize)]
pub struct Onsets {
    /// The share of hits after which the victim's prediction stayed within 1 cm of the server.
    pub smooth: f64,
    /// The median over the hits of the largest error.
    pub median_error_m: f64,
    /// From the hit to the start of the effect on the server.
    pub onset_ms: f64,
    /// From the hit until the victim's own screen shows the effect.
    pub victim_sees_ms: f64,
    /// From the hit until another player's screen shows it.
    pub attacker_sees_ms: f64,
}

pub fn hit_a_runner(tuning: &Tuning, blow: Blow, network: Network, hits: usize, seed: u64) -> Result<Onsets> {
    let kit = tuning.playable().next().context("no hunter")?;
    let mut stage = level_stage(tuning, &[(kit, Vec3::ZERO); 2], network, seed)?;
    *stage.driver(0) = Reflex::runner();
    stage.run(TICK_HZ);
    let victim = stage.ids[0];
    let (mut errors, mut delays) = (Vec::new(), [const { Vec::new() }; 3]);
    for number in 0..hits {
        // Back and forth, so that the victim stays in the watcher's earshot.
        let way = -stage.game().player(victim).context("the victim left")?.hunter.pos.xz().normalize_or(Vec2::X);
        let (hit, effect) = match blow {
            Blow::MajorSlow => (Hit::plain(victim, tuning.hit_slow.major_hit), Event::MajorSlow),
            Blow::Knockback => (Hit { way, knockback: 9.0, ..Hit::plain(victim, 0.0) }, Event::Knockback),
        };
        stage.authority_mut().game.deal(hit);
        let (mut error, mut seen) = (0.0_f32, [None; 3]);
        // The spacing varies, so that hits fall at every phase of whatever repeats.
        for tick in 0..HIT_TICKS + number as u32 % 7 {
            stage.tick();
            let [own, other] = [0, 1].map(|number| &stage.peers()[number]);
            error = error.max(own.drift.error);
            let predicted = own.client.get::<Prediction>().hunter();
            let shows = [
                stage.game().events().contains(&(victim, effect)),
                predicted.is_some_and(|hunter| hunter.slows.major > 0 || hunter.pos.y > 0.0 || hunter.vel.y > 0.0),
                other.client.get::<FrameLog>().events.iter().any(|timed| timed.event == effect),
            ];
            seen.iter_mut().zip(shows).filter(|(_, shows)| *shows).for_each(|(seen, _)| *seen = seen.or(Some(tick)));
        }
        errors.push(f64::from(error));
        delays
            .iter_mut()
            .zip(seen)
            .for_each(|(delays, seen)| delays.extend(seen.map(|ticks| f64::from(ticks as f32 * DT) * 1000.0)));
    }
    let [onset_ms, victim_sees_ms, attacker_sees_ms] = delays.map(mean);
    let smooth = mean(errors.iter().map(|error| f64::from(*error < f64::from(WRONG))));
    Ok(Onsets { smooth, median_error_m: quantile(&mut errors, 0.5), onset_ms, victim_sees_ms, attacker_sees_ms })
}

/// How attacks that hit on the attacker's screen fared on the server.
#[derive(Debug, Clone)]
pub struct Landings {
    pub hit_on_screen: u32,
    pub also_on_server: u32,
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
    let (distance, width) = (attack.range * 0.6, attack.radius + tuning.body.radius);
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
    // Each is the number of an attack that landed.
    let (mut on_screen, mut on_server, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..attacks * ATTACK_TICKS {
        stage.tick();
        let hit = stage.game().events().iter().any(|(_, event)| matches!(event, Event::Hit { .. }));
        on_server.extend(hit.then_some(stage.game().now() / ATTACK_TICKS));

        let (client, me) = (&stage.peers()[0].client, stage.ids[0]);
        let log = client.get::<FrameLog>();
        let target = client.get::<View>().poses().first().zip(stage.game().player(stage.ids[1]));
        path.extend(target.map(|(seen, target)| (stage.game().now() / ATTACK_TICKS, [seen.pos, target.hunter.pos])));
        shots.extend(log.events.iter().filter_map(|timed| match timed.event {
            Event::Strike(strike) if timed.player == me => Some((timed.tick, Shot::new(strike, tuning.body.height))),
            _ => None,
        }));
        for (now, _) in &log.path {
            shots.retain_mut(|(fired, shot)| {
                let stretch = shot.fly(f32::from(now >= fired), &rules.tuning);
                let lands = !stretch.is_empty()
                    && client.get::<View>().poses().iter().any(|pose| shot.reaches(pose, &stretch, &rules).is_some());
                on_screen.extend(lands.then_some(*fired / ATTACK_TICKS));
                !lands && !shot.is_spent(&rules.tuning)
            });
        }
    }
    // The server has yet to judge the last.
    on_screen.retain(|attack| *attack < stage.game().now() / ATTACK_TICKS);
    let also_on_server = on_screen.iter().filter(|attack| on_server.contains(attack)).count() as u32;
    let shown = on_screen.iter().find(|attack| !on_server.contains(attack)).or(on_screen.first());
    let path = path.into_iter().filter(|(attack, _)| Some(attack) == shown).map(|(_, ends)| ends).collect();
    Ok(Landings { hit_on_screen: on_screen.len() as u32, also_on_server, path })
}
