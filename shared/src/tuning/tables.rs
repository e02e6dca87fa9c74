//! A tuning, and its tables that are the same for every hunter. `assets/tuning.toml` gives their values.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::attack::Attack;
use super::bots::{Bots, Skill};
use super::declare::{Key, Seconds, Tunable, Whole, choices, table_of, tunables};
use super::kit::{Dash, Kit};
use super::moves::Moves;
use super::parts::{Ids, PartId, Parts};
use crate::file::FileError;

tunables! {
    pub struct Tuning {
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
    } with {
        /// What a hunter's own [`Kit::moves`] start from. The rules read only those.
        #[serde(flatten, skip_deserializing)]
        pub(super) base: Moves,
        /// The id of each part by kind and name, once a live change has left them out of the order of their names.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(super) ids: BTreeMap<String, Ids>,
    }

    pub struct Combat {
        /// Health returns after this long without damage.
        regain_after: Seconds ["s", 0, 600],
        /// How fast it returns.
        regain: f32 ["health/s", 0, 100000],
        /// How long a hunter's attack slow lasts.
        attack_slow: Seconds ["s", 0, 10],
        /// How long an empowered shot stays ready.
        empowered: Seconds ["s", 0, 60],
        /// Shots hit up to this far above the soft ceiling, or above the shooter if that is higher.
        shot_reach: f32 ["m", 0, 100],
        /// Hits are judged against a view at most this old. Zero turns rewind off.
        rewind: Seconds ["s", 0, 1],
        /// Upward speed of a knockback.
        knockback_lift: f32 ["m/s", 0, 20],
        /// A fall this soon after a hit is the attacker's kill.
        credit: Seconds ["s", 0, 60],
    }

    pub struct HitSlow {
        /// The bucket's size.
        bucket: f32 ["health", 0, 1000000],
        /// How fast the bucket drains.
        drain: f32 ["health/s", 0, 100000],
        /// The run speed lost to a minor slow.
        minor: f32 ["share", 0, 1],
        /// How long a minor slow lasts.
        minor_time: Seconds ["s", 0, 60],
        /// From the hit that gave a minor slow until the next can.
        minor_cooldown: Seconds ["s", 0, 600],
        /// One hit of this much gives a major slow.
        major_hit: f32 ["health", 0, 1000000],
        /// The run speed lost to a major slow.
        major: f32 ["share", 0, 1],
        /// How long a major slow lasts.
        major_time: Seconds ["s", 0, 60],
        /// From the hit that gave a major slow until the next can.
        major_cooldown: Seconds ["s", 0, 600],
    }

    pub struct Spike {
        /// The speed at which a spiked glider is driven down.
        speed: f32 ["m/s", 1, 100],
        /// The stun on landing.
        stun: Seconds ["s", 0, 10],
    }

    pub struct Melee {
        /// Blows, heals and areas reach this far up and down.
        height: f32 ["m", 0, 20],
        /// Soft targeting picks among the enemies this near.
        target_range: f32 ["m", 0, 30],
        /// The combo window stays open this long after a swing ends.
        grace_ticks: Whole ["ticks", 0, 120],
        /// A press before the window lengthens recovery by this much.
        fumble_ticks: Whole ["ticks", 0, 120],
        /// The most charge that a hunter holds.
        max_charge: Whole ["count", 0, 100],
        /// The width of the front that a shield covers.
        shield_arc: f32 ["°", 0, 360],
        /// The run speed lost behind a shield.
        shield_slow: f32 ["share", 0, 1],
    }

    pub struct Onset {
        /// When a hit slow or an attack's slow begins: `scheduled` or `immediate`.
        slow: Policy,
        /// When a knockback begins: `scheduled` or `immediate`.
        knockback: Policy,
        /// When a spike begins: `scheduled` or `immediate`.
        spike: Policy,
        /// When an attack's stun begins: `scheduled` or `immediate`.
        stun: Policy,
        /// A scheduled effect begins this long after its hit at the latest, acknowledged or not.
        cap: Seconds ["s", 0, 1],
    }

    pub struct Matches {
        /// From death to respawn.
        respawn: Seconds ["s", 1, 60],
        /// The pause after a round or a match.
        pause: Seconds ["s", 1, 60],
        /// The kills that win a brawl.
        brawl_score: Whole ["count", 1, 10000],
        /// A brawl's time limit.
        brawl_time: Seconds ["s", 1, 1000],
    }

    pub struct Rounds {
        /// The places in each team that bots fill.
        team_size: Whole ["count", 1, 64],
        /// The rounds that win the match.
        wins: Whole ["count", 1, 100],
        /// A downed hunter dies after this long.
        bleed_out: Seconds ["s", 0.1, 600],
        /// How long an ally must stand by, or carry.
        revive_time: Seconds ["s", 0.1, 60],
        /// How near an ally must stand.
        revive_range: f32 ["m", 0, 20],
        /// How near a carrier must come to pick up.
        touch_range: f32 ["m", 0, 20],
        /// The health of a revived hunter.
        revive_health: f32 ["share", 0.01, 1],
        /// The circle starts to shrink this long into a round.
        circle_delay: Seconds ["s", 0, 1000],
        /// From then until it has closed.
        circle_time: Seconds ["s", 1, 1000],
        /// Damage outside the circle.
        circle_damage: f32 ["health/s", 1, 100000],
    }
}

/// When an effect that the server imposes begins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Policy {
    /// On the input with which the victim acknowledges it.
    Scheduled,
    /// At the hit.
    Immediate,
}

choices!(Policy);

impl Tuning {
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a tuning is tables of plain values")
    }

    /// The values as a table, with each number as short as it is in a file.
    pub fn to_table(&self) -> toml::Table {
        let mut table = table_of(self);
        table.remove("ids");
        table
    }

    /// Every key, with its unit, range and help. A hunter has those of its moves that it overrides.
    pub fn keys(&self) -> Vec<Key> {
        let mut keys = Vec::new();
        self.base.list(Key::default(), &mut keys);
        self.list(Key::default(), &mut keys);
        for (id, kit) in self.hunter.iter().filter(|(_, kit)| !kit.overrides.is_empty()) {
            let mut own = Vec::new();
            kit.moves.list(Key::default().child("hunter").child(self.hunter.name(id)), &mut own);
            let is_overridden =
                |key: &Key| kit.overrides.get(&key.path[2]).is_some_and(|table| table.get(&key.path[3]).is_some());
            keys.extend(own.into_iter().filter(is_overridden));
        }
        keys
    }

    /// Whether a hunter's body is not the one that the arena's spawns were placed for.
    pub fn has_own_body(&self, kit: PartId) -> bool {
        self.hunter[kit].moves.body != self.base.body
    }

    /// Whether the two have parts of the same names and ids.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        self.all_ids() == other.all_ids()
    }

    pub(super) fn all_ids(&self) -> BTreeMap<String, Ids> {
        let kinds = [("hunter", self.hunter.ids()), ("dash", self.dash.ids()), ("attack", self.attack.ids())];
        kinds.map(|(kind, ids)| (kind.to_owned(), ids)).into()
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
}
