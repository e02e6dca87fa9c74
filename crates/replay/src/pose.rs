//! A pose as a replay stores it. Files hold these columns for good, whatever the network comes to send.

use swoop_shared::hunter::Stance;
use swoop_shared::math::{Vec3, pack_share, pack_yaw, unpack_share, unpack_yaw};
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::tuning::PartId;

use crate::columns::Row;

/// The first columns are the position, which changes smoothly.
pub const SMOOTH_COLUMNS: usize = 3;
const STEPS_PER_METRE: f32 = 64.0;

pub fn to_row(pose: &Pose) -> Row<10> {
    let Pose { id, kit: _, ride: _, pos, facing, stance, marks, health, teleports, swing } = *pose;
    let [x, y, z] = (pos * STEPS_PER_METRE).round().as_ivec3().into();
    let (attack, progress) = swing.map_or((0, 0), |(attack, share)| (i32::from(attack) + 1, pack_share(share).into()));
    let (facing, marks, health) = (pack_yaw(facing).into(), marks.bits().into(), pack_share(health).into());
    (id, [x, y, z, facing, stance as i32, marks, health, teleports.into(), attack, progress])
}

/// The kit is the scoreboard's to give.
pub fn from_row((id, [x, y, z, facing, stance, marks, health, teleports, attack, progress]): Row<10>) -> Pose {
    Pose {
        id,
        kit: 0,
        ride: (0, 0.0),
        pos: Vec3::new(x as f32, y as f32, z as f32) / STEPS_PER_METRE,
        facing: unpack_yaw(facing as i8),
        stance: Stance::from_repr(stance as usize).unwrap_or_default(),
        marks: Marks::from_bits_truncate(marks as u16),
        health: unpack_share(health as u8),
        teleports: teleports as u8,
        swing: (attack > 0).then(|| ((attack - 1) as PartId, unpack_share(progress as u8))),
    }
}
