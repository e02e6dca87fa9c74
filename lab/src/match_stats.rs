//! What happened in a match, as the server saw it.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantNames;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::{Match, Winner};
use swoop_shared::time::{DT, Tick};

use crate::stats::ratio;

/// A count for every event name, so that one that never happened shows as 0.
pub fn no_events() -> BTreeMap<&'static str, u64> {
    Event::VARIANTS.iter().map(|name| (*name, 0)).collect()
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Outcomes {
    /// The winner of each whole match: a hunter's name in `brawl`, `team 0` or `team 1` in `rounds`, or `draw`.
    pub winners: Vec<String>,
    /// Deaths in the abyss that no attacker caused.
    pub unforced_falls: u64,
    /// A fight runs from a hunter's first hit until it falls, or has gone unhit long enough to regain health.
    pub fights_ended_in_a_kill: u64,
    pub fights_ended_in_an_escape: u64,
    /// The sum of the lengths of the fights that ended in a kill.
    pub seconds_to_kill: f64,
    /// The mean share of run speed that standing hunters had lost to slows.
    pub speed_lost: f64,
}

impl Outcomes {
    /// The share of fights that ended in a kill.
    pub fn fights_concluded(&self) -> f64 {
        ratio(self.fights_ended_in_a_kill as f64, (self.fights_ended_in_a_kill + self.fights_ended_in_an_escape) as f64)
    }

    /// The mean length of those fights, in seconds.
    pub fn time_to_kill(&self) -> f64 {
        ratio(self.seconds_to_kill, self.fights_ended_in_a_kill as f64)
    }
}

pub struct MatchStats {
    pub events: BTreeMap<&'static str, u64>,
    pub outcomes: Outcomes,
    /// The ticks of the first and last hit of each fight under way, by victim.
    fights: BTreeMap<PlayerId, [Tick; 2]>,
    /// How many ticks of standing hunters `speed_lost` is the mean of.
    samples: f64,
}

impl Default for MatchStats {
    fn default() -> Self {
        Self { events: no_events(), outcomes: Outcomes::default(), fights: BTreeMap::new(), samples: 0.0 }
    }
}

impl MatchStats {
    /// Takes in the match's last tick.
    pub fn read(&mut self, game: &Match) {
        let (now, rules, outcomes) = (game.now(), game.rules(), &mut self.outcomes);
        for &(id, event) in game.events() {
            *self.events.entry(event.name()).or_default() += 1;
            match event {
                Event::Hit { by: Some(_), .. } => self.fights.entry(id).or_insert([now; 2])[1] = now,
                Event::Death { .. } | Event::Downed => {
                    let fell = game.player(id).is_some_and(|player| player.hunter.pos.y < rules.arena.layout.abyss);
                    outcomes.unforced_falls += u64::from(fell && event == Event::Death { by: None });
                    if let Some([first, _]) = self.fights.remove(&id) {
                        outcomes.fights_ended_in_a_kill += 1;
                        outcomes.seconds_to_kill += f64::from((now - first) as f32 * DT);
                    }
                }
                _ => {}
            }
        }
        for player in game.players().filter(|player| player.is_standing()) {
            self.samples += 1.0;
            outcomes.speed_lost += (f64::from(player.hunter.slow(&rules.tuning)) - outcomes.speed_lost) / self.samples;
        }
        let calm = Tick::from(rules.tuning.combat.regain_after.ticks());
        outcomes.fights_ended_in_an_escape +=
            self.fights.extract_if(.., |_, [_, last]| now - *last >= calm).count() as u64;

        let state = game.state();
        if state.since == now {
            // A fight that the end of a round cuts short is neither a kill nor an escape.
            self.fights.clear();
            outcomes.winners.extend(state.champion(rules).map(|winner| match winner {
                Winner::Player(id) => {
                    game.player(id).map_or("", |player| rules.tuning.hunter.name(player.profile.kit)).to_owned()
                }
                Winner::Team(team) => format!("team {team}"),
                Winner::Draw => "draw".to_owned(),
            }));
        }
    }
}
