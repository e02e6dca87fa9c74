//! Every number of the game. The defaults are `assets/tuning.toml`; a user's file overlays them.

mod combat;
mod curve;
mod declare;
mod game;
mod kit;
mod lint;
mod movement;
mod retune;

use std::path::PathBuf;
use std::sync::LazyLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::combat::*;
pub use self::curve::{Curve, Joins};
pub use self::declare::{Key, Part, PartId, Parts, Seconds, Whole};
use self::declare::{Tunable, tunables};
pub use self::game::*;
pub use self::kit::*;
pub use self::movement::*;
pub use self::retune::Retune;
use crate::file::{FileError, Flaw, Source};

tunables! {
    pub struct Tuning {
        /// The hunter's shape.
        body: Body,
        /// Running and air control.
        motor: Motor,
        /// Sprinting.
        sprint: Sprint,
        /// Weight.
        gravity: Gravity,
        /// Jumping and its forgiveness.
        jump: Jump,
        /// The duck-slide.
        slide: Slide,
        /// The glider.
        glider: Glider,
        /// The soft ceiling and the swoop.
        ceiling: Ceiling,
        /// Grindrails.
        rail: Rail,
        /// Mantles.
        mantle: Mantle,
        /// The teledash.
        teledash: Teledash,
        /// The telepod.
        telepod: Telepod,
        /// Health, shots and rewind.
        combat: Combat,
        /// Minor and major slows.
        hit_slow: HitSlow,
        /// Spikes.
        spike: Spike,
        /// Combos, targeting and the shield.
        melee: Melee,
        /// When imposed effects begin.
        onset: Onset,
        /// Respawns and the brawl.
        matches: Matches,
        /// Team rounds.
        rounds: Rounds,
        /// The bots' balance.
        bots: Bots,
        /// The bots' skill levels.
        skill: Parts<Skill>,
        /// The hunters.
        hunter: Parts<Kit>,
        /// The dashes that hunters name.
        dash: Parts<Dash>,
        /// The attacks that hunters name.
        attack: Parts<Attack>,
    }
}

impl Default for Tuning {
    fn default() -> Self {
        static DEFAULTS: LazyLock<Tuning> = LazyLock::new(|| {
            let source = Source::new("assets/tuning.toml", include_str!("../../../assets/tuning.toml"));
            let read = || source.decode::<Tuning>(source.table()?)?.checked().map_err(|flaw| source.locate(flaw));
            read().unwrap_or_else(|error| panic!("{error}"))
        });
        DEFAULTS.clone()
    }
}

impl Tuning {
    /// The defaults, under the overlay file if there is one.
    pub fn load(overlay: Option<&PathBuf>) -> Result<Self, FileError> {
        match overlay {
            Some(path) => Self::default().overlaid(&Source::read(path)?),
            None => Ok(Self::default()),
        }
    }

    /// Reads what [`Tuning::to_toml`] wrote, in this release or an earlier one. Keys added since take their defaults,
    /// but no part is added, so every part keeps its id.
    pub fn read_whole(source: &Source) -> Result<Self, FileError> {
        Self::without_parts().merged(source, source.table()?)?.checked().map_err(|flaw| source.locate(flaw))
    }

    /// The base of a whole tuning that was stored. It is no tuning to play by.
    pub fn without_parts() -> Self {
        Self {
            skill: Parts::none(),
            hunter: Parts::none(),
            dash: Parts::none(),
            attack: Parts::none(),
            ..Self::default()
        }
    }

    /// This tuning, with the keys that a file changes. What is doubtful in the file is logged as a warning.
    pub fn overlaid(&self, source: &Source) -> Result<Self, FileError> {
        self.overlaid_by_table(source, &[], source.table()?).map(|(tuning, _)| tuning)
    }

    /// The same, for an overlay that is the table at `path` of a file. It also returns the warnings.
    pub fn overlaid_by_table(
        &self,
        source: &Source,
        path: &[&str],
        table: Spanned<DeTable<'_>>,
    ) -> Result<(Self, Vec<String>), FileError> {
        let in_file = |flaw: Flaw| path.iter().rev().fold(flaw, Flaw::under);
        let tuning = self.merged(source, table.clone())?.checked().map_err(|flaw| source.locate(in_file(flaw)))?;
        let flaws = lint::flaws(table.get_ref(), self, &tuning);
        Ok((tuning, flaws.into_iter().map(|flaw| source.warn(in_file(flaw))).collect()))
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a tuning is tables of plain values")
    }

    /// The values as a table, with each number as short as it is in a file.
    pub fn to_table(&self) -> toml::Table {
        self.to_toml().parse().expect("it was just written as TOML")
    }

