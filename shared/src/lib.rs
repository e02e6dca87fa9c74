//! Swoop's game, and nothing else: no ECS, network, thread or clock. The same inputs give the same bits everywhere.
//!
//! Start at [`step`], which advances one hunter by one tick, and then at [`game::Match::tick`], which is the
//! authority's view of everyone.
//!
//! ```
//! use swoop_shared::event::{Event, Events};
//! use swoop_shared::hunter::Hunter;
//! use swoop_shared::input::{Buttons, Input};
//! use swoop_shared::math::{Vec2, Vec3};
//! use swoop_shared::trial::level_ground;
//! use swoop_shared::tuning::Tuning;
//!
//! let (arena, tuning) = (level_ground(), Tuning::default());
//! let mut hunter = Hunter::spawned(tuning.find_playable("shiv")?, Vec3::ZERO, &arena, &tuning);
//! let mut events = Events::new();
//! swoop_shared::step(&mut hunter, Input::new(Buttons::JUMP, Vec2::X, Vec2::X), &arena, &tuning, &mut events);
//! assert_eq!(events[..], [Event::Jump]);
//! assert!(hunter.pos.y > 0.0);
//! # Ok::<(), String>(())
//! ```

pub mod arena;
pub mod body;
pub mod combat;
mod context;
pub mod event;
pub mod file;
pub mod game;
pub mod hunter;
pub mod input;
pub mod math;
mod movement;
pub mod pose;
pub mod rules;
mod step;
pub mod time;
pub mod trial;
pub mod tuning;

pub use self::step::step;
