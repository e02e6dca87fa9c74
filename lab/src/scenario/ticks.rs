//! The ticks that a scenario may name.

use swoop_shared::file::{Flaw, require};
use swoop_shared::time::{TICK_HZ, Tick};

/// An hour.
pub(super) const MAX_TICKS: Tick = 3600 * TICK_HZ;

pub(super) fn require_tick(tick: f32, key: &str, last: Tick) -> Result<Tick, Flaw> {
    let within = tick.fract() == 0.0 && (0.0..=last as f32).contains(&tick);
    require(
        within,
        key,
        format!("is {tick}; it must be a whole number from 0 to {last}, to lie within the scenario's ticks"),
    )?;
    Ok(tick as Tick)
}
