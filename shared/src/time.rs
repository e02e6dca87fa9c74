//! The simulation counts time in ticks.

use std::time::Duration;

/// A tick's number since the server started.
pub type Tick = u32;

pub const TICK_HZ: u32 = 60;

/// One tick, in seconds.
pub const DT: f32 = 1.0 / TICK_HZ as f32;

/// One tick, for clocks.
pub const TICK: Duration = Duration::from_nanos(16_666_667);

/// Takes one tick off a timer, and says whether that ended it.
pub fn count_down(timer: &mut u16) -> bool {
    let ends = *timer == 1;
    *timer = timer.saturating_sub(1);
    ends
}
