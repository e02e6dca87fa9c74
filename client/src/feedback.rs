//! What each event looks and sounds like.

use bevy::prelude::*;
use swoop_shared::event::Event;
use swoop_shared::tuning::{Attack, AttackKind, PartId, Tuning};

use crate::palette;
use crate::tone::Tone;

const NOTHING: (f32, usize, Srgba) = (0.0, 0, Srgba::NONE);

pub struct Feedback {
    /// The radius of a ring at the feet, the number of sparks, and their colour.
    pub burst: (f32, usize, Srgba),
    pub tone: Option<Tone>,
}

/// `side` is the colour of the hunter's side.
pub fn of(event: Event, side: Srgba, tuning: &Tuning) -> Feedback {
    let dust = palette::WHITE.with_alpha(0.5);
    let (burst, tone) = match event {
        Event::Attack(id) if tuning.attack.get(id).is_some_and(Attack::is_swing) => {
            (NOTHING, tone([900.0, 1400.0], 0.07, 0.5, 0.2))
        }
        Event::Attack(_) => (NOTHING, None),
        Event::Strike(strike) | Event::Chain(strike) => {
            (NOTHING, tuning.attack.get(strike.attack).map(|attack| strike_tone(strike.attack, attack)))
        }
        Event::Hit { amount, .. } => {
            let weight = amount.clamp(0.0, 250.0);
            let sparks = 3 + (weight / 20.0) as usize;
            ((0.0, sparks, palette::WHITE), tone([420.0 - weight, 70.0], 0.09 + weight / 1500.0, 0.5, 1.0))
        }
        Event::Jump => ((1.0, 0, dust), tone([240.0, 480.0], 0.13, 0.15, 0.5)),
        Event::Land => ((1.0, 0, dust), tone([130.0, 60.0], 0.1, 0.55, 0.6)),
        Event::GlideOpen => (NOTHING, tone([160.0, 420.0], 0.25, 0.9, 0.7)),
        Event::Dash => ((1.7, 0, side), tone([900.0, 220.0], 0.28, 0.85, 0.8)),
        Event::DashGlide => ((1.7, 0, side), tone([440.0, 990.0], 0.35, 0.4, 0.5)),
        Event::Swoop => ((1.7, 0, side), tone([200.0, 1100.0], 0.7, 0.85, 0.8)),
        Event::RailAttach => ((1.3, 8, palette::RAIL), tone([1500.0, 1250.0], 0.18, 0.3, 0.45)),
        Event::RailBoost => ((1.3, 8, palette::RAIL), tone([500.0, 1600.0], 0.4, 0.5, 0.5)),
        Event::RailJump => ((1.3, 8, palette::RAIL), tone([600.0, 1200.0], 0.2, 0.2, 0.5)),
        Event::RailExit => (NOTHING, tone([1100.0, 700.0], 0.1, 0.4, 0.3)),
        Event::Switchback => ((1.3, 8, palette::RAIL), tone([1400.0, 600.0], 0.16, 0.3, 0.5)),
        Event::Mantle => ((0.9, 6, dust), tone([150.0, 260.0], 0.22, 0.7, 0.6)),
        Event::MiniMantle => ((0.9, 6, dust), tone([220.0, 380.0], 0.08, 0.6, 0.5)),
        Event::Slide => ((1.0, 0, dust), tone([500.0, 180.0], 0.4, 1.0, 0.6)),
        Event::Teledash => ((2.0, 14, palette::KAI), tone([1800.0, 300.0], 0.18, 0.1, 0.5)),
        Event::Telepod => ((2.0, 14, palette::KAI), tone([300.0, 2000.0], 0.25, 0.1, 0.5)),
        Event::Empower => ((1.2, 8, palette::GOLD), tone([880.0, 1760.0], 0.2, 0.0, 0.4)),
        Event::Fumble => ((0.0, 6, palette::INK), tone([140.0, 110.0], 0.15, 0.1, 0.7)),
        Event::Block => ((1.2, 8, palette::GOLD), tone([2200.0, 1900.0], 0.16, 0.2, 0.5)),
        Event::Heal { .. } => ((1.4, 10, palette::HEAL), tone([660.0, 990.0], 0.35, 0.0, 0.35)),
        Event::MinorSlow => ((1.8, 0, palette::MINOR_SLOW), tone([520.0, 330.0], 0.25, 0.1, 0.45)),
        Event::MajorSlow => ((2.6, 0, palette::MAJOR_SLOW), tone([330.0, 110.0], 0.45, 0.1, 0.7)),
        Event::Slow => ((1.6, 3, palette::MIRE), tone([180.0, 90.0], 0.2, 0.35, 0.45)),
        Event::Stun => ((2.0, 10, palette::GOLD), tone([1900.0, 1750.0], 0.45, 0.05, 0.6)),
        Event::Spring(_) => (NOTHING, tone([2400.0, 150.0], 0.12, 0.6, 0.9)),
        Event::Pad => ((2.2, 12, palette::PAD), tone([140.0, 900.0], 0.35, 0.25, 0.8)),
        Event::Portal => ((2.2, 14, palette::PORTAL), tone([1400.0, 350.0], 0.35, 0.05, 0.6)),
        Event::Hazard => ((1.4, 12, palette::LAVA), tone([700.0, 500.0], 0.5, 1.0, 0.8)),
        Event::Knockback => ((1.4, 4, dust), tone([200.0, 80.0], 0.2, 0.8, 0.7)),
        Event::Spike => ((2.6, 16, palette::DANGER), tone([1600.0, 90.0], 0.5, 0.3, 0.9)),
        Event::Downed => ((2.6, 16, palette::DANGER), tone([300.0, 150.0], 0.6, 0.1, 0.7)),
        Event::Carry => ((1.4, 10, palette::HEAL), tone([390.0, 520.0], 0.15, 0.1, 0.4)),
        Event::Revive => ((1.4, 10, palette::HEAL), tone([390.0, 1170.0], 0.55, 0.0, 0.5)),
        Event::Death { .. } => ((3.0, 30, side), tone([260.0, 45.0], 0.8, 0.45, 1.0)),
        Event::Respawn => ((2.4, 12, side), tone([260.0, 780.0], 0.4, 0.1, 0.4)),
    };
    Feedback { burst, tone }
}

fn tone(pitch: [f32; 2], seconds: f32, noise: f32, loudness: f32) -> Option<Tone> {
    Some(Tone { pitch, seconds, noise, loudness })
}

/// Each attack sounds like its data: deeper and longer the harder it hits, and detuned by its place among them.
fn strike_tone(id: PartId, attack: &Attack) -> Tone {
    let (weight, detune) = ((attack.amount * attack.pellets.0 / 250.0).min(1.0), 1.0 + f32::from(id % 7) * 0.05);
    let ([from, to], noise) = match attack.kind {
        AttackKind::Projectile => ([1200.0, 500.0], 0.2),
        AttackKind::Hitscan => ([2000.0, 200.0], 0.65),
        AttackKind::Melee => ([800.0, 200.0], 0.95),
        AttackKind::Area => ([320.0, 70.0], 0.75),
        AttackKind::Heal => ([900.0, 1800.0], 0.0),
        AttackKind::Telepod => ([400.0, 800.0], 0.3),
    };
    Tone {
        pitch: [from, to].map(|pitch| pitch * detune * (1.0 - 0.6 * weight)),
        seconds: 0.08 + 0.25 * weight,
        noise,
        loudness: 0.4 + 0.5 * weight,
    }
}
