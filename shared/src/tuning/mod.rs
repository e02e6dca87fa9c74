//! Every number of the game. The defaults are `assets/tuning.toml`; a user's file overlays them.

mod bots;
mod check;
mod curve;
mod declare;
mod kit;
mod lint;
mod read;
mod retune;
mod tables;

pub use self::bots::{Bots, Skill};
pub use self::curve::{Curve, Joins};
pub use self::declare::{Key, Part, PartId, Parts, Seconds, Whole};
pub use self::kit::*;
pub use self::retune::Retune;
pub use self::tables::*;
