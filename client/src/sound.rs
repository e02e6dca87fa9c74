//! A sound for each action, made from a sliding tone and noise.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::time::Duration;

use bevy::audio::{AddAudioSource, Decodable, Source, Volume};
use bevy::prelude::*;
use swoop_shared::event::Event;
use swoop_shared::tuning::{Attack, AttackKind, PartId};

use crate::Stage;
use crate::scene::{Scene, Side};
use crate::settings::Settings;

const SAMPLE_RATE: u32 = 44_100;
/// A sound fades to nothing over this many metres from the hunter in focus.
const EARSHOT: f32 = 30.0;
const MAX_VOICES: usize = 24;

#[derive(Asset, TypePath, Debug, Clone, Copy)]
struct Tone {
    /// The pitch at the start and at the end, in hertz.
    pitch: [f32; 2],
    seconds: f32,
    /// The share that is noise.
    noise: f32,
    loudness: f32,
}

struct Voice {
    tone: Tone,
    sample: u32,
    phase: f32,
    hiss: f32,
}

/// When a playing sound is over. Bevy would keep it for ever where there is no sound device.
#[derive(Component)]
struct Ends(Duration);

impl Iterator for Voice {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let Tone { pitch: [from, to], seconds, noise, loudness } = self.tone;
        let time = self.sample as f32 / SAMPLE_RATE as f32;
        let (done, turn) = (time / seconds, from * (to / from).powf(time / seconds) / SAMPLE_RATE as f32);
        self.sample += 1;
        self.phase = (self.phase + turn).fract();
        // The noise is filtered at a few times the pitch, so that it slides with the tone.
        self.hiss += (rand::random_range(-2.5..2.5) - self.hiss) * (12.0 * turn).min(0.5);
        let wave = (self.phase * TAU).sin() + 0.25 * (self.phase * 2.0 * TAU).sin();
        let envelope = (time / 0.006).min(1.0) * (1.0 - done).powi(2);
        (done < 1.0).then(|| wave.lerp(self.hiss, noise) * envelope * loudness * 0.3)
    }
}

impl Source for Voice {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> NonZero<u16> {
        NonZero::<u16>::MIN
    }

    fn sample_rate(&self) -> NonZero<u32> {
        NonZero::new(SAMPLE_RATE).unwrap_or(NonZero::<u32>::MIN)
    }

    fn total_duration(&self) -> Option<Duration> {
        Some(Duration::from_secs_f32(self.tone.seconds))
    }
}

impl Decodable for Tone {
    type Decoder = Voice;

    fn decoder(&self) -> Voice {
        Voice { tone: *self, sample: 0, phase: 0.0, hiss: 0.0 }
    }
}

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Tone>().add_systems(Update, play.in_set(Stage::Draw).run_if(resource_exists::<Scene>));
}

fn play(
    time: Res<Time<Real>>,
    scene: Res<Scene>,
    settings: Res<Settings>,
    playing: Query<(Entity, &Ends)>,
    mut tones: ResMut<Assets<Tone>>,
    mut commands: Commands,
) {
    playing
        .iter()
        .filter(|(_, ends)| ends.0 < time.elapsed())
        .for_each(|(entity, _)| commands.entity(entity).despawn());
    let heard = scene.happenings.iter().filter_map(|happening| {
        let distance = scene.pose(happening.player)?.pos.distance(scene.focused()?.pos);
        let nearness = if scene.side(happening.player) == Side::Own { 1.0 } else { 0.7 * (1.0 - distance / EARSHOT) };
        Some((tone(happening.event, &scene)?, nearness * settings.volume)).filter(|(_, volume)| *volume > 0.0)
    });
    for (tone, volume) in heard.take(MAX_VOICES.saturating_sub(playing.count())) {
        let ends = Ends(time.elapsed() + Duration::from_secs_f32(tone.seconds + 0.2));
        commands.spawn((
            AudioPlayer(tones.add(tone)),
            PlaybackSettings::ONCE.with_volume(Volume::Linear(volume)),
            ends,
        ));
    }
}

