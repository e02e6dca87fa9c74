//! Reads and checks a scenario file.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use swoop_net::link::LinkSpec;
use swoop_shared::arena::Arena;
use swoop_shared::arena::layout::{Coords, require_within};
use swoop_shared::file::{FileError, Flaw, Source, each, require};
use swoop_shared::game::{Entry, Hit, MAX_PLAYERS, MatchMode};
use swoop_shared::math::Vec3;
use swoop_shared::rules::Rules;
use swoop_shared::time::Tick;
use swoop_shared::tuning::Tuning;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::expect::{Expect, Expectation};
use super::resume::Resume;
use super::script::{InputChange, Script};
use super::ticks::{MAX_TICKS, require_tick};

const MAX_SPEED: f32 = 200.0;

#[derive(Clone)]
pub struct Scenario {
    pub ticks: Tick,
    pub rules: Arc<Rules>,
    /// Without one there is no score, no circle and no dummy, and the dead respawn where they began.
    pub mode: Option<MatchMode>,
    pub roles: Vec<ScriptedPlayer>,
    pub expectations: Vec<Expectation>,
    /// Rules under which the expectations must fail, which proves that they pin something.
    pub controls: Vec<Arc<Rules>>,
    /// The match that an extracted scenario continues.
    pub resume: Option<Resume>,
}

