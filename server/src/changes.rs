//! Changes of rules, from when they are asked for until every client has been told of them.
//!
//! A change begins on one tick for everyone. A small one is given its tick at once. A level is sent first, a few
//! pieces a frame, and is given its tick once every client has read it, so nobody stops playing meanwhile.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use swoop_net::packed_rules::PackedRules;
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

/// A change of up to this many pieces is small.
pub const SMALL_PIECES: usize = 16;
/// A client that still lacks a level after this long is not waited for.
const PATIENCE_TICKS: Tick = 30 * TICK_HZ;

/// The rules after some number of changes.
pub struct Edition {
    pub number: u64,
    pub rules: Arc<Rules>,
    /// Its first tick, once that has been chosen.
    pub from: Option<Tick>,
    pub new_match: bool,
    /// For one who has the edition before, and for one who has nothing.
    pub packed: PackedRules,
    whole: OnceLock<Arc<PackedRules>>,
    asked_on: Tick,
}

/// Oldest first. There is always one, and those that have begun are dropped once no client can need them.
pub struct Editions(VecDeque<Edition>);

impl Edition {
    pub fn whole(&self) -> Arc<PackedRules> {
        Arc::clone(self.whole.get_or_init(|| Arc::new(PackedRules::new(&self.rules.text()))))
    }
}

impl Editions {
    pub fn new(rules: Arc<Rules>) -> Self {
        let (packed, whole) = Default::default();
        Self([Edition { number: 0, rules, from: Some(0), new_match: false, packed, whole, asked_on: 0 }].into())
    }

    pub fn newest(&self) -> &Edition {
        &self.0[self.0.len() - 1]
    }

    pub fn get(&self, number: u64) -> Option<&Edition> {
        self.0.get(number.checked_sub(self.0[0].number)? as usize)
    }

    pub fn in_force(&self, tick: Tick) -> &Edition {
        self.0.iter().rfind(|edition| edition.from.is_some_and(|from| from <= tick)).unwrap_or(&self.0[0])
    }

    pub fn add(&mut self, rules: Arc<Rules>, new_match: bool, now: Tick) {
        let last = self.newest();
        let packed = PackedRules::new(&rules.text_after(&last.rules));
        self.0.push_back(Edition {
            number: last.number + 1,
            rules,
            from: None,
            new_match,
            packed,
            whole: OnceLock::new(),
            asked_on: now,
        });
    }

    /// Gives a tick, `earliest` or later, to each that is ready for one. Every client has read those up to `read`.
    pub fn schedule(&mut self, earliest: Tick, read: u64, now: Tick) {
        let mut last = 0;
        for edition in &mut self.0 {
            let is_ready = edition.number <= read
                || edition.packed.pieces().len() <= SMALL_PIECES
                || now - edition.asked_on > PATIENCE_TICKS;
            if edition.from.is_none() && !is_ready {
                return;
            }
            last = *edition.from.get_or_insert(earliest.max(last + 1));
        }
    }

    /// Keeps the one in force and those from `needed` on.
    pub fn forget(&mut self, needed: u64, now: Tick) {
        let first = self.in_force(now).number.min(needed);
        while self.0.pop_front_if(|edition| edition.number < first).is_some() {}
    }
}
