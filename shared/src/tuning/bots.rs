//! The keys that govern bots.

use super::declare::{Seconds, tunables};

tunables! {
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
