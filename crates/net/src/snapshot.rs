//! The message that shows a client a tick: packed poses, numbered events, and its own state.

use std::iter::Peekable;

use serde::{Deserialize, Serialize};
use swoop_shared::arena::MoverId;
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::hunter::{Effect, Ride, Stance};
use swoop_shared::math::{Vec3, pack_share, pack_yaw, unpack_share, unpack_yaw};
use swoop_shared::pose::{Marks, Pose};
use swoop_shared::time::Tick;
use swoop_shared::tuning::PartId;

use crate::authoritative::AuthoritativeState;
use crate::bits::{Packer, Unpacker};
use crate::workarounds::round_trip::Ping;

/// The most poses and events in a snapshot.
pub const MAX_POSES: usize = 32;
pub const MAX_EVENTS: usize = 14;

/// Lightyear would cut a longer message into fragments.
const MAX_BYTES: usize = 1150;

/// No snapshot is a difference from one older than this.
pub const MAX_BASELINE_AGE: Tick = 60;
/// For the columns of [`PackedPose`].
const ORDERS: [u32; 10] = [4, 3, 4, 2, 1, 1, 2, 0, 2, 5];

/// Positions travel in steps of 1.6 cm.
const STEPS_PER_METRE: f32 = 64.0;

/// It shows the tick that its packet names.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub ping: Option<Ping>,
    /// How far the receiver's inputs reach beyond this tick. `None` until they arrive.
    pub inputs_ahead: Option<i8>,
    /// How many of its inputs the server is waiting for.
    pub behind: u8,
    /// The ticks that it has drawn from its store of waiting time.
    pub waiting_debt: u8,
    /// The effects on it that no acknowledged snapshot has told of, each with its age in ticks.
    pub scheduled: Vec<(u8, Effect)>,
    /// Its state after the last input played, unless its checksum was right.
    pub state: Option<AuthoritativeState>,
    /// Its health.
    pub health: u32,
    /// How full its hit-slow bucket is, in 255ths.
    pub bucket: u8,
    /// The ticks back to the acknowledged snapshot that the poses are differences from, or 0 for none.
    pub baseline_age: u8,
    /// The nearest hunters, by [`pack_poses`].
    pub poses: Vec<u8>,
    /// The number of the oldest event that the server still offers.
    pub first_event: u32,
    pub events: Vec<NumberedEvent>,
}

impl Snapshot {
    /// Leaves out events until it fits a packet, as all else does. They are repeated anyway.
    pub fn fitted(mut self) -> Self {
        let is_long = |snapshot: &Self| postcard::to_slice(snapshot, &mut [0; MAX_BYTES]).is_err();
        while !self.events.is_empty() && is_long(&self) {
            self.events.pop();
        }
        self
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct NumberedEvent {
    /// Its number, less the snapshot's `first_event`.
    pub index: u16,
    /// The ticks from it to the snapshot.
    pub age: u16,
    pub player: PlayerId,
    pub event: Event,
}

/// A pose as numbers that change little from tick to tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PackedPose {
    pub id: PlayerId,
    pub columns: [i32; 10],
}

impl From<Pose> for PackedPose {
    fn from(pose: Pose) -> Self {
        let [x, y, z] = (pose.pos * STEPS_PER_METRE).round().as_ivec3().into();
        let (attack, progress) =
            pose.swing.map_or((0, 0), |(attack, share)| (i32::from(attack) + 1, pack_share(share).into()));
        // Only a rider pays for its mover and its grip.
        let grip = (pose.ride.1 * f32::from(Ride::FULL_GRIP)).round() as i32;
        let ride = if grip > 0 { grip | i32::from(pose.ride.0) << 4 } else { 0 };
        let (facing, stance, marks) =
            (pack_yaw(pose.facing).into(), pose.stance as i32 | ride << 4, pose.marks.bits().into());
        // The kit changes on a respawn, which is a teleport, so sharing that column costs it nothing.
        let (health, teleports) =
            (pack_share(pose.health).into(), i32::from(pose.teleports) | i32::from(pose.kit) << 8);
        Self { id: pose.id, columns: [x, y, z, facing, stance, marks, health, teleports, attack, progress] }
    }
}

impl From<PackedPose> for Pose {
    fn from(PackedPose { id, columns }: PackedPose) -> Self {
        let [x, y, z, facing, stance, marks, health, teleports, attack, progress] = columns;
        Self {
            id,
            kit: (teleports >> 8) as PartId,
            pos: Vec3::from([x, y, z].map(|steps| steps as f32)) / STEPS_PER_METRE,
            facing: unpack_yaw(facing as i8),
            stance: Stance::from_repr(stance as usize & 15).unwrap_or_default(),
            ride: ((stance >> 8) as MoverId, (stance >> 4 & 15) as f32 / f32::from(Ride::FULL_GRIP)),
            marks: Marks::from_bits_truncate(marks as u16),
            health: unpack_share(health as u8),
            teleports: teleports as u8,
            swing: (attack > 0).then(|| ((attack - 1) as PartId, unpack_share(progress as u8))),
        }
    }
}

/// Packs poses as differences from those of an earlier snapshot. Both lists are in order of id.
pub fn pack_poses<'a>(
    poses: impl ExactSizeIterator<Item = &'a PackedPose>,
    baseline: impl Iterator<Item = &'a PackedPose>,
) -> Vec<u8> {
    let (mut packer, mut next_id, mut baseline) = (Packer::default(), 0, baseline.peekable());
    packer.number(poses.len() as u32, 3);
    for pose in poses {
        // Most often it is the baseline's next hunter, which takes one bit.
        let follows = baseline.peek().is_some_and(|next| next.id == pose.id);
        packer.number(if follows { 0 } else { u32::from(pose.id) - next_id + 1 }, 0);
        packer.row(columns_in(&mut baseline, pose.id), &pose.columns, &ORDERS);
        next_id = u32::from(pose.id) + 1;
    }
    packer.finish()
}

pub fn unpack_poses(bytes: &[u8], baseline: &[PackedPose]) -> Option<Vec<PackedPose>> {
    let (mut unpacker, mut next_id, mut baseline) = (Unpacker::new(bytes), 0_u32, baseline.iter().peekable());
    let count = unpacker.number(3)?;
    let next = |_| {
        let id = match unpacker.number(0)?.checked_sub(1) {
            None => baseline.peek()?.id,
            Some(skipped) => PlayerId::try_from(next_id.checked_add(skipped)?).ok()?,
        };
        next_id = u32::from(id) + 1;
        Some(PackedPose { id, columns: unpacker.row(columns_in(&mut baseline, id), &ORDERS)? })
    };
    (0..count).map(next).collect()
}

/// Moves on to `id`. A hunter that the baseline lacks is a difference from zeros.
fn columns_in<'a>(baseline: &mut Peekable<impl Iterator<Item = &'a PackedPose>>, id: PlayerId) -> &'a [i32; 10] {
    while baseline.next_if(|pose| pose.id < id).is_some() {}
    baseline.next_if(|pose| pose.id == id).map_or(&[0; 10], |pose| &pose.columns)
}
