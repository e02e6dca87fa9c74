//! The dedicated server's settings: flags, over the environment, over a config file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, Command, CommandFactory, FromArgMatches, Parser, Subcommand};
use swoop_levels::BUILT_IN_NAMES;
use swoop_net::join::Address;
use swoop_shared::file::{FileError, Flaw, Source, find_name};
use swoop_shared::game::{MAX_PLAYERS, MatchMode};

use crate::{ServeArgs, mode_parser};

/// Swoop's dedicated server.
#[derive(Parser)]
#[command(name = "swoop-server", version)]
pub struct ServerSettings {
    /// Where to listen, for both TCP and UDP. Port 0 picks a free one
    #[arg(long, value_name = "ADDR:PORT", default_value = "127.0.0.1:5888")]
    pub bind: Address,
    /// What players must give to join [default: none on loopback; elsewhere one is generated and printed]
    #[arg(long, value_name = "P", hide_env_values = true, hide_default_value = true, value_parser = NonEmptyStringValueParser::new())]
    pub password: Option<String>,
    /// Let anyone join, at any address, unless a password is given
    #[arg(long)]
    pub no_password: bool,
    /// What an admin must give. Without it, the server takes no admin commands
    #[arg(long, value_name = "S", global = true, hide_env_values = true, hide_default_value = true, value_parser = NonEmptyStringValueParser::new())]
    pub admin_secret: Option<String>,
    /// The most clients and bots together
    #[arg(long, value_name = "N", default_value_t = MAX_PLAYERS, value_parser = ServeArgs::players(1))]
    pub max_players: usize,
    /// The most bots. They give their places up to clients [default: 0; in rounds, enough to fill the teams]
    #[arg(long, value_name = "N", value_parser = ServeArgs::players(0))]
    pub bots: Option<usize>,
    #[command(flatten)]
    pub serve: ServeArgs,
    /// Record each match as a replay in this folder
    #[arg(long, value_name = "DIR")]
    pub record: Option<PathBuf>,
    /// Serve /health and /metrics here, to anyone who can reach it
    #[arg(long, value_name = "ADDR:PORT")]
    pub metrics: Option<Address>,
    /// Report to the Agones sidecar, and end this many seconds after the last player has left
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "30")]
    pub agones: Option<u32>,
    /// A file of these settings, with each flag's name as a key
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(subcommand)]
    pub subcommand: Option<Subcommands>,
}

#[derive(Subcommand)]
pub enum Subcommands {
    /// Give an admin command to a running server
    Admin {
        /// The server [default: --bind]
        #[arg(long, value_name = "HOST[:PORT]")]
        connect: Option<Address>,
        #[command(subcommand)]
        command: AdminArgs,
    },
}

#[derive(Subcommand)]
pub enum AdminArgs {
    /// List the clients
    Players,
    /// Remove the client of this name
    Kick {
        #[arg(allow_hyphen_values = true)]
        name: String,
    },
    /// Start a new match on a built-in arena, or on one from a file here
    Arena { arena: String },
    /// Start a new match in this mode
    Mode {
        #[arg(ignore_case = true, value_parser = mode_parser())]
        mode: MatchMode,
    },
    /// Change the keys that this tuning file has
    Tune { file: PathBuf },
}

impl ServerSettings {
    pub fn load() -> Result<Self, FileError> {
        let from_environment =
            |arg: Arg| arg.clone().env(format!("SWOOP_{}", arg.get_id().as_str().to_ascii_uppercase()));
        let parse = |command: Command| {
            Self::from_arg_matches(&command.mut_args(from_environment).get_matches())
                .unwrap_or_else(|error| error.exit())
        };
        let settings = parse(Self::command());
        let Some(path) = &settings.config else { return Ok(settings) };
        Ok(parse(with_defaults_from(&Source::read(path)?, path.parent().unwrap_or(Path::new("")))?))
    }
}

/// The command line's parser, with the file's values as its defaults. So a key takes what its flag takes.
/// Its paths count from `folder`.
pub fn with_defaults_from(source: &Source, folder: &Path) -> Result<Command, FileError> {
    let (table, mut command) = (source.decode::<toml::Table>(source.table()?)?, ServerSettings::command());
    let ids: Vec<String> =
        command.get_arguments().map(|arg| arg.get_id().to_string()).filter(|id| id != "config").collect();
    let mut spellings: HashMap<&String, String> = HashMap::new();
    for (key, value) in table {
        let wrong = |message: String| source.locate(Flaw::at([&key], message));
        let id = &ids[find_name(&key.replace('-', "_"), ids.iter().map(String::as_str)).map_err(wrong)?];
        if let Some(earlier) = spellings.insert(id, key.clone()) {
            source.warn(Flaw::at([earlier], format!("is ignored: `{key}` is the same setting, and its value counts")));
        }
        let mut text = match value {
            toml::Value::String(text) => text,
            toml::Value::Float(number) => number.to_string(),
            toml::Value::Integer(_) | toml::Value::Boolean(_) => value.to_string(),
            _ => return Err(wrong("must be a string, a number, true or false".to_owned())),
        };
        if id == "tuning" || id == "record" || (id == "arena" && !BUILT_IN_NAMES.contains(&&*text.to_ascii_lowercase()))
        {
            text = folder.join(&text).display().to_string();
        }
        // Checked as a flag first, since a default that does not parse is a panic.
        let probe = ServerSettings::command().mut_arg(id, |arg| arg.action(clap::ArgAction::Set).num_args(1));
        let flag = format!("--{}={text}", id.replace('_', "-"));
        probe.try_get_matches_from(["swoop-server", &flag]).map_err(|error| {
            let reason = error.to_string();
            wrong(format!("has an {}", reason.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default()))
        })?;
        command = command.mut_arg(id, |arg| arg.default_value(text));
    }
    Ok(command)
}
