//! Opens a replay, and unpacks its stretches on demand.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use swoop_shared::arena::Arena;
use swoop_shared::file::{FileError, REPLAY_MAGIC};
use swoop_shared::rules::{Rules, RulesText};
use swoop_shared::time::Tick;

use crate::format::{Chunk, FORMAT, Header, MAX_CHUNK_BYTES, STRETCH_TICKS};
use crate::tracks::{Applied, Frame, FrameColumns, InputColumns, Links};

const MAX_FILE_BYTES: u64 = 2 << 30;

pub struct Replay {
    pub name: String,
    pub format: u16,
    pub header: Header,
    /// The rules before tick 0.
    pub rules: Arc<Rules>,
    pub stretches: Vec<Stretch>,
    /// False if the file was cut short. It then plays to its last whole stretch.
    pub complete: bool,
}

pub struct Stretch {
    pub ticks: Range<Tick>,
    pub rules: Arc<Rules>,
    frames: Vec<u8>,
    inputs: Option<[Vec<u8>; 2]>,
    links: Option<Vec<u8>>,
}

impl Replay {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| FileError(format!("cannot read {name}: {error}")))?;
        Self::read(name, file)
    }

    pub fn read(name: String, mut source: impl Read) -> Result<Self, FileError> {
        let mut take = |limit: u64| {
            let mut bytes = Vec::new();
            source
                .by_ref()
                .take(limit)
                .read_to_end(&mut bytes)
                .map(|_| bytes)
                .map_err(|error| FileError(format!("cannot read {name}: {error}")))
        };
        let format = match take(REPLAY_MAGIC.len() as u64 + 2)?.strip_prefix(REPLAY_MAGIC) {
            Some(&[low, high]) => u16::from_le_bytes([low, high]),
            _ => return Err(FileError(format!("{name} is not a Swoop replay"))),
        };
        if !(1..=FORMAT).contains(&format) {
            return Err(FileError(format!(
                "{name} has replay format {format}, and this release reads up to {FORMAT}; use the Swoop that recorded it, or a later one"
            )));
        }
        let bytes = take(MAX_FILE_BYTES)?;
        if bytes.len() as u64 == MAX_FILE_BYTES {
            return Err(FileError(format!("{name} is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)));
        }
        Self::parse(&name, format, &bytes)
    }

    fn parse(name: &str, format: u16, mut bytes: &[u8]) -> Result<Self, FileError> {
        let damaged = |what: &str| FileError(format!("{name} is damaged: {what}"));
        let read_rules =
            |text: RulesText, old: &Arena| text.read_after(old).map(Arc::new).map_err(|error| damaged(&error.0));
        let mut parts = std::iter::from_fn(|| {
            let (part, rest) = postcard::take_from_bytes::<Chunk>(bytes).ok()?;
            bytes = rest;
            Some(part)
        });
        let Some(Chunk::Header(header)) = parts.next() else { return Err(damaged("it ends before its header does")) };
        let header: Option<Header> = decompress(header).and_then(|json| serde_json::from_slice(&json).ok());
        let header = header.ok_or_else(|| damaged("its header cannot be read"))?;

        let mut rules = read_rules(header.rules.clone(), &Arena::default())?;
        let mut replay = Self {
            name: name.to_owned(),
            format,
            header,
            rules: Arc::clone(&rules),
            stretches: Vec::new(),
            complete: false,
        };
        let mut links = None;
        for part in parts {
            match part {
                Chunk::Links(packed) => links = Some(packed.to_vec()),
                Chunk::Rules(text) => {
                    rules = read_rules(
                        decode(text).ok_or_else(|| damaged("a change of rules cannot be read"))?,
                        &rules.arena,
                    )?
                }
                Chunk::Stretch { ticks, frames, inputs } if (1..=STRETCH_TICKS).contains(&usize::from(ticks)) => {
                    let ticks = replay.ticks()..replay.ticks().saturating_add(ticks.into());
                    let (frames, inputs) = (frames.to_vec(), inputs.map(|tracks| tracks.map(<[u8]>::to_vec)));
                    replay.stretches.push(Stretch {
                        ticks,
                        rules: Arc::clone(&rules),
                        frames,
                        inputs,
                        links: links.take(),
                    });
                }
                part => {
                    replay.complete = matches!(part, Chunk::End);
                    break;
                }
            }
        }
        Ok(replay)
    }

    pub fn ticks(&self) -> Tick {
        self.stretches.last().map_or(0, |stretch| stretch.ticks.end)
    }

    /// The stretch that holds a tick.
    pub fn stretch_at(&self, tick: Tick) -> Option<&Stretch> {
        self.stretches.get(self.stretches.partition_point(|stretch| stretch.ticks.end <= tick))
    }

    pub fn frames(&self, stretch: &Stretch) -> Result<Vec<Frame>, FileError> {
        let unpack = || {
            let mut frames = decode::<FrameColumns>(&stretch.frames)?.unpack(stretch.ticks.len())?;
            stretch.links.iter().try_for_each(|links| decode::<Links>(links)?.add_to(&mut frames))?;
            Some(frames)
        };
        unpack().ok_or_else(|| self.damaged(stretch))
    }

    pub fn applied(&self, stretch: &Stretch) -> Result<Vec<Applied>, FileError> {
        let unpack = |[inputs, checksums]: &[Vec<u8>; 2]| {
            decode::<InputColumns>(inputs)?.unpack(&decode(checksums)?, stretch.ticks.len())
        };
        stretch.inputs.as_ref().and_then(unpack).ok_or_else(|| self.damaged(stretch))
    }

    fn damaged(&self, stretch: &Stretch) -> FileError {
        FileError(format!("{} is damaged in ticks {} to {}", self.name, stretch.ticks.start, stretch.ticks.end - 1))
    }
}

fn decompress(packed: &[u8]) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    zstd::Decoder::with_buffer(packed).ok()?.take(MAX_CHUNK_BYTES).read_to_end(&mut bytes).ok().map(|_| bytes)
}

fn decode<T: DeserializeOwned>(packed: &[u8]) -> Option<T> {
    postcard::from_bytes(&decompress(packed)?).ok()
}
