//! Every number of the game. The defaults are `assets/tuning.toml`; a user's file overlays them.

mod attack;
mod bots;
mod check;
mod curve;
mod declare;
mod kit;
mod lint;
mod look;
mod moves;
mod overrides;
mod parts;
mod read;
mod retune;
mod tables;

pub use self::attack::{Attack, AttackKind};
pub use self::bots::{Bots, Skill};
pub use self::check::NPCS;
pub use self::curve::{Curve, Joins};
pub use self::declare::{Key, Seconds, Whole};
pub use self::kit::*;
pub use self::look::{Colour, Figure, Look};
pub use self::moves::*;
pub use self::parts::{Part, PartId, Parts};
pub use self::read::EXTRA_HUNTERS;
pub use self::retune::Retune;
pub use self::tables::*;
