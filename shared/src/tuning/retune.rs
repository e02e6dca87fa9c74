//! A live change of tuning, as the timers that are running see it.

use super::Tuning;

#[derive(Clone, Copy)]
pub struct Retune<'a> {
    pub old: &'a Tuning,
    pub new: &'a Tuning,
}

impl Retune<'_> {
    /// Keeps the time that a timer of this `length` has run. One that is now overdue ends on the next tick.
    pub fn timer(self, left: &mut u16, length: impl Fn(&Tuning) -> u16) {
        if *left > 0 {
            let retimed = i32::from(*left) + i32::from(length(self.new)) - i32::from(length(self.old));
            *left = retimed.clamp(1, u16::MAX.into()) as u16;
        }
    }
}
