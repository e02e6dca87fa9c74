//! Joining, and admin commands: each is one private exchange over TCP on the server's port. A player gets a connect
//! token and the rules, or the reason why not. The game then runs over UDP, and the server's key never leaves it.

mod address;
mod channel;
mod contact;
mod messages;

pub use self::address::{Address, DEFAULT_PORT};
pub use self::channel::{Channel, MAX_HELLO_BYTES, Role, Watch};
pub use self::contact::{Endpoint, JoinError};
pub use self::messages::{AdminCommand, Answer, Hello, MAX_NAME_CHARS, Refusal, Welcome, check_name};
