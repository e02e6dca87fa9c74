//! Swoop's game, and the protocol that both ends speak.
//!
//! Start at [`movement::step`], which advances one hunter by one tick, then [`game::Match::tick`], which is the
//! authority's view of everyone. Only [`net`] knows about the ECS, clocks and sockets.

pub mod arena;
pub mod bots;
pub mod combat;
pub mod edit;
pub mod event;
pub mod file;
pub mod game;
pub mod hunter;
pub mod input;
pub mod math;
pub mod movement;
pub mod net;
pub mod output;
pub mod pose;
pub mod replay;
pub mod rules;
pub mod time;
pub mod trial;
pub mod tuning;
