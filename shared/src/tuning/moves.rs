//! The tables that govern a hunter's own body and movement. Any hunter may override any of their keys.

use super::declare::{Seconds, Whole, tunables};

tunables! {
    #[derive(Default)]
    pub struct Moves {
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
    }

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
    pub struct Sprint {
        /// The speed of a hunter who sprints.
        speed: f32 ["m/s", 0.5, 30],
        /// Steady running before the sprint starts.
        after: Seconds ["s", 0, 10],
        /// A move further than this from the velocity is not steady.
        steady: f32 ["°", 0, 180],
    }

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
    pub struct Slide {
        /// How far ahead a low gap turns a jump into a duck-slide.
        reach: f32 ["m", 0, 5],
        /// How long a slide carries itself toward the gap.
        ticks: Whole ["ticks", 1, 120],
    }

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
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

    #[derive(Default)]
    pub struct Telepod {
        /// A throw over level ground lands after this long.
        flight: Seconds ["s", 0.3, 3],
        /// An unused telepod is gone after this long.
        life: Seconds ["s", 0.1, 600],
    }
}

impl BodyShape {
    /// `low` is whether it is in a duck-slide.
    pub fn height_when(&self, low: bool) -> f32 {
        if low { self.low_height } else { self.height }
    }
}
