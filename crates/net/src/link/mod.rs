//! The link model: delay, jitter and loss, from a profile or from a log of `ping`.

mod ping_log;
mod spec;
mod wire;

pub use self::ping_log::PingLog;
pub use self::spec::{LINK_HELP, LinkSpec, PRESETS};
pub use self::wire::Wire;
