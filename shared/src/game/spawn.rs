//! Where a life starts. The place is chosen ahead and waits in the hunter, so that its owner predicts the respawn.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::cause::Cause;
use super::player::Player;
use super::world::World;
use crate::event::PlayerId;
use crate::hunter::{Fields, NextSpawn};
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
    let spawn = NextSpawn { steps: delay.saturating_add(player.behind()), kit: player.next_kit, at, vel };
    if delay == 0 {
        world.impose(id, spawn.effect());
    } else {
        world.players.entry(id).and_modify(|player| announce(player, spawn));
    }
}

/// Chooses the place of a spawn that waits afresh, and says whether one does.
pub(super) fn choose_again(world: &mut World, id: PlayerId) -> bool {
    let player = &world.players[&id];
    let Some(NextSpawn { steps, vel, .. }) = player.hunter.next_spawn else { return false };
    moving(world, id, vel, steps.saturating_sub(player.behind()));
    true
}

/// Sets the hunter of the next life, even if its spawn already waits.
pub(super) fn choose_hunter(player: &mut Player, kit: PartId) {
    player.next_kit = kit;
    if let Some(spawn) = player.hunter.next_spawn {
        announce(player, NextSpawn { kit, ..spawn });
    }
}

fn announce(player: &mut Player, spawn: NextSpawn) {
    let before = player.hunter;
    player.hunter.next_spawn = Some(spawn);
    player.interventions.add_within(Cause::Respawn, Fields::between(&before, &player.hunter), spawn.steps);
}

fn choose_place(world: &World, player: &Player) -> Vec3 {
    let mut rng = Pcg32::seed_from_u64(world.seed ^ u64::from(world.tick) << 8 ^ u64::from(player.id()));
    let (profile, spawns) = (&player.profile, world.rules.spawns_for(player.next_kit));
    let has_own = profile.team.is_some() && spawns.clone().any(|spawn| spawn.team == profile.team);
    let enemies = world.players.values().filter(|other| profile.is_enemy(&other.profile));
    let threats =
        enemies.filter_map(|enemy| enemy.next_spawn().or(enemy.is_standing().then_some(enemy.published().pos)));
    let scored = spawns.filter(|spawn| !has_own || spawn.team == profile.team).map(|spawn| {
        let room = threats.clone().map(|threat| threat.distance(spawn.at.get())).fold(SAFE_DISTANCE, f32::min);
        (room + rng.random_range(0.0..SAFE_DISTANCE / 4.0), spawn.at.get())
    });
    scored.max_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(Vec3::ZERO, |(_, at)| at)
}
