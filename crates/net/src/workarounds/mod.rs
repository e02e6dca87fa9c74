//! What lightyear has no setting for. Each part relies on how the pinned release behaves, and the tests named here
//! fail when that changes.
//!
//! | Part | What lightyear does | Test in `lab/tests/lab` |
//! |---|---|---|
//! | [`filter`] | Trusts any packet from a peer with a session | `hostile` |
//! | [`round_trip`] | Times its pings by the wall clock | `assumptions` |
//! | `start_clock_near` | Keeps the offset between two clocks in an `f32` | `unattended` |
//! | `survive_protocol_check` | Panics when the server claims another protocol | `hostile` |

pub mod filter;
pub mod round_trip;

use bevy::ecs::error::{ErrorContext, match_severity};
use bevy::prelude::*;
use lightyear::core::time::TickInstant;
use lightyear_sync::timeline::remote::RemoteTimeline;
use swoop_shared::time::Tick;

/// Lightyear smooths the difference between the server's tick and its own count of it in an `f32`. Counting from
/// zero, that difference is a server's whole age, and after some days its rounding is many ticks.
pub(crate) fn start_clock_near(tick: Tick, link: Entity, world: &mut World) {
    let mut estimate = world.get_mut::<RemoteTimeline>(link).expect("a client has a remote timeline");
    estimate.now = TickInstant::from(lightyear::prelude::Tick(tick));
}

/// Handles systems' errors. Joining has compared the versions already, so a failed protocol check is a damaged packet.
pub(crate) fn survive_protocol_check(error: BevyError, context: ErrorContext) {
    if !error.to_string().contains("protocol doesn't match") {
        match_severity(error, context);
    }
}
