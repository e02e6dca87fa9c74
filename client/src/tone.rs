//! A sound made from a sliding tone and noise.

use std::f32::consts::TAU;
use std::num::NonZero;
use std::time::Duration;

use bevy::audio::{Decodable, Source};
use bevy::prelude::*;

const SAMPLE_RATE: u32 = 44_100;

#[derive(Asset, TypePath, Debug, Clone, Copy)]
pub struct Tone {
    /// The pitch at the start and at the end, in hertz.
    pub pitch: [f32; 2],
    pub seconds: f32,
    /// The share that is noise.
    pub noise: f32,
    pub loudness: f32,
}

pub struct Voice {
    tone: Tone,
    sample: u32,
    phase: f32,
    hiss: f32,
}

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
