//! A hunter's own clock. Its true state advances only on inputs, so it falls behind the match while the server waits
//! for them. Meanwhile the match publishes a guess, and whatever is done to the hunter is judged on that.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::event::Event;
use crate::hunter::{Hunter, Mode};
use crate::input::Input;
use crate::math::Vec3;
use crate::rules::Rules;
use crate::time::{TICK_HZ, Tick};

/// The longest wait for one input. A satellite's handover takes half a second, and the packets after it are slow.
pub(super) const MAX_WAIT_TICKS: u16 = 3 * TICK_HZ as u16 / 4;
/// The share of a wrong guess that is left in the published position after each tick.
const EASING: f32 = 0.6;
/// In metres. A smaller error is dropped, and a larger one is shown as a jump.
const EASED_ERRORS: std::ops::Range<f32> = 0.01..4.0;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Timeline {
    /// The ticks by which the last input played is older than the match.
    pub behind: u16,
    /// The inputs that the next tick plays, if not just the player's one.
    #[serde(skip)]
    pub batch: Option<Vec<Input>>,
    /// The rules that the match has left and the hunter has yet to, each with the last tick that they govern.
    pub outdated: VecDeque<(Tick, Arc<Rules>)>,
    /// What others are shown, if not the true state.
    pub published: Option<Hunter>,
    /// What is left of wrong guesses in its position.
    offset: Vec3,
    #[serde(skip)]
    pub late_steps: Vec<LateStep>,
}

/// An input that was played after its tick, and what came of it.
#[derive(Debug, Clone)]
pub struct LateStep {
    pub tick: Tick,
    pub hunter: Hunter,
    pub events: Vec<Event>,
}

impl Timeline {
    /// The rules of the input of `tick`. `current` are the match's.
    pub fn rules_at<'a>(&'a self, tick: Tick, current: &'a Arc<Rules>) -> &'a Arc<Rules> {
        self.outdated.iter().find(|(last, _)| tick <= *last).map_or(current, |(_, rules)| rules)
    }

    /// Takes a hunter that has played the input of `tick` into the rules of the next.
    pub fn cross_rules(&self, hunter: &mut Hunter, tick: Tick, current: &Rules) {
        for (place, (_, old)) in self.outdated.iter().enumerate().filter(|(_, (last, _))| *last == tick) {
            hunter.change_rules(old, self.outdated.get(place + 1).map_or(current, |(_, next)| next));
        }
    }

    /// What would be published for `now` with no news: the true state, stepped on by its last input.
    pub fn guess(&self, mut hunter: Hunter, last: Input, now: Tick, current: &Arc<Rules>) -> Hunter {
        let played = now - Tick::from(self.behind);
        for tick in played + 1..=now {
            let before = hunter;
            hunter.play(tick, last.repeated(tick - played), &[], self.rules_at(tick, current));
            // Only a real input kills or teleports.
            if hunter.mode == Mode::Dead {
                hunter = before;
                break;
            }
            if hunter.teleports() != before.teleports() {
                hunter = Hunter { pos: before.pos, low: before.low, cues: before.cues, ..hunter };
            }
            self.cross_rules(&mut hunter, tick, current);
        }
        hunter.pos += self.offset;
        hunter
    }

    /// Publishes a new guess, at the place of the `expected` one if that is near.
    pub fn publish(&mut self, expected: Option<Hunter>, hunter: &Hunter, last: Input, now: Tick, rules: &Arc<Rules>) {
        self.offset = Vec3::ZERO;
        self.published = None;
        if self.behind == 0 && expected.is_none() {
            return;
        }
        let mut guess = self.guess(*hunter, last, now, rules);
        if let Some(expected) = expected.filter(|expected| expected.teleports() == guess.teleports())
            && EASED_ERRORS.contains(&expected.pos.distance(guess.pos))
        {
            self.offset = expected.pos - guess.pos;
            guess.pos = expected.pos;
        }
        self.published = (self.behind > 0 || self.offset != Vec3::ZERO).then_some(guess);
    }

    /// One tick of easing.
    pub fn ease(&mut self) {
        if let Some(published) = &mut self.published {
            published.pos -= self.offset * (1.0 - EASING);
        }
        self.offset *= EASING;
    }
}
