//! Swoop's bots: [`Senses`] in, an input out. One [`Bot`] serves in the server and as a network client. It finds its
//! way by [`Routes`], which a survey makes by trying them in the simulation.
//!
//! ```
//! use std::sync::Arc;
//!
//! use swoop_bots::BotRoster;
//! use swoop_shared::game::{Match, MatchMode};
//! use swoop_shared::rules::Rules;
//!
//! let rules = Arc::new(Rules::built_in("islands")?);
//! let (mut game, mut bots) = (Match::new(Arc::clone(&rules), MatchMode::Brawl, 1), BotRoster::new(1, None));
//! bots.fill(&mut game, 8, 8, rules.tuning.find_skill("hard")?);
//! for _ in 0..3600 {
//!     bots.think(&mut game);
//!     game.tick();
//! }
//! assert!(game.profiles().any(|bot| bot.kills > 0));
//! # Ok::<(), swoop_shared::file::FileError>(())
//! ```

mod access;
mod brain;
mod ferry;
mod fight;
mod haste;
mod losses;
mod navigator;
mod pilot;
mod reach;
mod roster;
mod routes;
mod senses;
mod survey;
mod surveyor;

pub use self::access::{Access, Crossing, hunters_in};
pub use self::brain::{Bot, Role};
pub use self::pilot::Way;
pub use self::roster::BotRoster;
pub use self::routes::Routes;
pub use self::senses::{Seen, SeenArea, Senses, drive};
pub use self::surveyor::Surveyor;
