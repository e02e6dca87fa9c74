//! How far ahead of the server the client runs: the least that keeps waiting rare. The server waits for an input that
//! was lost, so the lead has only jitter and the frame rate to cover, until the server's store of waiting time runs low.

use bevy::prelude::*;
use lightyear::prelude::{InputTimelineConfig, LocalTimelineSync, SyncConfig};
use lightyear_sync::ping::plugin::PingSystems;
use lightyear_sync::timeline::input::InputDelayConfig;
use swoop_shared::time::TICK;

use super::view::View;

/// In ticks, on top of the jitter.
const MARGIN: f32 = 0.4;
/// A burst of loss or a hitch draws less than this many ticks from the store. Each tick beyond adds to the margin.
const USUAL_DEBT: u8 = 15;
const MARGIN_FOR_DEBT: f32 = 0.15;
/// A frame's inputs leave together, so at a low frame rate the first is some ticks old. One long frame counts for little.
const MAX_FRAME_TICKS: f32 = 5.0;
const FRAME_GAIN: f32 = 0.05;

#[derive(Default)]
struct Lead {
    /// By how many ticks a usual frame is longer than one.
    frame: f32,
    /// The margin that lightyear has.
    margin: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fit);
    // Lightyear counts its own pings before it will sync. After that they would be bytes for nothing.
    app.configure_sets(PostUpdate, PingSystems::Send.run_if(|sync: Res<LocalTimelineSync>| !sync.is_synced()));
}

fn fit(time: Res<Time<Real>>, view: Res<View>, mut lead: Local<Lead>, mut commands: Commands) {
    let spare = (time.delta().div_duration_f32(TICK) - 1.0).clamp(0.0, MAX_FRAME_TICKS);
    lead.frame += (spare - lead.frame) * FRAME_GAIN;
    let debt = f32::from(view.waiting_debt().saturating_sub(USUAL_DEBT));
    let margin = ((MARGIN + lead.frame + MARGIN_FOR_DEBT * debt) * 10.0).round() / 10.0;
    if std::mem::replace(&mut lead.margin, margin) == margin {
        return;
    }
    let sync = SyncConfig {
        jitter_multiple: 1,
        jitter_margin: margin,
        // By then the round trip has been measured a few times.
        handshake_pings: 5,
        error_margin: 0.5,
        // Wide enough that a spike of delay is eased over, never jumped to.
        max_error_margin: 20.0,
        speedup_factor: 1.2,
        ..default()
    };
    // Lightyear adds a tick so that no input is ever late, and takes its input delay off the lead. Our inputs do not
    // pass through its buffer, so this delays none of them: it only gives that tick back.
    let spare_tick = InputDelayConfig::fixed_input_delay(1);
    commands.insert_resource(InputTimelineConfig::default().with_sync_config(sync).with_input_delay(spare_tick));
}
