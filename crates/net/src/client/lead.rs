//! How far ahead of the server the client runs, and how often it repeats each input.
//!
//! Repeating an input only helps if the copy still arrives in time, so both are fitted to the longest recent run of
//! lost input packets, as the server reports it. A clean link pays for neither.

use std::time::Duration;

use bevy::prelude::*;
use lightyear::core::time::TickInstant;
use lightyear::prelude::{InputTimelineConfig, LocalTimelineSync, SyncConfig};
use lightyear_sync::ping::plugin::PingSystems;
use lightyear_sync::timeline::remote::RemoteTimeline;
use swoop_shared::time::Tick;

use super::session::Session;
use super::view::View;

/// More lead than this costs more, in rewind and onset, than the corrections that it saves. A short round trip leaves
/// room for the larger.
const MAX_MARGIN_TICKS: [f32; 2] = [9.0, 11.0];
const SHORT_ROUND_TRIP: Duration = Duration::from_millis(100);
/// Covers the lead that jitter and the clock's own error add.
const SPARE_COPIES: usize = 4;

#[derive(Resource, Default)]
pub(super) struct Lead {
    /// How many input packets carry each input.
    pub copies: usize,
    /// The run of lost packets that it has been fitted to.
    gap: Option<u8>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, fit);
    // Lightyear counts its own pings before it will sync. After that they would be bytes for nothing.
    app.configure_sets(PostUpdate, PingSystems::Send.run_if(|sync: Res<LocalTimelineSync>| !sync.is_synced()));
}

/// Lightyear smooths the difference between the server's tick and its own count of it in an `f32`. Counting from
/// zero, that difference is a server's whole age, and after some days its rounding is many ticks.
pub(super) fn start_near(tick: Tick, link: Entity, world: &mut World) {
    let mut estimate = world.get_mut::<RemoteTimeline>(link).expect("a client has a remote timeline");
    estimate.now = TickInstant::from(lightyear::prelude::Tick(tick));
}

fn fit(view: Res<View>, session: Res<Session>, mut lead: ResMut<Lead>, mut commands: Commands) {
    let gap = view.input_gap().unwrap_or(0);
    if lead.gap.replace(gap) == Some(gap) {
        return;
    }
    let most = MAX_MARGIN_TICKS[usize::from(session.round_trip.is_some_and(|trip| trip < SHORT_ROUND_TRIP))];
    // Single losses stay single, but where there are bursts the next may be longer than any so far.
    let margin = f32::from(gap.saturating_add(gap.saturating_sub(1).min(3))).min(most);
    lead.copies = usize::from(gap).max(margin as usize) + SPARE_COPIES;
    commands.insert_resource(InputTimelineConfig::default().with_sync_config(SyncConfig {
        jitter_multiple: 1,
        jitter_margin: margin,
        // By then the round trip has been measured a few times.
        handshake_pings: 5,
        error_margin: 0.5,
        // Wide enough that a change of margin is eased in, never jumped to.
        max_error_margin: 2.0 * most,
        speedup_factor: 1.2,
        ..default()
    }));
}
