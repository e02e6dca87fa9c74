//! The rules of each mode: score, respawns, the circle, and when a round or a match is over.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::{Match, MatchMode, Phase, Player, Standing, Winner};
use crate::combat::Effect;
use crate::event::PlayerId;
use crate::math::Vec3;
use crate::time::{DT, Tick};

/// A spawn this far from every enemy is as good as any. Chance picks among the good ones.
const SAFE_DISTANCE: f32 = 25.0;

impl Match {
    pub(super) fn referee(&mut self) {
        let tuning = &self.rules.tuning;
        let elapsed = self.tick - self.standing.since;
        let both_teams = (0..2).all(|team| self.team(team).next().is_some());
        match (self.standing.mode, self.standing.phase) {
            (_, Phase::Over(_)) if elapsed >= Tick::from(tuning.matches.pause.ticks()) => self.start_next(),
            (MatchMode::Brawl, Phase::Playing) => {
                let best = self.players().map(|player| player.profile.kills).max().unwrap_or(0);
                if best >= tuning.matches.brawl_score.get() || elapsed >= Tick::from(tuning.matches.brawl_time.ticks())
                {
                    let leader = only(self.players().filter(|player| player.profile.kills == best));
                    self.finish(leader.map_or(Winner::Draw, |player| Winner::Player(player.id())));
                }
            }
            (MatchMode::Rounds, Phase::Waiting) if both_teams => self.enter(Phase::Playing),
            (MatchMode::Rounds, Phase::Playing) => {
                let survivors: Vec<u8> = (0..2).filter(|team| self.team(*team).any(Player::is_standing)).collect();
                match survivors[..] {
                    [] => self.finish(Winner::Draw),
                    [team] => self.finish(Winner::Team(team)),
                    _ => {}
                }
            }
            _ => {}
        }
    }

    pub(super) fn score_death(&mut self, id: PlayerId, by: Option<PlayerId>) {
        let (mode, phase) = (self.standing.mode, self.standing.phase);
        let scored = u16::from(mode != MatchMode::Practice && phase == Phase::Playing);
        if let Some(killer) = by.and_then(|by| self.players.get_mut(&by)) {
            killer.profile.kills = killer.profile.kills.saturating_add(scored);
        }
        let Some(player) = self.players.get_mut(&id) else { return };
        player.profile.deaths = player.profile.deaths.saturating_add(scored);
        (player.vitals.health, player.bleeding) = (0.0, None);
        if pending_spawn(player).is_none() && (mode, phase) != (MatchMode::Rounds, Phase::Playing) {
            self.respawn(id, self.rules.tuning.matches.respawn.ticks());
        }
    }

    /// The circle's damage is no hit: it neither slows nor spikes.
    pub(super) fn burn_outside_circle(&mut self) {
        let Some(circle) = self.standing.circle(self.tick, &self.rules) else { return };
        let outside = self.players().filter(|player| player.is_standing() && circle.depth(player.hunter.pos) <= 0.0);
        for id in outside.map(Player::id).collect::<Vec<_>>() {
            self.hurt(id, self.rules.tuning.rounds.circle_damage * DT);
        }
    }

    pub(super) fn respawn(&mut self, id: PlayerId, delay: u16) {
        self.respawn_moving(id, Vec3::ZERO, delay);
    }

    /// The place is chosen now and waits in the hunter, so its owner predicts the respawn.
    pub(super) fn respawn_moving(&mut self, id: PlayerId, vel: Vec3, delay: u16) {
        let at = self.players[&id].home.unwrap_or_else(|| self.choose_spawn(id));
        let Some(player) = self.players.get_mut(&id) else { return };
        player.hunter.agenda.retain(|effect| !matches!(effect, Effect::Spawn { .. }));
        let kit = player.next_kit;
        self.impose(id, Effect::Spawn { kit, at, vel }, delay);
    }

    pub(super) fn smaller_team(&self) -> Option<u8> {
        (0..2).min_by_key(|team| self.team(*team).count()).filter(|_| self.standing.mode == MatchMode::Rounds)
    }

    fn choose_spawn(&self, id: PlayerId) -> Vec3 {
        let mut rng = Pcg32::seed_from_u64(self.seed ^ u64::from(self.tick) << 8 ^ u64::from(id));
        let (profile, spawns) = (&self.players[&id].profile, &self.rules.arena.layout.spawn);
        let has_own = profile.team.is_some() && spawns.iter().any(|spawn| spawn.team == profile.team);
        let enemies = self.players.values().filter(|other| profile.is_enemy(&other.profile));
        let threats =
            enemies.filter_map(|enemy| pending_spawn(enemy).or(enemy.is_standing().then_some(enemy.hunter.pos)));
        let scored = spawns.iter().filter(|spawn| !has_own || spawn.team == profile.team).map(|spawn| {
            let room = threats.clone().map(|threat| threat.distance(spawn.at.get())).fold(SAFE_DISTANCE, f32::min);
            (room + rng.random_range(0.0..SAFE_DISTANCE / 4.0), spawn.at.get())
        });
        scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(Vec3::ZERO, |(_, at)| at)
    }

    fn finish(&mut self, winner: Winner) {
        if let Winner::Team(team) = winner {
            let wins = &mut self.standing.wins[usize::from(team)];
            *wins = wins.saturating_add(1);
        }
        self.enter(Phase::Over(winner));
        for id in self.players.keys().copied().collect::<Vec<_>>() {
            self.respawn(id, self.rules.tuning.matches.pause.ticks());
        }
    }

    pub(super) fn start_match(&mut self, mode: MatchMode) {
        self.standing = Standing { since: self.tick, ..Standing::new(mode) };
        for player in self.players.values_mut() {
            (player.profile.kills, player.profile.deaths) = (0, 0);
        }
    }

    pub(super) fn call_off(&mut self, mode: MatchMode) {
        self.start_match(mode);
        let tuning = &self.rules.tuning;
        for (team, player) in [0, 1]
            .into_iter()
            .cycle()
            .zip(self.players.values_mut().filter(|player| !tuning.hunter[player.next_kit].npc))
        {
            (player.profile.team, player.home) = ((mode == MatchMode::Rounds).then_some(team), None);
        }
        self.finish(Winner::Draw);
    }

    fn start_next(&mut self) {
        if self.standing.champion(&self.rules).is_some() {
            self.start_match(self.standing.mode);
        } else {
            self.enter(Phase::Waiting);
        }
    }

    fn enter(&mut self, phase: Phase) {
        (self.standing.phase, self.standing.since) = (phase, self.tick);
    }

    fn team(&self, team: u8) -> impl Iterator<Item = &Player> {
        self.players().filter(move |player| player.profile.team == Some(team))
    }
}

fn pending_spawn(player: &Player) -> Option<Vec3> {
    player.hunter.agenda.effects().find_map(|effect| match effect {
        Effect::Spawn { at, .. } => Some(*at),
        _ => None,
    })
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
