//! One tick of a replay, and how a stretch of them is stored.

use serde::{Deserialize, Serialize};
use swoop_shared::event::{Event, PlayerId};
use swoop_shared::game::{Command, Match, Player, ScoreboardUpdate};
use swoop_shared::hunter::{Hunter, fingerprint};
use swoop_shared::input::Input;
use swoop_shared::math::Vec3;
use swoop_shared::pose::Pose;

use crate::columns::Columns;
use crate::pose::{self, SMOOTH_COLUMNS};

/// The frames track.
#[derive(Debug, Clone, Default)]
pub struct Frame {
    pub poses: Vec<Pose>,
    pub events: Vec<(PlayerId, Event)>,
    /// A stretch's first tick has the whole board; later ones have its changes.
    pub updates: Vec<ScoreboardUpdate>,
    /// Where the witness's client first had itself on this tick.
    pub predicted: Option<Vec3>,
    /// Each client's once a second, and on each tick on which it was waited for or reported a correction.
    pub links: Vec<LinkSample>,
}

/// A player's link on one tick.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LinkSample {
    pub player: PlayerId,
    /// The profile of a simulated link. Empty for a real one.
    pub name: String,
    pub rtt_ms: u16,
    pub is_waited_for: bool,
    /// Those that its client has reported since the last tick.
    pub corrections: u8,
}

/// The inputs track.
#[derive(Clone, Default)]
pub struct Applied {
    pub commands: Vec<Command>,
    pub inputs: Vec<(PlayerId, Input)>,
    /// A byte for each field, over all players, then a byte for each player, over all fields. Together they point at
    /// a difference, for a tenth of what the states would take.
    pub checksums: Vec<u8>,
}

impl Applied {
    /// The match's last tick.
    pub fn of(game: &Match) -> Self {
        let mut by_field = vec![0_u8; Self::fields().count()];
        let mut by_player = Vec::new();
        for player in game.players() {
            let mut whole = 0;
            for (sum, (_, print)) in by_field.iter_mut().zip(fingerprints(player)) {
                *sum = sum.rotate_left(1) ^ print as u8;
                whole ^= (print >> 8) as u8;
            }
            by_player.push(whole);
        }
        let inputs = game.players().map(|player| (player.id(), player.input)).collect();
        Self { commands: game.commands().to_vec(), inputs, checksums: [by_field, by_player].concat() }
    }

    pub fn fields() -> impl Iterator<Item = &'static str> {
        Hunter::default().fingerprints().map(|(name, _)| name).chain(["health", "bucket", "score"])
    }
}

fn fingerprints(player: &Player) -> impl Iterator<Item = (&'static str, u64)> {
    let (vitals, score) = (&player.vitals, (player.profile.kills, player.profile.deaths));
    let rest = [
        ("health", fingerprint(&vitals.health)),
        ("bucket", fingerprint(&vitals.bucket)),
        ("score", fingerprint(&score)),
    ];
    player.hunter.fingerprints().chain(rest)
}

/// What happens on few ticks, each with its tick.
type Sparse<T> = Vec<(u16, T)>;

fn sparse<'a, M: 'a, T: Clone + 'a, I: IntoIterator<Item = &'a T>>(
    ticks: &'a [M],
    items: impl Fn(&'a M) -> I,
) -> Sparse<T> {
    (0..).zip(ticks).flat_map(|(tick, frame)| items(frame).into_iter().map(move |item| (tick, item.clone()))).collect()
}

fn spread<M, T>(items: Sparse<T>, ticks: &mut [M], put: impl Fn(&mut M, T)) -> Option<()> {
    items.into_iter().try_for_each(|(tick, item)| ticks.get_mut(usize::from(tick)).map(|frame| put(frame, item)))
}

#[derive(Serialize, Deserialize)]
pub(super) struct FrameColumns {
    poses: Columns,
    events: Sparse<(PlayerId, Event)>,
    updates: Sparse<ScoreboardUpdate>,
    predicted: Sparse<Vec3>,
}

impl FrameColumns {
    pub fn pack(frames: &[Frame]) -> Self {
        let rows = frames.iter().map(|frame| frame.poses.iter().map(pose::to_row));
        Self {
            poses: Columns::pack(rows, SMOOTH_COLUMNS),
            events: sparse(frames, |frame| &frame.events),
            updates: sparse(frames, |frame| &frame.updates),
            predicted: sparse(frames, |frame| &frame.predicted),
        }
    }

    pub fn unpack(self, ticks: usize) -> Option<Vec<Frame>> {
        let poses = |rows: Vec<_>| rows.into_iter().map(pose::from_row).collect();
        let rows = self.poses.unpack(ticks, SMOOTH_COLUMNS)?;
        let mut frames: Vec<Frame> =
            rows.into_iter().map(|rows| Frame { poses: poses(rows), ..Frame::default() }).collect();
        spread(self.events, &mut frames, |frame, event| frame.events.push(event))?;
        spread(self.updates, &mut frames, |frame, update| frame.updates.push(update))?;
        spread(self.predicted, &mut frames, |frame, pos| frame.predicted = Some(pos))?;
        let mut kits = [0; 1 << PlayerId::BITS];
        for frame in &mut frames {
            for update in &frame.updates {
                if let ScoreboardUpdate::Player(profile) = update {
                    kits[usize::from(profile.id)] = profile.kit;
                }
            }
            frame.poses.iter_mut().for_each(|pose| pose.kit = kits[usize::from(pose.id)]);
        }
        Some(frames)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Links(Sparse<LinkSample>);

impl Links {
    /// `None` if there are none.
    pub fn pack(frames: &[Frame]) -> Option<Self> {
        Some(Self(sparse(frames, |frame| &frame.links))).filter(|links| !links.0.is_empty())
    }

    pub fn add_to(self, frames: &mut [Frame]) -> Option<()> {
        spread(self.0, frames, |frame, sample| frame.links.push(sample))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct InputColumns {
    inputs: Columns,
    commands: Sparse<Command>,
}

/// Column by column, so that a field which holds still is a run of one byte.
#[derive(Serialize, Deserialize)]
pub(super) struct Checksums(Vec<Vec<u8>>);

impl InputColumns {
    pub fn pack(ticks: &[Applied]) -> (Self, Checksums) {
        let rows = ticks.iter().map(|applied| applied.inputs.iter().map(|(id, input)| (*id, input.columns())));
        let width = ticks.iter().map(|applied| applied.checksums.len()).max().unwrap_or(0);
        let column =
            |index: usize| ticks.iter().map(|applied| applied.checksums.get(index).copied().unwrap_or(0)).collect();
        (
            Self { inputs: Columns::pack(rows, 0), commands: sparse(ticks, |applied| &applied.commands) },
            Checksums((0..width).map(column).collect()),
        )
    }

    pub fn unpack(self, checksums: &Checksums, ticks: usize) -> Option<Vec<Applied>> {
        let applied = |(tick, rows): (usize, Vec<_>)| {
            let inputs = rows.into_iter().map(|(id, row)| (id, Input::from_columns(row))).collect();
            let checksums = checksums.0.iter().map(|column| column.get(tick).copied()).collect::<Option<_>>()?;
            Some(Applied { commands: Vec::new(), inputs, checksums })
        };
        let mut ticks: Vec<Applied> =
            self.inputs.unpack(ticks, 0)?.into_iter().enumerate().map(applied).collect::<Option<_>>()?;
        spread(self.commands, &mut ticks, |applied, command| applied.commands.push(command))?;
        Some(ticks)
    }
}