#[derive(Clone)]
pub struct ScriptedPlayer {
    pub entry: Entry,
    pub velocity: Vec3,
    pub script: Script,
    /// Its own, whatever link the others play on.
    pub link: Option<LinkSpec>,
    /// Each hit's victim is filled in when it is dealt.
    pub damage: Vec<(Tick, Hit)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScenarioFile {
    ticks: f32,
    #[serde(default, deserialize_with = "swoop_shared::file::any_case")]
    mode: Option<MatchMode>,
    resume: Option<String>,
    player: Vec<PlayerTable>,
    #[serde(default)]
    expect: Vec<Expect>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PlayerTable {
    hunter: String,
    at: Coords<3>,
    #[serde(default)]
    velocity: Coords<3>,
    team: Option<f32>,
    link: Option<String>,
    #[serde(default)]
    input: Vec<InputChange>,
    #[serde(default)]
    damage: Vec<Damage>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Damage {
    tick: f32,
    amount: f32,
    /// Where it comes from, as an offset from the hunter.
    #[serde(default)]
    from: Coords<2>,
    #[serde(default)]
    knockback: f32,
}

impl Scenario {
    /// The file's own `[tuning]` overlays `base`.
    pub fn read(path: &Path, base: &Tuning) -> Result<Self, FileError> {
        Self::parse(&Source::read(path)?, path.parent().unwrap_or(Path::new("")), base)
    }

    /// The path of an arena or a link counts from `folder`.
    pub fn parse(source: &Source, folder: &Path, base: &Tuning) -> Result<Self, FileError> {
        let mut root = source.table()?;
        let [arena, tuning, controls] = ["arena", "tuning", "fails_with"].map(|key| root.get_mut().remove(key));
        let file: ScenarioFile = source.decode(root)?;

        let overlay = |base: &Tuning, key: &[&str], value: Spanned<DeValue>| {
            base.overlaid_by_table(source, key, table(source, key, value)?).map(|(tuning, _)| tuning)
        };
        // A resumed match names its parts by number, so it must have its own parts and no others.
        let bare = Tuning::without_parts();
        let base = if file.resume.is_some() && tuning.is_some() { &bare } else { base };
        let tuning = tuning.map_or_else(|| Ok(base.clone()), |value| overlay(base, &["tuning"], value))?;
        let arena = read_arena(source, folder, arena)?;
        let controls = match controls.map(Spanned::into_inner) {
            None => Vec::new(),
            Some(DeValue::Array(overlays)) => overlays.into_iter().collect(),
            Some(_) => return Err(source.locate(Flaw::at(["fails_with"], "must be a list of tuning overlays"))),
        };
        let control = |(index, value): (usize, Spanned<DeValue>)| {
            Ok(Arc::new(Rules {
                tuning: overlay(&tuning, &["fails_with", &index.to_string()], value)?,
                arena: arena.clone(),
            }))
        };
        let controls = controls.into_iter().enumerate().map(control).collect::<Result<_, FileError>>()?;
        Self::new(&file, Rules { tuning, arena }, controls, folder).map_err(|flaw| source.locate(flaw))
    }

    fn new(file: &ScenarioFile, rules: Rules, controls: Vec<Arc<Rules>>, folder: &Path) -> Result<Self, Flaw> {
        let whole = file.ticks.fract() == 0.0 && (1.0..=MAX_TICKS as f32).contains(&file.ticks);
        require(whole, "ticks", format!("is {}; it must be a whole number from 1 to {MAX_TICKS}", file.ticks))?;
        let ticks = file.ticks as Tick;
        let roles =
            each("player", &file.player, if file.resume.is_some() { usize::MAX } else { MAX_PLAYERS }, |player| {
                player.role(file.mode, ticks, &rules.tuning, folder)
            })?;
        let expectations = each("expect", &file.expect, 10_000, |expect| expect.check(ticks, roles.len()))?;
        let rules = Arc::new(rules);
        let read_resume = |json: &String| {
            let resume: Resume = serde_json::from_str(json).map_err(|error| error.to_string())?;
            resume.game(&rules)?;
            if resume.ids.len() == roles.len() {
                Ok(resume)
            } else {
                Err("it has another number of players".to_owned())
            }
        };
        let resume = file.resume.as_ref().map(read_resume).transpose();
        let resume = resume.map_err(|why| {
            Flaw::at(["resume"], format!("cannot be used: {why}; remove it to start the players afresh"))
        })?;
        Ok(Self { ticks, rules, mode: file.mode, roles, expectations, controls, resume })
    }
}

impl PlayerTable {
    fn role(
        &self,
        mode: Option<MatchMode>,
        ticks: Tick,
        tuning: &Tuning,
        folder: &Path,
    ) -> Result<ScriptedPlayer, Flaw> {
        let kit = tuning.hunter.find(&self.hunter).map_err(|message| Flaw::at(["hunter"], message))?;
        require(self.velocity.get().length() <= MAX_SPEED, "velocity", format!("must be at most {MAX_SPEED} m/s"))?;
        let team = self.team.map(|team| team as u8);
        require(team.map(f32::from) == self.team, "team", "must be a whole number from 0 to 255")?;
        require(mode != Some(MatchMode::Rounds) || matches!(team, Some(0 | 1)), "team", "must be 0 or 1 in `rounds`")?;
        let mut damage = each("damage", &self.damage, MAX_TICKS as usize, |damage| {
            require_within(damage.amount, "amount", 0.0, 1e6)?;
            require_within(damage.knockback, "knockback", -40.0, 40.0)?;
            let way = -damage.from.get().normalize_or_zero();
            require(damage.knockback == 0.0 || way.length() > 0.0, "knockback", "needs a `from`, to push away from")?;
            Ok((
                require_tick(damage.tick, "tick", ticks - 1)?,
                Hit { way, knockback: damage.knockback, ..Hit::plain(0, damage.amount) },
            ))
        })?;
        damage.sort_by_key(|(tick, _)| *tick);
        let link = self.link.as_ref().map(|link| LinkSpec::read(link, folder)).transpose();
        Ok(ScriptedPlayer {
            link: link.map_err(|why| Flaw::at(["link"], format!("cannot be used: {why}")))?,
            entry: Entry { kit, team, home: Some(self.at.get()), ..Entry::default() },
            velocity: self.velocity.get(),
            script: Script::new(&self.input, ticks)?,
            damage,
        })
    }
}

fn read_arena(source: &Source, folder: &Path, value: Option<Spanned<DeValue>>) -> Result<Arena, FileError> {
    let flaw = |message: String| source.locate(Flaw::at(["arena"], message));
    let value =
        value.ok_or_else(|| flaw("is missing; give a built-in name, a path, or an [arena] table".to_owned()))?;
    match value.get_ref().as_str() {
        Some(name) => swoop_levels::open(name, folder).map_err(|error| flaw(format!("cannot be used: {error}"))),
        None => swoop_levels::from_table(source, Some("arena"), table(source, &["arena"], value)?, folder),
    }
    .map(|opened| opened.arena)
}

fn table<'a>(source: &Source, key: &[&str], value: Spanned<DeValue<'a>>) -> Result<Spanned<DeTable<'a>>, FileError> {
    let span = value.span();
    match value.into_inner() {
        DeValue::Table(table) => Ok(Spanned::new(span, table)),
        _ => Err(source.locate(Flaw::at(key, "must be a table"))),
    }
}
