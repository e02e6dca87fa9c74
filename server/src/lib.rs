//! Swoop's authority. [`Server`] is the whole of it with no socket and no clock; [`Host`] gives it both.

mod admission;
mod bulletins;
mod channels;
mod client;
mod config;
pub mod console;
pub mod exit;
mod frames;
mod host;
mod inputs;
mod names;
mod orders;
mod play;
mod recording;
mod server;
pub mod settings;

pub use self::config::{Config, MatchArgs, ServeArgs, mode_parser};
pub use self::host::{Agones, BindError, Host, Monitor, Secrets, generate_secret};
pub use self::play::Game;
pub use self::recording::{RecordError, Recording};
pub use self::server::{Route, Server};
