//! Writes a replay as the match runs. Opening, packing and writing happen on a thread, so no tick waits for the disk.

use std::io::{self, Write};
use std::mem::take;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use swoop_output::Output;
use swoop_shared::combat::Area;
use swoop_shared::event::PlayerId;
use swoop_shared::file::{FileError, REPLAY_MAGIC};
use swoop_shared::game::{Match, MatchState, Profile, Scoreboard};
use swoop_shared::rules::Rules;
use swoop_shared::time::{TICK_HZ, Tick};

use crate::format::{Chunk, FORMAT, Header, STRETCH_TICKS};
use crate::tracks::{Applied, Frame, FrameColumns, InputColumns, LinkSample, Links};

const COMPRESSION_LEVEL: i32 = 9;
/// How many ticks may wait for the disk.
const MAX_BACKLOG: usize = 60 * TICK_HZ as usize;

enum Job {
    /// The old ones and the new.
    Rules(Arc<Rules>, Arc<Rules>),
    Stretch(Vec<Frame>, Vec<Applied>),
    End,
}

/// Dropped without [`Writer::close`], it leaves a replay that was cut short.
pub struct Writer {
    /// `None` once no more is to be written.
    jobs: Option<Sender<Job>>,
    /// In a mutex only so that a writer can be an ECS resource.
    outcome: Mutex<Receiver<io::Result<()>>>,
    /// The ticks that the thread has been given and has yet to write.
    backlog: Arc<AtomicUsize>,
    rules: Arc<Rules>,
    scoreboard: Scoreboard,
    frames: Vec<Frame>,
    applied: Vec<Applied>,
}

/// A file to record into, which may replace another replay.
pub fn create(path: &Path) -> Result<Output, FileError> {
    Output::create(path, "a replay", |start| start.starts_with(REPLAY_MAGIC))
}

impl Writer {
    pub fn new(
        open: impl FnOnce() -> Result<Output, FileError> + Send + 'static,
        rules: Arc<Rules>,
        first_tick: Tick,
        witness: Option<PlayerId>,
        saved_match: Option<String>,
    ) -> Self {
        let ((jobs, queue), (report, outcome)) = (channel(), channel());
        let (release, fields) = (env!("CARGO_PKG_VERSION").to_owned(), Applied::fields().map(str::to_owned).collect());
        let (first_rules, backlog) = (Arc::clone(&rules), Arc::new(AtomicUsize::new(0)));
        let unwritten = Arc::clone(&backlog);
        // A thread that cannot start drops `report`, which `outcome` takes for an error.
        drop(thread::Builder::new().spawn(move || {
            let header = Header { release, first_tick, rules: first_rules.text(), witness, saved_match, fields };
            report.send(open().map_err(io::Error::other).and_then(|out| write(out, &header, &queue, &unwritten)))
        }));
        let (scoreboard, frames, applied) = Default::default();
        Self { jobs: Some(jobs), outcome: Mutex::new(outcome), backlog, rules, scoreboard, frames, applied }
    }

