//! Plays the sound of each event within earshot.

use std::time::Duration;

use bevy::audio::{AddAudioSource, Volume};
use bevy::prelude::*;

use swoop_shared::event::Event;

use crate::feedback;
use crate::frame::FrameSystems;
use crate::scene::{Scene, Side};
use crate::settings::Settings;
use crate::tone::Tone;

/// A sound fades to nothing over this many metres from the hunter in focus.
const EARSHOT: f32 = 30.0;
const MAX_VOICES: usize = 24;

/// When a playing sound is over. Bevy would keep it for ever where there is no sound device.
#[derive(Component)]
struct Ends(Duration);

pub fn plugin(app: &mut App) {
    app.add_audio_source::<Tone>()
        .add_systems(Update, play.in_set(FrameSystems::Draw).run_if(resource_exists::<Scene>));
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
    let received = scene.events.iter().filter_map(|timed| {
        let source = match timed.event {
            Event::Chain(strike) | Event::Spring(strike) => strike.origin,
            _ => scene.pose(timed.player)?.pos,
        };
        let distance = source.distance(scene.focused()?.pos);
        let nearness = if scene.side(timed.player) == Side::Own { 1.0 } else { 0.7 * (1.0 - distance / EARSHOT) };
        let tone = feedback::of(timed.event, Srgba::NONE, &scene.rules.tuning).tone?;
        Some((tone, nearness * settings.volume)).filter(|(_, volume)| *volume > 0.0)
    });
    for (tone, volume) in received.take(MAX_VOICES.saturating_sub(playing.count())) {
        let ends = Ends(time.elapsed() + Duration::from_secs_f32(tone.seconds + 0.2));
        commands.spawn((
            AudioPlayer(tones.add(tone)),
            PlaybackSettings::ONCE.with_volume(Volume::Linear(volume)),
            ends,
        ));
    }
}
