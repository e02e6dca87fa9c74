//! Where a life starts. The place is chosen ahead and waits in the hunter, so that its owner predicts the respawn.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::cause::Cause;
use super::player::Player;
use super::world::World;
use crate::event::PlayerId;
use crate::hunter::{Effect, Fields};
use crate::math::Vec3;
use crate::tuning::PartId;

/// A spawn this far from every enemy is as good as any. Chance picks among the good ones.
const SAFE_DISTANCE: f32 = 25.0;

pub(super) fn at_rest(world: &mut World, id: PlayerId, delay: u16) {
    moving(world, id, Vec3::ZERO, delay);
}

/// It takes the place of any spawn that waits.
pub(super) fn moving(world: &mut World, id: PlayerId, vel: Vec3, delay: u16) {
    let player = &world.players[&id];
    let at = player.home.unwrap_or_else(|| choose_place(world, player));
    world.impose(id, Effect::Spawn { kit: player.next_kit, at, vel }, delay);
}

/// Chooses the place of a spawn that waits afresh, and says whether one does.
pub(super) fn choose_again(world: &mut World, id: PlayerId) -> bool {
    let waiting = world.players.get_mut(&id).and_then(|player| player.hunter.pending.spawn_mut().copied());
    let Some((delay, Effect::Spawn { vel, .. })) = waiting else { return false };
    moving(world, id, vel, delay);
    true
}

/// Sets the hunter of the next life, even if its spawn already waits.
pub(super) fn choose_hunter(player: &mut Player, choice: PartId) {
    player.next_kit = choice;
    let before = player.hunter;
    if let Some((delay, Effect::Spawn { kit, .. })) = player.hunter.pending.spawn_mut() {
        *kit = choice;
        let delay = *delay;
        player.interventions.add_within(Cause::Respawn, Fields::between(&before, &player.hunter), delay);
    }
}

fn choose_place(world: &World, player: &Player) -> Vec3 {
    let mut rng = Pcg32::seed_from_u64(world.seed ^ u64::from(world.tick) << 8 ^ u64::from(player.id()));
    let (profile, spawns) = (&player.profile, &world.rules.arena.layout.spawn);
    let has_own = profile.team.is_some() && spawns.iter().any(|spawn| spawn.team == profile.team);
    let enemies = world.players.values().filter(|other| profile.is_enemy(&other.profile));
    let threats = enemies.filter_map(|enemy| enemy.next_spawn().or(enemy.is_standing().then_some(enemy.hunter.pos)));
    let scored = spawns.iter().filter(|spawn| !has_own || spawn.team == profile.team).map(|spawn| {
        let room = threats.clone().map(|threat| threat.distance(spawn.at.get())).fold(SAFE_DISTANCE, f32::min);
        (room + rng.random_range(0.0..SAFE_DISTANCE / 4.0), spawn.at.get())
    });
    scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(Vec3::ZERO, |(_, at)| at)
}
