//! Where the experiments take place.

use std::sync::Arc;

use anyhow::Result;
use swoop_server::Config;
use swoop_shared::arena::Arena;
use swoop_shared::file::Source;
use swoop_shared::game::{Entry, MatchMode};
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::trial::level_ground;
use swoop_shared::tuning::{PartId, Tuning};

use crate::driver::Reflex;
use crate::stage::{Network, Stage};

/// Long enough for a client to have settled its clocks.
pub const WARM_UP_TICKS: u32 = 10 * TICK_HZ;
/// Level ground with a player of each kit at each place, warmed up. Nobody dies, and no slow waits for a cooldown.
pub fn level_stage(tuning: &Tuning, cast: &[(PartId, Vec3)], network: Network, seed: u64) -> Result<Stage<Reflex>> {
    stage_in(level_ground(), tuning, cast, network, seed)
}

pub(super) fn stage_in(
    arena: Arena,
    tuning: &Tuning,
    cast: &[(PartId, Vec3)],
    network: Network,
    seed: u64,
) -> Result<Stage<Reflex>> {
    let sturdy = "combat = { regain_after = 0, regain = 100000 }\nhit_slow = { major_cooldown = 0 }";
    let rules = Rules { tuning: tuning.overlaid(&Source::new("the probe's tuning", sturdy))?, arena };
    let mut stage =
        Stage::new(Config { seed, ..Config::new(Arc::new(rules), MatchMode::Practice) }, cast.len(), Some(network))?;
    for (number, (kit, at)) in cast.iter().enumerate() {
        let id = stage.ids[number];
        stage.authority_mut().game.recast(
            id,
            Entry { kit: *kit, home: Some(*at), ..Entry::default() },
            Vec3::ZERO,
            TICK_HZ as u16,
        );
    }
    stage.run(WARM_UP_TICKS);
    stage.reset_meters();
    Ok(stage)
}