fn tone(event: Event, scene: &Scene) -> Option<Tone> {
    let (pitch, seconds, noise, loudness) = match event {
        Event::Strike(strike) => {
            return Some(strike_tone(strike.attack, scene.rules.tuning.attack.get(strike.attack)?));
        }
        Event::Attack(id) => scene
            .rules
            .tuning
            .attack
            .get(id)
            .filter(|attack| attack.is_swing())
            .map(|_| ([900.0, 1400.0], 0.07, 0.5, 0.2))?,
        Event::Jump => ([240.0, 480.0], 0.13, 0.15, 0.5),
        Event::Land => ([130.0, 60.0], 0.1, 0.55, 0.6),
        Event::GlideOpen => ([160.0, 420.0], 0.25, 0.9, 0.7),
        Event::Dash => ([900.0, 220.0], 0.28, 0.85, 0.8),
        Event::DashGlide => ([440.0, 990.0], 0.35, 0.4, 0.5),
        Event::Swoop => ([200.0, 1100.0], 0.7, 0.85, 0.8),
        Event::RailAttach => ([1500.0, 1250.0], 0.18, 0.3, 0.45),
        Event::RailBoost => ([500.0, 1600.0], 0.4, 0.5, 0.5),
        Event::RailJump => ([600.0, 1200.0], 0.2, 0.2, 0.5),
        Event::RailExit => ([1100.0, 700.0], 0.1, 0.4, 0.3),
        Event::Switchback => ([1400.0, 600.0], 0.16, 0.3, 0.5),
        Event::Mantle => ([150.0, 260.0], 0.22, 0.7, 0.6),
        Event::MiniMantle => ([220.0, 380.0], 0.08, 0.6, 0.5),
        Event::Slide => ([500.0, 180.0], 0.4, 1.0, 0.6),
        Event::Teledash => ([1800.0, 300.0], 0.18, 0.1, 0.5),
        Event::Telepod => ([300.0, 2000.0], 0.25, 0.1, 0.5),
        Event::Empower => ([880.0, 1760.0], 0.2, 0.0, 0.4),
        Event::Fumble => ([140.0, 110.0], 0.15, 0.1, 0.7),
        Event::Hit { amount, .. } => {
            ([420.0 - amount.clamp(0.0, 250.0), 70.0], 0.09 + amount.clamp(0.0, 250.0) / 1500.0, 0.5, 1.0)
        }
        Event::Block => ([2200.0, 1900.0], 0.16, 0.2, 0.5),
        Event::Heal { .. } => ([660.0, 990.0], 0.35, 0.0, 0.35),
        Event::MinorSlow => ([520.0, 330.0], 0.25, 0.1, 0.45),
        Event::MajorSlow => ([330.0, 110.0], 0.45, 0.1, 0.7),
        Event::Knockback => ([200.0, 80.0], 0.2, 0.8, 0.7),
        Event::Spike => ([1600.0, 90.0], 0.5, 0.3, 0.9),
        Event::Downed => ([300.0, 150.0], 0.6, 0.1, 0.7),
        Event::Carry => ([390.0, 520.0], 0.15, 0.1, 0.4),
        Event::Revive => ([390.0, 1170.0], 0.55, 0.0, 0.5),
        Event::Death { .. } => ([260.0, 45.0], 0.8, 0.45, 1.0),
        Event::Respawn => ([260.0, 780.0], 0.4, 0.1, 0.4),
    };
    Some(Tone { pitch, seconds, noise, loudness })
}

/// Each attack sounds like its data: deeper and longer the harder it hits, and detuned by its place among them.
fn strike_tone(id: PartId, attack: &Attack) -> Tone {
    let (weight, detune) = ((attack.amount / 250.0).min(1.0), 1.0 + f32::from(id % 7) * 0.05);
    let ([from, to], noise) = match attack.kind {
        AttackKind::Projectile => ([1200.0, 500.0], 0.2),
        AttackKind::Hitscan => ([2000.0, 200.0], 0.65),
        AttackKind::Melee => ([800.0, 200.0], 0.95),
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
