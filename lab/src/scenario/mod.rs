//! Scenarios: scripted players in an arena, with expectations. They pin a move, report a bug or make a drill.

mod expect;
mod extract;
mod file;
mod resume;
mod run;
mod script;
mod ticks;
mod trace;

pub use self::expect::Expectation;
pub use self::extract::extract;
pub use self::file::{Scenario, ScriptedPlayer};
pub use self::resume::Resume;
pub use self::run::Run;
pub use self::script::{Script, ScriptDriver};
pub use self::trace::Line;
