//! What a hit does to a victim on the move: how soon, and at what correction.

use anyhow::{Context, Result};
use serde::Serialize;
use swoop_net::client::FrameLog;
use swoop_shared::arena::Arena;
use swoop_shared::event::Event;
use swoop_shared::file::Source;
use swoop_shared::game::{Entry, Hit, Player};
use swoop_shared::input::{Buttons, Input};
use swoop_shared::math::{Vec2, Vec3, Vec3Swizzles};
use swoop_shared::time::{TICK_HZ, Tick};
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::Tuning;

use super::stage::stage_in;
use crate::driver::Reflex;
use crate::meter::WRONG;
use crate::rig::Peer;
use crate::stage::{NOTICE, Network, Stage};
use crate::stats::{mean, milliseconds, quantile};

/// Longer than the latest onset plus a slow.
const HIT_TICKS: u32 = 90;
/// A glider is spiked anywhere over the last metres of a gap, this many.
pub const GAP_METRES: f32 = 10.0;
const GAP: &str = "block = [{ min = [0, -1, -20], max = [60, 0, 20] }]\nspawn = [{ at = [5, 0, 10] }]";
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blow {
    MajorSlow,
    Knockback,
    /// Of a hunter who glides toward land.
    Spike,
}

/// What a series of hits did to their victim.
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
    /// The share of spiked gliders that came down on land.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reached_land: Option<f64>,
}

pub fn hit_a_runner(tuning: &Tuning, blow: Blow, network: Network, hits: usize, seed: u64) -> Result<Onsets> {
    let kit = tuning.playable().next().context("no hunter")?;
    let arena = if blow == Blow::Spike { Arena::read(&Source::new("the gap", GAP))? } else { level_ground() };
    let mut stage = stage_in(arena, tuning, &[(kit, Vec3::X); 2], network, seed)?;
    *stage.driver(0) = Reflex::runner();
    stage.run(TICK_HZ);
    let victim = stage.ids[0];
    let (mut errors, mut delays) = (Vec::new(), [const { Vec::new() }; 3]);
    let mut landed = Vec::new();
    for number in 0..hits {
        // Back and forth, so that the victim stays in the watcher's earshot.
        let way = -stage.game().player(victim).context("the victim left")?.hunter.pos.xz().normalize_or(Vec2::X);
        let (hit, effect) = match blow {
            Blow::MajorSlow => (Hit::plain(victim, tuning.hit_slow.major_hit), Event::MajorSlow),
            Blow::Knockback => (Hit { way, knockback: 9.0, ..Hit::plain(victim, 0.0) }, Event::Knockback),
            Blow::Spike => {
                glide_until(&mut stage, -GAP_METRES * (number as f32 + 0.5) / hits as f32);
                (Hit::plain(victim, 1.0), Event::Spike)
            }
        };
        stage.authority_mut().game.deal(hit);
        let (mut error, mut seen) = (0.0_f32, [None; 3]);
        // The spacing varies, so that hits fall at every phase of whatever repeats.
        for tick in 0..HIT_TICKS + number as u32 % 7 {
            stage.tick();
            let [own, other] = [0, 1].map(|number| &stage.peers()[number]);
            error = error.max(own.drift.error);
            let plays = |peer: &Peer| peer.client.get::<FrameLog>().events.iter().any(|timed| timed.event == effect);
            let shows = [stage.game().events().contains(&(victim, effect)), plays(own), plays(other)];
            seen.iter_mut().zip(shows).filter(|(_, shows)| *shows).for_each(|(seen, _)| *seen = seen.or(Some(tick)));
        }
        landed.push(f64::from(stage.game().player(victim).is_some_and(|player| player.published().pos.y > -1.0)));
        errors.push(f64::from(error));
        delays.iter_mut().zip(seen).for_each(|(delays, seen)| delays.extend(seen.map(milliseconds)));
    }
    let [onset_ms, victim_sees_ms, attacker_sees_ms] = delays.map(mean);
    let smooth = mean(errors.iter().map(|error| f64::from(*error < f64::from(WRONG))));
    let reached_land = (blow == Blow::Spike).then(|| mean(landed));
    Ok(Onsets {
        smooth,
        median_error_m: quantile(&mut errors, 0.5),
        onset_ms,
        victim_sees_ms,
        attacker_sees_ms,
        reached_land,
    })
}

/// Launches the first player toward the land, and runs until the server has it gliding at `x`.
fn glide_until(stage: &mut Stage<Reflex>, x: f32) {
    let id = stage.ids[0];
    let (home, start) = (Vec3::new(-GAP_METRES - 2.0, 4.0, 0.0), stage.game().now() + Tick::from(NOTICE) + 1);
    let kit = stage.game().player(id).map_or(0, |player| player.profile.kit);
    let speed = stage.game().rules().tuning.hunter[kit].moves.glider.speed;
    stage.authority_mut().game.recast(id, Entry { kit, home: Some(home), ..Entry::default() }, Vec3::X * speed, NOTICE);
    *stage.driver(0) = Reflex::new(move |senses| {
        let (buttons, way) = if senses.now > start { (Buttons::JUMP, Vec2::X) } else { (Buttons::empty(), Vec2::ZERO) };
        Input::new(buttons, way, Vec2::X)
    });
    stage.run(NOTICE.into());
    let is_short =
        |player: &Player| player.published().pos.x < x && player.is_standing() && player.hunter.next_spawn.is_none();
    let deadline = start + 10 * TICK_HZ;
    while stage.game().now() < deadline && stage.game().player(id).is_some_and(is_short) {
        stage.tick();
    }
}
