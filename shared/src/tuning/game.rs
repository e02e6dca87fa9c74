//! The tunables of matches and bots.

use super::declare::{Seconds, Whole, tunables};

tunables! {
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

    pub struct Bots {
        /// A bot chases an enemy this near.
        sight: f32 ["m", 1, 1000],
        /// A bot fights at this share of its primary attack's range.
        spacing: f32 ["share", 0.1, 1],
        /// A bot disengages below this health.
        flee_health: f32 ["share", 0, 1],
        /// The longest that it stays disengaged, and the least that it then fights on.
        flee_time: Seconds ["s", 0.1, 60],
        /// One loss of this much health makes a bot react: it dodges or guards, and a grunt staggers.
        react_health: f32 ["share", 0, 1],
        /// How long a reaction lasts.
        react_time: Seconds ["s", 0.1, 10],
        /// The least time between reactions.
        react_cooldown: Seconds ["s", 0, 60],
        /// A strafe lasts between half of this and all of it.
        strafe_time: Seconds ["s", 0.1, 10],
        /// A bot with a heal powers up below this health, and a grunt enrages.
        power_health: f32 ["share", 0, 1],
        /// How long powering up takes.
        power_time: Seconds ["s", 0.1, 10],
        /// A grunt chases an enemy this near.
        grunt_sight: f32 ["m", 1, 1000],
    }

    pub struct Skill {
        /// How far a bot's aim lags behind its enemy.
        reaction: Seconds ["s", 0, 1],
        /// The largest error of aim.
        aim_error: f32 ["°", 0, 90],
        /// How much of the target's motion the aim allows for.
        lead: f32 ["share", 0, 1],
        /// The chance of taking an opening: a dodge, a guard, an ability, a well-timed combo press.
        finesse: f32 ["share", 0, 1],
    }
}
