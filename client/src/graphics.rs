//! The graphics preset, and what a frame costs.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_egui::EguiPostUpdateSet;
use swoop_net::client::SendPackets;

use crate::frame::FrameSystems;
use crate::settings::{Preset, Settings};

/// How often the cost of a frame is averaged.
const WINDOW: Duration = Duration::from_secs(2);

#[derive(Resource, Default)]
pub struct Graphics {
    /// The low preset has no anti-aliasing, and fewer clouds, stars and sparks.
    pub low: bool,
    pub frames_per_second: f32,
    /// The mean time of the game's own systems: input, netcode, drawing and panels, without the renderer.
    pub own_time: Duration,
    /// The frames and their own time so far in this window, and when it and the current frame's work began.
    frames: u32,
    spent: Duration,
    window_began: Option<Instant>,
    work_began: Option<Instant>,
}

pub fn plugin(app: &mut App) {
    let start = |mut graphics: ResMut<Graphics>| graphics.work_began = Some(Instant::now());
    let stop = |mut graphics: ResMut<Graphics>| {
        graphics.spent = graphics.spent + graphics.work_began.map_or(Duration::ZERO, |began| began.elapsed())
    };
    app.init_resource::<Graphics>()
        .add_systems(First, (apply, start).chain())
        .add_systems(Update, stop.after(FrameSystems::Draw))
        .add_systems(PostUpdate, (start.before(SendPackets), stop.after(EguiPostUpdateSet::EndPass)))
        .configure_sets(PostUpdate, SendPackets.before(EguiPostUpdateSet::EndPass))
        .add_systems(Last, average);
}

fn apply(
    settings: Res<Settings>,
    adapter: Option<Res<RenderAdapterInfo>>,
    mut graphics: ResMut<Graphics>,
    mut msaa: Single<&mut Msaa>,
) {
    let software = || adapter.is_some_and(|adapter| adapter.device_type == wgpu_types::DeviceType::Cpu);
    graphics.low = settings.graphics == Preset::Low || (settings.graphics == Preset::Auto && software());
    msaa.set_if_neq(if graphics.low { Msaa::Off } else { Msaa::Sample4 });
}

fn average(mut graphics: ResMut<Graphics>) {
    graphics.frames += 1;
    let elapsed = graphics.window_began.get_or_insert_with(Instant::now).elapsed();
    if elapsed >= WINDOW {
        let (low, frames_per_second, own_time) =
            (graphics.low, graphics.frames as f32 / elapsed.as_secs_f32(), graphics.spent / graphics.frames);
        debug!(low, frames_per_second, ?own_time, "frames");
        *graphics = Graphics { low, frames_per_second, own_time, window_began: Some(Instant::now()), ..default() };
    }
}
