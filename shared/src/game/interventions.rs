//! What the server has lately done to a hunter that its owner could not have predicted.
//!
//! A prediction that is wrong in a field which none of these can have reached is a desync.

use serde::{Deserialize, Serialize};

use super::cause::Cause;
use crate::hunter::Fields;
use crate::time::{TICK_HZ, Tick};

/// As long as a client may go without hearing from the server.
const KEPT_TICKS: Tick = 10 * TICK_HZ;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Intervention {
    pub cause: Cause,
    /// The first tick whose state shows it.
    pub tick: Tick,
    /// The fields that it can have changed by now.
    pub fields: Fields,
}

#[derive(Default)]
pub struct Interventions(Vec<Record>);

struct Record {
    cause: Cause,
    /// `None` until the tick that shows it has been played.
    tick: Option<Tick>,
    fields: Fields,
    /// How many more steps leave it within those fields. A spawn that waits changes nothing else until it begins.
    contained: u16,
}

impl Interventions {
    /// Those of the ticks that have been played, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = Intervention> {
        self.0.iter().filter_map(|Record { cause, tick, fields, .. }| {
            Some(Intervention { cause: *cause, tick: (*tick)?, fields: *fields })
        })
    }

    /// Something that can change any field, from the next state on.
    pub(super) fn add(&mut self, cause: Cause) {
        self.add_within(cause, Fields::ALL, 0);
    }

    /// Something that has changed `fields`, and can reach the others on the step that is `steps` from now.
    pub(super) fn add_within(&mut self, cause: Cause, fields: Fields, steps: u16) {
        if fields == Fields::NONE {
            return;
        }
        let is_covered = |old: &Record| old.contained >= steps && old.fields.without(fields) == Fields::NONE;
        self.0.retain(|old| old.cause != cause || !is_covered(old));
        self.0.push(Record { cause, tick: None, fields, contained: steps });
    }

    pub(super) fn before_step(&mut self) {
        for record in &mut self.0 {
            record.contained = record.contained.saturating_sub(1);
            if record.contained == 0 {
                record.fields = Fields::ALL;
            }
        }
    }

    /// Dates the new ones. Of each cause, it forgets all before the newest that has reached every field.
    pub(super) fn end_tick(&mut self, now: Tick) {
        let mut complete = 0_u32;
        for place in (0..self.0.len()).rev() {
            let record = &mut self.0[place];
            let (age, cause) = (now - *record.tick.get_or_insert(now), 1 << record.cause as u32);
            if complete & cause != 0 || age > KEPT_TICKS {
                self.0.remove(place);
            } else if record.contained == 0 {
                complete |= cause;
            }
        }
    }
}
