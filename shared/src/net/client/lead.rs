//! How far ahead of the server the client runs, and how often it repeats each input.
//!
//! Repeating an input only helps if the copy still arrives in time, so both are fitted to the longest recent run of
//! lost input packets, as the server reports it. A clean link pays for neither.

use bevy::prelude::*;
use lightyear::input::config::InputConfig;
use lightyear::input::input_buffer::INPUT_BUFFER_CAPACITY;
use lightyear::prelude::{InputTimelineConfig, SyncConfig};

use super::View;
use crate::input::Input;

/// More lead than this costs more, in rewind and onset, than the corrections that it saves.
const MAX_MARGIN_TICKS: f32 = 9.0;
/// Covers the lead that jitter and the clock's own error add.
const SPARE_COPIES: u16 = 4;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fit);
}

fn fit(view: Res<View>, mut inputs: ResMut<InputConfig<Input>>, mut fitted: Local<Option<u8>>, mut commands: Commands) {
    let gap = view.input_gap().unwrap_or(0);
    if fitted.replace(gap) == Some(gap) {
        return;
    }
    // Single losses stay single, but where there are bursts the next may be longer than any so far.
    let margin = f32::from(gap.saturating_add(gap.saturating_sub(1).min(3))).min(MAX_MARGIN_TICKS);
    inputs.packet_redundancy = (u16::from(gap).max(margin as u16) + SPARE_COPIES).min(INPUT_BUFFER_CAPACITY as u16);
    commands.insert_resource(InputTimelineConfig::default().with_sync_config(SyncConfig {
        jitter_multiple: 1,
        jitter_margin: margin,
        // By then the round trip has been measured a few times.
        handshake_pings: 5,
        error_margin: 0.5,
        // Wide enough that a change of margin is eased in, never jumped to.
        max_error_margin: 2.0 * MAX_MARGIN_TICKS,
        speedup_factor: 1.2,
        ..default()
    }));
}
