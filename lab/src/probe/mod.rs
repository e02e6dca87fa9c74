//! Two experiments on the netcode: what a hit does to its victim, and whether what hits on screen hits.

mod landings;
mod onsets;
mod stage;

pub use self::landings::{Landings, attack_a_strafer};
pub use self::onsets::{Blow, GAP_METRES, Onsets, hit_a_runner};
pub use self::stage::{WARM_UP_TICKS, level_stage};