    /// Adds a tick, and fills in its updates.
    pub fn push<'a>(
        &mut self,
        mut frame: Frame,
        applied: Option<Applied>,
        rules: &Arc<Rules>,
        profiles: impl Iterator<Item = &'a Profile> + Clone,
        state: &MatchState,
        areas: impl Iterator<Item = Area>,
    ) {
        if !Arc::ptr_eq(rules, &self.rules) {
            self.end_stretch();
            let old = std::mem::replace(&mut self.rules, Arc::clone(rules));
            self.send(Job::Rules(old, Arc::clone(rules)));
        }
        frame.updates = self.scoreboard.follow(profiles, state, areas);
        self.frames.push(frame);
        self.applied.extend(applied);
        if self.frames.len() == STRETCH_TICKS {
            self.end_stretch();
        }
    }

    /// Whether a minute of ticks waits for the disk.
    pub fn is_behind(&self) -> bool {
        self.backlog.load(Ordering::Relaxed) > MAX_BACKLOG
    }

    /// For a match in virtual time, which can outrun any disk: waits until it is not behind.
    pub fn catch_up(&self) -> io::Result<()> {
        while self.is_behind() {
            self.outcome(Duration::from_millis(1)).transpose()?;
        }
        Ok(())
    }

    /// Ends the replay, and does not wait for the disk.
    pub fn close(&mut self) {
        self.end_stretch();
        self.send(Job::End);
        self.cut();
    }

    /// Takes no more ticks. Those that wait are written if the disk recovers.
    pub fn cut(&mut self) {
        self.jobs = None;
    }

    /// How writing ended, if it does within `patience`. It is told once.
    pub fn outcome(&self, patience: Duration) -> Option<io::Result<()>> {
        match self.outcome.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(patience) {
            Ok(outcome) => Some(outcome),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => Some(Err(io::Error::other("the writing thread is gone"))),
        }
    }

    /// Ends the replay, and waits until it is written.
    pub fn finish(mut self) -> io::Result<()> {
        self.close();
        self.outcome(Duration::MAX).unwrap_or(Ok(()))
    }

    fn end_stretch(&mut self) {
        if !self.frames.is_empty() {
            self.scoreboard = Scoreboard::default();
            self.backlog.fetch_add(self.frames.len(), Ordering::Relaxed);
            let stretch = Job::Stretch(take(&mut self.frames), take(&mut self.applied));
            self.send(stretch);
        }
    }

    fn send(&self, job: Job) {
        // It fails only once the thread has ended, and the thread's own error says why.
        drop(self.jobs.as_ref().map(|jobs| jobs.send(job)));
    }
}

/// Records both tracks of a match, from its next tick on.
pub struct Recorder(pub Writer);

impl Recorder {
    pub fn new(open: impl FnOnce() -> Result<Output, FileError> + Send + 'static, game: &Match) -> Self {
        Self(Writer::new(open, Arc::clone(game.rules()), game.now() + 1, None, Some(game.save())))
    }

    /// Adds the match's last tick, and the state of each client's link on it.
    pub fn record<'a>(&mut self, game: &Match, links: impl IntoIterator<Item = &'a LinkSample>) {
        let is_news =
            |link: &&LinkSample| link.is_waited_for || link.corrections > 0 || game.now().is_multiple_of(TICK_HZ);
        let links = links.into_iter().filter(is_news).cloned().collect();
        let poses = game.players().map(|player| player.pose(&game.rules().tuning)).collect();
        let frame = Frame { poses, events: game.events().to_vec(), links, ..Frame::default() };
        self.0.push(frame, Some(Applied::of(game)), game.rules(), game.profiles(), game.state(), game.areas());
    }
}

fn write(mut out: Output, header: &Header, jobs: &Receiver<Job>, backlog: &AtomicUsize) -> io::Result<()> {
    let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    out.write_all(&[&REPLAY_MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
    let mut put = |chunk: Chunk| out.write_all(&encode(&chunk)?);

    put(Chunk::Header(&compressor.compress(&serde_json::to_vec(header)?)?))?;
    for job in jobs {
        match job {
            Job::Rules(old, rules) => put(Chunk::Rules(&compressor.compress(&encode(&rules.text_after(&old))?)?))?,
            Job::Stretch(frames, applied) => {
                if let Some(links) = Links::pack(&frames) {
                    put(Chunk::Links(&compressor.compress(&encode(&links)?)?))?;
                }
                let (inputs, checksums) = InputColumns::pack(&applied);
                let packed = compressor.compress(&encode(&FrameColumns::pack(&frames))?)?;
                let inputs = [compressor.compress(&encode(&inputs)?)?, compressor.compress(&encode(&checksums)?)?];
                let inputs = (!applied.is_empty()).then_some([&inputs[0][..], &inputs[1][..]]);
                put(Chunk::Stretch { ticks: frames.len() as u16, frames: &packed, inputs })?;
                backlog.fetch_sub(frames.len(), Ordering::Relaxed);
            }
            Job::End => return put(Chunk::End).and_then(|()| out.commit()),
        }
    }
    Ok(())
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}
