//! Runs lightyear's channels only in the frames that need them.
//!
//! Snapshots and input packets go past them, so they are idle in most, and visiting every link's would be a tenth of the work.

use bevy::prelude::*;
use lightyear::prelude::{Link, MessageSystems};
use lightyear::transport::plugin::TransportSystems;
use lightyear_sync::ping::plugin::PingSystems;
use swoop_net::filter::FilterSystems;
use swoop_shared::time::Tick;

use crate::authority::{Authority, MAX_WAIT_TICKS};

#[derive(Resource, Default)]
pub struct Channels {
    awake: bool,
    last_awake: Tick,
}

pub fn are_awake(channels: Res<Channels>) -> bool {
    channels.awake
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Channels>()
        .add_systems(PreUpdate, wake.after(FilterSystems).before(TransportSystems::Receive))
        .configure_sets(
            PreUpdate,
            (TransportSystems::Receive, MessageSystems::Receive, PingSystems::Receive).run_if(are_awake),
        )
        .configure_sets(
            PostUpdate,
            (PingSystems::Send, MessageSystems::Send, TransportSystems::Send).run_if(are_awake),
        );
}

fn wake(authority: Res<Authority>, links: Query<&Link>, mut channels: ResMut<Channels>) {
    let now = authority.game.now();
    channels.awake = now - channels.last_awake > MAX_WAIT_TICKS || links.iter().any(|link| link.recv.len() > 0);
    if channels.awake {
        channels.last_awake = now;
    }
}
