//! Swoop's authority. [`Server`] is the whole of it with no socket and no clock; [`Host`] gives it both.
//!
//! ```
//! use std::sync::Arc;
//!
//! use swoop_server::{Config, Server};
//! use swoop_shared::game::MatchMode;
//! use swoop_shared::rules::Rules;
//!
//! let config = Config::new(Arc::new(Rules::built_in("playground")?), MatchMode::Brawl);
//! let mut server = Server::new(Config { bots: Some(2), ..config });
//! server.advance(60);
//! assert_eq!((server.game().now(), server.game().players().count()), (60, 2));
//! # Ok::<(), swoop_shared::file::FileError>(())
//! ```

mod admin;
mod admission;
mod authority;
mod changes;
mod client;
mod config;
pub mod console;
pub mod exit;
mod host;
mod inputs;
mod names;
mod recording;
mod server;
pub mod settings;
mod snapshots;
mod stamps;
mod updates;

pub use self::authority::Authority;
pub use self::config::{Config, MatchArgs, ServeArgs, mode_parser};
pub use self::host::{Agones, BindError, Host, Monitor, Secrets, generate_secret};
pub use self::recording::{RecordError, Recording};
pub use self::server::{Route, Server};
