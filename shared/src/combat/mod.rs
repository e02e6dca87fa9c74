//! Combat. A hunter's own attacks and the effects on it are predicted ([`attack`], [`effect`]); who is hit, and
//! what that costs, is the server's alone ([`Shot`], [`Vitals`]).

pub(crate) mod attack;
pub(crate) mod effect;
mod shot;
mod targeting;
mod vitals;

pub use self::attack::{Arms, Slot};
pub use self::effect::{Agenda, Effect};
pub use self::shot::{Shot, sees};
pub use self::targeting::soft_target;
pub use self::vitals::Vitals;
