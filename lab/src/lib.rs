//! Runs the real server and the real predicting client, and measures them.
//!
//! ```
//! use std::sync::Arc;
//!
//! use swoop_lab::{driver::Reflex, rig::Rig};
//! use swoop_net::join::Hello;
//! use swoop_server::Config;
//! use swoop_shared::{game::MatchMode, rules::Rules};
//!
//! let mut rig = Rig::new(Config::new(Arc::new(Rules::built_in("playground")?), MatchMode::Practice));
//! let hello = Hello { name: "Runner".to_owned(), ..Hello::default() };
//! rig.join(hello, Reflex::runner(), "cable".parse().unwrap())?;
//! rig.sync()?;
//! rig.run(60);
//! assert_eq!(rig.peers[0].drift.wrong_ticks, 0);
//! # anyhow::Ok(())
//! ```

pub mod bench;
pub mod bot_match;
pub mod by_player;
pub mod check;
pub mod compare;
pub mod driver;
pub mod files;
pub mod invariants;
pub mod lag;
pub mod league;
pub mod map;
pub mod match_stats;
pub mod measure;
pub mod meter;
pub mod metrics;
pub mod overlay;
pub mod page;
pub mod plot;
pub mod probe;
pub mod process;
pub mod reference;
pub mod report;
pub mod review;
pub mod rig;
pub mod scenario;
pub mod soak;
pub mod solve;
pub mod spreadsheet;
pub mod stage;
pub mod stats;
pub mod summary;
pub mod survey;
pub mod swarm;
pub mod sweep;
