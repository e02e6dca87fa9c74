//! Swoop's replays. One track holds frames, which any later release can show. The other holds the applied inputs and
//! checksums, from which [`Rerun`] simulates the match again.
//!
//! ```
//! use std::sync::Arc;
//!
//! use swoop_replay::{Recorder, Replay, Rerun};
//! use swoop_shared::game::{Entry, Match, MatchMode};
//! use swoop_shared::rules::Rules;
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("match.swoop");
//! let mut game = Match::new(Arc::new(Rules::built_in("islands")?), MatchMode::Brawl, 1);
//! let out = swoop_replay::create(&path)?;
//! let mut recorder = Recorder::new(|| Ok(out), &game);
//! game.join(Entry::default());
//! for _ in 0..60 {
//!     game.tick();
//!     recorder.record(&game, []);
//! }
//! recorder.0.finish()?;
//!
//! let replay = Replay::open(&path)?;
//! assert_eq!(replay.ticks(), 60);
//! assert_eq!(Rerun::new(&replay, Arc::clone(&replay.rules))?.verify(drop)?, None);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod columns;
mod format;
mod pose;
mod reader;
mod rerun;
mod tracks;
mod writer;

pub use self::format::{EXTENSION, FORMAT, Header};
pub use self::reader::{Replay, Stretch};
pub use self::rerun::{Difference, Rerun};
pub use self::tracks::{Applied, Frame, LinkSample};
pub use self::writer::{Recorder, Writer, create};
