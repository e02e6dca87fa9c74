//! Combat. A hunter's own attacks and the effects on it are predicted. Who is hit, and what that costs, is the
//! server's alone ([`Shot`], [`Vitals`]).

mod area;
pub(crate) mod attack;
pub(crate) mod effect;
mod shot;
mod sight;
mod targeting;
mod vitals;

pub use self::area::Area;
pub use self::shot::{Outcome, Shot};
pub use self::sight::sees;
pub use self::targeting::with_soft_target;
pub use self::vitals::Vitals;