    /// Every key, with its unit, range and help.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        self.list(Key::default(), &mut keys);
        keys
    }

    /// Whether the two have parts of the same names, so that one can replace the other in a running match.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        self.hunter.names() == other.hunter.names()
            && self.dash.names() == other.dash.names()
            && self.attack.names() == other.attack.names()
    }

    /// The hunters that players and bots may pick.
    pub fn playable(&self) -> impl Iterator<Item = PartId> {
        self.hunter.iter().filter(|(_, kit)| !kit.npc).map(|(id, _)| id)
    }

    /// Finds a hunter that a player may pick.
    pub fn find_playable(&self, name: &str) -> Result<PartId, String> {
        self.hunter.find(name).ok().filter(|id| !self.hunter[*id].npc).ok_or_else(|| {
            let names: Vec<&str> = self.playable().map(|id| self.hunter.name(id)).collect();
            format!("there is no hunter `{name}`; choose one of {}", names.join(", "))
        })
    }

    pub fn find_skill(&self, name: &str) -> Result<&Skill, FileError> {
        self.skill.find(name).map(|id| &self.skill[id]).map_err(|message| FileError(format!("the skill {message}")))
    }

    fn merged(&self, source: &Source, overlay: Spanned<DeTable<'_>>) -> Result<Self, FileError> {
        let base = Source::new("the tuning", self.to_toml());
        let (span, mut table) = (overlay.span(), in_lower_case(overlay.into_inner()));
        fill(&mut table, base.table()?.into_inner());
        source.decode(Spanned::new(span, table))
    }

    fn checked(mut self) -> Result<Self, Flaw> {
        self.keys().iter().try_for_each(Key::check)?;
        self.check_relations()?;
        let attacks = self.attack.clone();
        for (name, kit) in self.hunter.named_mut() {
            kit.dash.resolve(&self.dash, ["hunter", name, "dash"])?;
            kit.primary.resolve(&attacks, ["hunter", name, "primary"])?;
            kit.secondary.resolve(&attacks, ["hunter", name, "secondary"])?;
            kit.ability.resolve(&attacks, ["hunter", name, "ability"])?;
            kit.empowered.resolve(&attacks, ["hunter", name, "empowered"])?;
        }
        for (name, attack) in self.attack.named_mut() {
            attack.light.resolve(&attacks, ["attack", name, "light"])?;
            attack.heavy.resolve(&attacks, ["attack", name, "heavy"])?;
        }
        Ok(self)
    }

    /// The limits that one key puts on another.
    fn check_relations(&self) -> Result<(), Flaw> {
        let must = |holds: bool, path: &[&str], rule: &str| {
            if holds { Ok(()) } else { Err(Flaw::at(path, format!("must {rule}"))) }
        };
        let body = &self.body;
        must(body.low_height >= 2.0 * body.radius, &["body", "low_height"], "be at least twice `body.radius`")?;
        must(body.height >= body.low_height, &["body", "height"], "be at least `body.low_height`")?;
        must(body.edge <= body.radius, &["body", "edge"], "be at most `body.radius`")?;
        must(self.rail.brake < self.rail.speed, &["rail", "brake"], "be less than `rail.speed`")?;
        must(self.playable().next().is_some(), &["hunter"], "have one that is not an `npc`")?;
        for (id, dash) in self.dash.iter().filter(|(_, dash)| dash.kind == DashKind::Curve) {
            must(dash.duration.ticks() > 0, &["dash", self.dash.name(id), "duration"], "be at least one tick")?;
        }
        for (id, attack) in self.attack.iter() {
            let path = |key: &'static str| ["attack", self.attack.name(id), key];
            must(attack.strike.ticks() < attack.duration.ticks(), &path("strike"), "come before `duration` ends")?;
            let flies = attack.kind != AttackKind::Projectile || attack.speed >= 1.0;
            must(flies, &path("speed"), "be at least 1 m/s for a projectile")?;
        }
        Ok(())
    }
}

/// Adds what the overlay leaves out. The overlay's own values keep their places in its file, for errors.
fn fill<'a>(overlay: &mut DeTable<'a>, base: DeTable<'a>) {
    for (key, value) in base {
        let Some(own) = overlay.get_mut(key.get_ref().as_ref()) else {
            overlay.insert(key, value);
            continue;
        };
        if let (DeValue::Table(own), DeValue::Table(base)) = (own.get_mut(), value.into_inner()) {
            fill(own, base);
        }
    }
}

/// Every key and string of a tuning is a name, and a name means the same in any letter case.
fn in_lower_case(table: DeTable<'_>) -> DeTable<'_> {
    let mut lowered = DeTable::new();
    for (mut key, mut value) in table {
        key.get_mut().to_mut().make_ascii_lowercase();
        match value.get_mut() {
            DeValue::String(name) => name.to_mut().make_ascii_lowercase(),
            DeValue::Table(inner) => *inner = in_lower_case(std::mem::take(inner)),
            _ => {}
        }
        fill(&mut lowered, DeTable::from_iter([(key, value)]));
    }
    lowered
}
