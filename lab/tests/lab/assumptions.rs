//! What `swoop_net::workarounds` assumes of lightyear. When one of these fails, that workaround may be able to go.

use std::time::Duration;

use lightyear::prelude::PingManager;
use swoop_lab::driver::Reflex;
use swoop_lab::rig::Rig;
use swoop_shared::time::TICK;
use swoop_shared::tuning::Tuning;

use crate::{hello, level, spec};

fn joining() -> Rig {
    let mut rig = Rig::new(level(&Tuning::default()));
    rig.join(hello("Witness"), Reflex::default(), spec("perfect")).unwrap();
    rig
}

#[test]
fn lightyear_times_its_pings_by_the_wall_clock() {
    let mut rig = joining();
    let mut own_estimate = None;
    while own_estimate.is_none() {
        std::thread::sleep(10 * TICK);
        rig.tick();
        let world = rig.peers[0].client.app_mut().world_mut();
        let pings = world.query::<&mut PingManager>().single_mut(world).ok().filter(|pings| pings.pongs_recv > 0);
        // Ours has replaced its figure. One more sample has it work its own out again.
        own_estimate = pings.map(|mut pings| {
            pings.rtt_estimator_ewma.update_with_new_sample(Duration::ZERO);
            pings.rtt()
        });
    }
    // In virtual time the trip takes one tick.
    assert!(own_estimate.unwrap() > 3 * TICK, "{own_estimate:?}");
}
