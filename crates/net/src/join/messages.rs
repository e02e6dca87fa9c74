//! What is asked and answered over TCP.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use swoop_shared::event::PlayerId;
use swoop_shared::game::MatchMode;
use swoop_shared::math::Vec3;
use swoop_shared::time::Tick;

use crate::packed_rules::PackedRules;
use crate::protocol::VERSION;

pub const MAX_NAME_CHARS: usize = 24;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Hello {
    pub name: String,
    /// Without one, the server picks.
    pub hunter: Option<String>,
    pub spectate: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Welcome {
    pub token: Vec<u8>,
    pub rules: Arc<PackedRules>,
    pub snapshot_hz: u8,
    /// The server's, as it answered.
    pub tick: Tick,
}

/// What only an admin may ask.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum AdminCommand {
    /// List who is playing.
    Players,
    Kick(String),
    /// The text of an arena that names no file. A new match starts on it.
    Arena(String),
    Mode(MatchMode),
    /// The text of an overlay on the match's tuning.
    Tune(String),
    /// Adds one of the hunters that ship beside the defaults.
    AddHunter(String),
    /// Respawn a player at once, as this hunter and at this place, or where it is.
    Place {
        player: PlayerId,
        hunter: String,
        at: Option<Vec3>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Refusal {
    /// It stays first and as it is, so that every version can read it.
    #[error("it speaks protocol {0} and this program speaks {VERSION}; run the same release of Swoop on both")]
    Version(u64),
    #[error("it is full, at {0} players; wait for a place, or raise its --max-players")]
    Full(usize),
    #[error("{0}")]
    Invalid(String),
    #[error("it needs a password; give one with --password")]
    NeedsPassword,
    #[error("wrong password")]
    WrongPassword,
    #[error("wrong admin secret")]
    WrongSecret,
    #[error("too many wrong passwords from this address; wait a minute")]
    TooManyGuesses,
    #[error("it takes no admin commands; start it with --admin-secret")]
    NoAdmin,
    #[error(
        "it has no password, so yours cannot prove that it is the server you mean; \
         to join it anyway, leave out --password and SWOOP_PASSWORD"
    )]
    NoPassword,
}

pub type Answer = Result<Welcome, Refusal>;

/// The name, if it is fit to show to other players.
pub fn check_name(name: &str) -> Result<String, String> {
    let fit = !name.trim().is_empty() && name.chars().count() <= MAX_NAME_CHARS && !name.contains(char::is_control);
    fit.then(|| name.to_owned())
        .ok_or_else(|| format!("a name has 1 to {MAX_NAME_CHARS} characters, and no control characters"))
}
