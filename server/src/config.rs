//! What a server plays, and the flags that say so. `swoop-server`, `swoop` and `swoop-lab` share the flags.

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use strum::VariantNames;
use swoop_bots::Routes;
use swoop_shared::file::FileError;
use swoop_shared::game::{MAX_PLAYERS, MatchMode};
use swoop_shared::rules::Rules;
use swoop_shared::time::TICK_HZ;
use swoop_shared::tuning::{Skill, Tuning};

use crate::stamps::Stamps;

#[derive(Clone)]
pub struct Config {
    pub rules: Arc<Rules>,
    pub mode: MatchMode,
    /// The most clients and bots together. A client takes a bot's place.
    pub max_players: usize,
    /// The most bots. `None` is none, except in `rounds`, where it is enough to fill the teams.
    pub bots: Option<usize>,
    /// The name of the bots' `[skill]`.
    pub skill: String,
    pub snapshot_hz: u8,
    /// Seeds spawns and bots.
    pub seed: u64,
    /// The folder that a hosted server records its matches in.
    pub record: Option<PathBuf>,
    /// The files that a hosted server reloads when they are saved.
    pub watched: Watched,
    /// The extra hunters that have been asked for, which stay when the tuning file is saved.
    pub extra_hunters: Vec<String>,
    /// The arena's routes. Without them, the first bot has the arena surveyed.
    pub routes: Option<Arc<Routes>>,
    /// Whether bots play on while a survey runs. Otherwise the tick waits for it, and a match can be repeated.
    pub surveys_in_background: bool,
}

/// Each as it was when the rules were read from it.
#[derive(Clone, Default)]
pub struct Watched {
    pub tuning: Option<Stamps>,
    pub arena: Option<Stamps>,
}

impl Config {
    /// A server without bots, with room for as many clients as any can hold.
    pub fn new(rules: Arc<Rules>, mode: MatchMode) -> Self {
        let snapshot_hz = TICK_HZ as u8;
        Self {
            rules,
            mode,
            max_players: MAX_PLAYERS,
            bots: Some(0),
            skill: DEFAULT_SKILL.to_owned(),
            snapshot_hz,
            seed: 0,
            record: None,
            watched: Watched::default(),
            extra_hunters: Vec::new(),
            routes: None,
            surveys_in_background: false,
        }
    }

    /// The rules with this hunter too, if it is [an extra one](Tuning::with_extra_hunter) that they lack.
    pub fn rules_with_hunter(&mut self, name: &str) -> Result<Rules, FileError> {
        let tuning = self.rules.tuning.with_extra_hunter(name)?;
        if tuning != self.rules.tuning {
            self.extra_hunters.push(name.to_owned());
        }
        Rules { tuning, arena: self.rules.arena.clone() }.checked()
    }

    pub fn skill(&self) -> Result<&Skill, FileError> {
        self.rules.tuning.find_skill(&self.skill)
    }
}

const DEFAULT_SKILL: &str = "normal";

pub fn mode_parser() -> impl TypedValueParser<Value = MatchMode> {
    PossibleValuesParser::new(MatchMode::VARIANTS).try_map(|name| name.parse::<MatchMode>())
}

#[derive(Debug, Clone, clap::Args)]
pub struct MatchArgs {
    /// The rules of the match
    #[arg(long, value_name = "M", default_value_t, ignore_case = true, value_parser = mode_parser())]
    pub mode: MatchMode,
    /// islands, playground, expanse, bastion, or an arena, .map or glTF file [default: islands; playground in practice]
    #[arg(long, value_name = "A")]
    pub arena: Option<String>,
    /// A file with the tuning keys to change
    #[arg(long, value_name = "FILE")]
    pub tuning: Option<PathBuf>,
    /// The bots' skill: easy, normal, hard, or another [skill] of the tuning
    #[arg(long, value_name = "NAME", default_value = DEFAULT_SKILL)]
    pub skill: String,
}

impl MatchArgs {
    pub fn config(&self) -> Result<Config, FileError> {
        let default_arena = if self.mode == MatchMode::Practice { "playground" } else { "islands" };
        let name = self.arena.as_deref().unwrap_or(default_arena);
        // Before they are read, so that a save in between is seen as one.
        let (tuning_file, mut arena_files) =
            (self.tuning.as_ref().map(|path| Stamps::of([path.clone()])), Stamps::of([name.into()]));
        let (tuning, opened) = (Tuning::load(self.tuning.as_ref())?, swoop_levels::open_for_match(name)?);
        let rules = Rules { tuning, arena: opened.arena }.checked()?;
        rules.tuning.find_skill(&self.skill)?;
        arena_files.follow(&opened.files);
        let watched = Watched { tuning: tuning_file, arena: (!opened.files.is_empty()).then_some(arena_files) };
        Ok(Config { skill: self.skill.clone(), watched, ..Config::new(Arc::new(rules), self.mode) })
    }
}

/// The flags of a match that clients join.
#[derive(Debug, Clone, clap::Args)]
pub struct ServeArgs {
    #[command(flatten)]
    pub game: MatchArgs,
    /// Snapshots a second, from 10 to 60
    #[arg(long, value_name = "N", default_value_t = TICK_HZ as u8, value_parser = clap::value_parser!(u8).range(10..=60))]
    pub snapshot_hz: u8,
}

impl ServeArgs {
    pub fn config(&self) -> Result<Config, FileError> {
        Ok(Config { snapshot_hz: self.snapshot_hz, ..self.game.config()? })
    }

    /// Parses a number of players, from `least` to as many as a match can hold.
    pub fn players(least: u64) -> RangedU64ValueParser<usize> {
        RangedU64ValueParser::new().range(least..=MAX_PLAYERS as u64)
    }
}
