//! Every key of a tuning but those of its named parts, each declared once. `assets/tuning.toml` gives their values.

use serde::{Deserialize, Serialize};
use strum::VariantNames;

use super::bots::{Bots, Skill};
use super::declare::{Key, PartId, Parts, Seconds, Tunable, Whole, choices, tunables};
use super::kit::{Attack, Dash, Kit};
use crate::file::FileError;

tunables! {
    pub struct Tuning {
        /// The hunter's shape.
        body: BodyShape,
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
        rail: RailRules,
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

    pub struct BodyShape {
        /// The capsule's radius.
        radius: f32 ["m", 0.2, 1],
        /// The capsule's height.
        height: f32 ["m", 0.4, 4],
        /// Its height in a duck-slide.
        low_height: f32 ["m", 0.4, 4],
        /// The highest step that a hunter walks up or down.
        step: f32 ["m", 0, 1],
        /// The steepest slope that holds a hunter.
        max_slope: f32 ["°", 30, 60],
        /// How far past its drawn edge a platform holds a hunter. At most the radius.
        edge: f32 ["m", 0, 1],
    }

    pub struct Motor {
        /// Running speed.
        run_speed: f32 ["m/s", 0.5, 30],
        /// From rest to running speed.
        start_ticks: Whole ["ticks", 1, 120],
        /// From running speed to rest.
        stop_ticks: Whole ["ticks", 1, 120],
        /// How fast the body turns.
        turn_rate: f32 ["°/s", 10, 20000],
        /// A move this far from the velocity stops the hunter dead. Over 180 turns the rule off.
        reversal: f32 ["°", 90, 181],
        /// Acceleration toward the move in the air.
        air_control: f32 ["m/s²", 0, 200],
        /// In the air without a glider, speed above the run's is gone after this long.
        air_fade: Seconds ["s", 0, 60],
    }

    pub struct Sprint {
        /// The speed of a hunter who sprints.
        speed: f32 ["m/s", 0.5, 30],
        /// Steady running before the sprint starts.
        after: Seconds ["s", 0, 10],
        /// A move further than this from the velocity is not steady.
        steady: f32 ["°", 0, 180],
    }

    pub struct Gravity {
        /// Gravity for everything that falls.
        heavy: f32 ["m/s²", 1, 200],
        /// Gravity for a hunter who holds jump.
        light: f32 ["m/s²", 1, 200],
        /// The fastest fall.
        terminal: f32 ["m/s", 1, 100],
        /// The speed of a `constant` fall.
        constant: f32 ["m/s", 0.5, 100],
        /// The speed of a `constant` fall with jump held.
        constant_held: f32 ["m/s", 0.5, 100],
        /// From the top of a jump to a `constant` fall's speed.
        constant_ticks: Whole ["ticks", 1, 120],
    }

    pub struct Jump {
        /// Upward speed at take-off.
        speed: f32 ["m/s", 0, 30],
        /// A jump keeps the light gravity at least this long.
        light_ticks: Whole ["ticks", 0, 60],
        /// A press this long before landing jumps on landing.
        buffer_ticks: Whole ["ticks", 0, 30],
        /// A press this long after leaving the ground still jumps.
        coyote_ticks: Whole ["ticks", 0, 30],
    }

    pub struct Slide {
        /// How far ahead a low gap turns a jump into a duck-slide.
        reach: f32 ["m", 0, 5],
        /// How long a slide carries itself toward the gap.
        ticks: Whole ["ticks", 1, 120],
    }

    pub struct Glider {
        /// Top speed.
        speed: f32 ["m/s", 1, 40],
        /// Acceleration toward top speed.
        thrust: f32 ["m/s²", 0, 60],
        /// Thrust tapers to nothing over this last stretch below top speed.
        taper: f32 ["m/s", 1, 20],
        /// Speed above top speed is gone after this long.
        fade: Seconds ["s", 0, 60],
        /// Up to this turn rate the velocity rotates and keeps its size.
        steering: f32 ["°/s", 0, 20000],
        /// In a faster turn, how quickly the velocity is dragged across to the aim.
        grip: f32 ["1/s", 0, 30],
        /// The speed that a faster turn still reaches for.
        turn_speed: f32 ["m/s", 0, 40],
        /// The steady rate of descent.
        sink: f32 ["m/s", 0, 20],
        /// How quickly vertical speed eases to the sink rate.
        ease: f32 ["1/s", 0.1, 60],
        /// Gliding time between landings.
        fuel: Seconds ["s", 0, 600],
        /// The height gained by a glide out of a dash on the ground.
        lift: f32 ["m", 0, 5],
        /// How long that lift takes.
        lift_ticks: Whole ["ticks", 5, 60],
    }

    pub struct Ceiling {
        /// Time above the arena's soft ceiling before a glider is pulled down.
        delay: Seconds ["s", 0, 600],
        /// The fastest pull.
        pull: f32 ["m/s", 0, 40],
        /// The pull's speed for each metre above the ceiling.
        stiffness: f32 ["1/s", 0, 20],
        /// How quickly the pull takes hold.
        acceleration: f32 ["m/s²", 1, 200],
        /// Forward speed gained for each metre pulled.
        swoop: f32 ["1/s", 0, 10],
        /// A swoop adds no speed past this.
        swoop_speed: f32 ["m/s", 1, 60],
    }

    pub struct RailRules {
        /// A rail this near the feet catches a hunter on the ground.
        ground_trigger: f32 ["m", 0, 5],
        /// A rail this near the feet catches a hunter in the air.
        air_trigger: f32 ["m", 0, 5],
        /// With jump held, a rail this far below a descending hunter catches.
        assist_height: f32 ["m", 0, 10],
        /// That rail may be this far to the side.
        assist_width: f32 ["m", 0, 5],
        /// How long the pull onto the rail takes.
        attach_ticks: Whole ["ticks", 1, 30],
        /// A rail with less than this left to ride does not catch.
        min_ride: f32 ["m", 0, 10],
        /// A rail just left does not catch for this long.
        lockout_ticks: Whole ["ticks", 0, 300],
        /// Riding speed.
        speed: f32 ["m/s", 1, 40],
        /// Added by a move along the travel.
        push: f32 ["m/s", 0, 20],
        /// Taken by a move against the travel. Less than the riding speed.
        brake: f32 ["m/s", 0, 20],
        /// Speed with jump held.
        boost: f32 ["m/s", 1, 60],
        /// How quickly the speed changes.
        acceleration: f32 ["m/s²", 1, 1000],
        /// Upward speed of a leap.
        leap_lift: f32 ["m/s", 0, 30],
        /// The share of the riding speed that a sideways leap keeps. A leap along the travel keeps all.
        leap_side: f32 ["share", 0, 1],
        /// The share that a backward leap keeps.
        leap_back: f32 ["share", 0, 1],
        /// A leap aimed this near straight back is a switchback.
        switchback: f32 ["°", 0, 90],
        /// How long a switchback's hop takes.
        switchback_ticks: Whole ["ticks", 2, 60],
        /// How high that hop goes.
        switchback_height: f32 ["m", 0, 3],
        /// A release this long after running off the end is still a leap.
        coyote_ticks: Whole ["ticks", 0, 30],
    }

    pub struct Mantle {
        /// The highest ledge, above the feet.
        reach: f32 ["m", 0, 6],
        /// The skid and pause on the wall.
        pause_ticks: Whole ["ticks", 0, 60],
        /// The share of vertical speed that each tick of the skid keeps.
        skid: f32 ["share", 0, 0.9],
        /// How far above the ledge a mantle rises.
        clearance: f32 ["m", 0.05, 1],
        /// Forward speed over the ledge.
        speed: f32 ["m/s", 1, 20],
        /// A ledge this near the feet is a mini-mantle.
        mini_reach: f32 ["m", 0, 6],
        /// A mini-mantle's push up.
        mini_up: f32 ["m/s", 1, 40],
        /// A mini-mantle's push down.
        mini_down: f32 ["m/s", 0.5, 40],
    }

    pub struct Teledash {
        /// The cursor appears this far toward the aim.
        start: f32 ["m", 0, 30],
        /// The cursor stays within this distance.
        range: f32 ["m", 0, 30],
        /// The cursor's speed through open space.
        cursor_speed: f32 ["m/s", 0, 60],
        /// How many times faster the cursor is in solid terrain.
        terrain_factor: f32 ["×", 1, 10],
        /// The hunter keeps running as before for this long.
        run_ticks: Whole ["ticks", 0, 120],
        /// How far up or down a teledash looks for a floor.
        height: f32 ["m", 0, 30],
    }

    pub struct Telepod {
        /// A throw over level ground lands after this long.
        flight: Seconds ["s", 0.3, 3],
        /// An unused telepod is gone after this long.
        life: Seconds ["s", 0.1, 600],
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
        /// Blows and heals reach this far up and down.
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
        /// When a hit slow begins: `scheduled` or `immediate`.
        slow: Policy,
        /// When a knockback begins: `scheduled` or `immediate`.
        knockback: Policy,
        /// When a spike begins: `scheduled` or `immediate`.
        spike: Policy,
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
}
