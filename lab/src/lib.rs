//! Runs the real server and the real predicting client, and measures them.

pub mod bench;
pub mod bout;
pub mod check;
pub mod compare;
pub mod driver;
pub mod league;
pub mod meter;
pub mod page;
pub mod plot;
pub mod probe;
pub mod process;
pub mod reference;
pub mod report;
pub mod rig;
pub mod scenario;
pub mod soak;
pub mod stage;
pub mod stats;
pub mod summary;
pub mod swarm;
pub mod tally;
pub mod watch;
