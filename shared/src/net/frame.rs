//! The one unreliable message that shows a client a tick: packed poses, numbered events, and its own state.

use serde::{Deserialize, Serialize};

use super::bits::{Packer, Unpacker};
use super::truth::Truth;
use crate::event::{Event, PlayerId};
use crate::hunter::Stance;
use crate::math::{Vec3, pack_yaw, unpack_yaw};
use crate::pose::{Marks, Pose};
use crate::time::Tick;
use crate::tuning::PartId;

/// The most poses and events in a frame. Together they fit one packet.
pub const MAX_POSES: usize = 32;
pub const MAX_EVENTS: usize = 14;

/// No frame is a difference from one older than this.
pub const MAX_BASELINE_AGE: Tick = 60;
/// For the columns of [`PackedPose::columns`].
const ORDERS: [u32; 10] = [4, 3, 4, 2, 1, 1, 2, 0, 2, 5];

/// Positions travel in steps of 1.6 cm.
const STEPS_PER_METRE: f32 = 64.0;

/// It shows the tick that its packet names.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frame {
    /// The receiver's own state, unless it guessed that.
    pub truth: Option<Box<Truth>>,
    /// The receiver's own health.
    pub health: u32,
    /// How full its hit-slow bucket is, in 255ths.
    pub bucket: u8,
    /// The longest recent run of the receiver's input packets that went missing. `None` until its inputs arrive.
    pub input_gap: Option<u8>,
    /// The ticks back to the acknowledged frame that the poses are differences from, or 0 for none.
    pub baseline_age: u8,
    /// The nearest hunters, by [`pack_poses`].
    pub poses: Vec<u8>,
    /// The number of the oldest event that the server still offers.
    pub first_event: u32,
    pub events: Vec<NumberedEvent>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct NumberedEvent {
    /// Its number, less the frame's `first_event`.
    pub index: u16,
    /// The ticks from it to the frame.
    pub age: u16,
    pub player: PlayerId,
    pub event: Event,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PackedPose {
    id: PlayerId,
    pos: [i32; 3],
    facing: i8,
    stance: Stance,
    marks: Marks,
    health: u8,
    teleports: u8,
    swing: Option<(PartId, u8)>,
}

impl PackedPose {
    pub fn id(&self) -> PlayerId {
        self.id
    }

    /// Everything but the id, as numbers that change little from tick to tick. Replays store these, in this order.
    pub fn columns(&self) -> [i32; 10] {
        let ([x, y, z], (attack, progress)) =
            (self.pos, self.swing.map_or((0, 0), |(attack, progress)| (i32::from(attack) + 1, progress)));
        [
            x,
            y,
            z,
            self.facing.into(),
            self.stance as i32,
            self.marks.bits().into(),
            self.health.into(),
            self.teleports.into(),
            attack,
            progress.into(),
        ]
    }

    pub fn from_columns(id: PlayerId, columns: [i32; 10]) -> Self {
        let [x, y, z, facing, stance, marks, health, teleports, attack, progress] = columns;
        Self {
            id,
            pos: [x, y, z],
            facing: facing as i8,
            stance: Stance::from_repr(stance as usize).unwrap_or_default(),
            marks: Marks::from_bits_truncate(marks as u16),
            health: health as u8,
            teleports: teleports as u8,
            swing: (attack > 0).then(|| ((attack - 1) as PartId, progress as u8)),
        }
    }
}

impl From<Pose> for PackedPose {
    fn from(pose: Pose) -> Self {
        let pack_share = |share: f32| (share * f32::from(u8::MAX)).ceil() as u8;
        Self {
            id: pose.id,
            pos: (pose.pos * STEPS_PER_METRE).round().as_ivec3().into(),
            facing: pack_yaw(pose.facing),
            stance: pose.stance,
            marks: pose.marks,
            health: pack_share(pose.health),
            teleports: pose.teleports,
            swing: pose.swing.map(|(attack, progress)| (attack, pack_share(progress))),
        }
    }
}

impl From<PackedPose> for Pose {
    fn from(packed: PackedPose) -> Self {
        let unpack_share = |share: u8| f32::from(share) / f32::from(u8::MAX);
        Self {
            id: packed.id,
            pos: Vec3::from(packed.pos.map(|steps| steps as f32)) / STEPS_PER_METRE,
            facing: unpack_yaw(packed.facing),
            stance: packed.stance,
            marks: packed.marks,
            health: unpack_share(packed.health),
            teleports: packed.teleports,
            swing: packed.swing.map(|(attack, progress)| (attack, unpack_share(progress))),
        }
    }
}

/// Packs poses as differences from those of an earlier frame. Both lists are in order of id.
pub fn pack_poses(poses: &[PackedPose], baseline: &[PackedPose]) -> Vec<u8> {
    let (mut packer, mut next_id) = (Packer::default(), 0);
    packer.number(poses.len() as u32, 3);
    for pose in poses {
        packer.number(u32::from(pose.id) - next_id, 0);
        packer.row(&columns_in(baseline, pose.id), &pose.columns(), &ORDERS);
        next_id = u32::from(pose.id) + 1;
    }
    packer.finish()
}

pub fn unpack_poses(bytes: &[u8], baseline: &[PackedPose]) -> Option<Vec<PackedPose>> {
    let (mut unpacker, mut next_id) = (Unpacker::new(bytes), 0_u32);
    let count = unpacker.number(3)?;
    let next = |_| {
        let id = PlayerId::try_from(next_id.checked_add(unpacker.number(0)?)?).ok()?;
        next_id = u32::from(id) + 1;
        Some(PackedPose::from_columns(id, unpacker.row(&columns_in(baseline, id), &ORDERS)?))
    };
    (0..count).map(next).collect()
}

fn columns_in(poses: &[PackedPose], id: PlayerId) -> [i32; 10] {
    poses.binary_search_by_key(&id, PackedPose::id).map_or([0; 10], |index| poses[index].columns())
}
