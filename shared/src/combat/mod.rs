//! Combat. A hunter's own attacks and the effects on it are predicted. Who is hit, and what that costs, is the
//! server's alone ([`Shot`], [`Vitals`]).

pub(crate) mod attack;
pub(crate) mod effect;
mod shot;
mod targeting;
mod vitals;

pub use self::shot::{Shot, sees};
pub use self::targeting::with_soft_target;
pub use self::vitals::Vitals;
