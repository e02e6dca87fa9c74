//! Writes a replay as the match runs. Packing and writing happen on a thread, so that a slow disk holds up no tick
//! until it is a minute behind.

use std::io::{self, Write};
use std::mem::take;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use serde::Serialize;

use super::moment::{Frames, Inputs};
use super::{Applied, FORMAT, Header, MAGIC, Moment, Part, STRETCH_TICKS};
use crate::event::PlayerId;
use crate::game::{Board, Match, Profile, Standing};
use crate::rules::Rules;
use crate::time::Tick;

const COMPRESSION_LEVEL: i32 = 9;
/// How many stretches may wait for the disk: a minute of them.
const BACKLOG: usize = 20;

enum Job {
    Rules(Arc<Rules>),
    Stretch(Vec<Moment>, Vec<Applied>),
}

pub struct Writer {
    jobs: SyncSender<Job>,
    thread: JoinHandle<io::Result<()>>,
    rules: Arc<Rules>,
    board: Board,
    moments: Vec<Moment>,
    applied: Vec<Applied>,
}

impl Writer {
    pub fn new(
        out: impl Write + Send + 'static,
        rules: Arc<Rules>,
        first_tick: Tick,
        witness: Option<PlayerId>,
        snapshot: Option<String>,
    ) -> Self {
        let (jobs, queue) = sync_channel(BACKLOG);
        let (release, fields) = (env!("CARGO_PKG_VERSION").to_owned(), Applied::fields().map(str::to_owned).collect());
        let first_rules = Arc::clone(&rules);
        let thread = thread::spawn(move || {
            write(out, &Header { release, first_tick, rules: first_rules.text(), witness, snapshot, fields }, &queue)
        });
        Self { jobs, thread, rules, board: Board::default(), moments: Vec::new(), applied: Vec::new() }
    }

    /// Adds a tick, and fills in its bulletins.
    pub fn push<'a>(
        &mut self,
        mut moment: Moment,
        applied: Option<Applied>,
        rules: &Arc<Rules>,
        profiles: impl Iterator<Item = &'a Profile> + Clone,
        standing: &Standing,
    ) {
        if !Arc::ptr_eq(rules, &self.rules) {
            self.end_stretch();
            self.rules = Arc::clone(rules);
            self.send(Job::Rules(Arc::clone(rules)));
        }
        moment.bulletins = self.board.follow(profiles, standing);
        self.moments.push(moment);
        self.applied.extend(applied);
        if self.moments.len() == STRETCH_TICKS {
            self.end_stretch();
        }
    }

    /// Whether writing has stopped on an error, which `finish` returns.
    pub fn has_failed(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_stretch();
        drop(self.jobs);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the writing thread panicked")))
    }

    fn end_stretch(&mut self) {
        if !self.moments.is_empty() {
            self.board = Board::default();
            let stretch = Job::Stretch(take(&mut self.moments), take(&mut self.applied));
            self.send(stretch);
        }
    }

    fn send(&self, job: Job) {
        // It fails only once the thread has ended, and the thread's own error says why.
        drop(self.jobs.send(job));
    }
}

/// Records both tracks of a match, from its next tick on.
pub struct Recorder(pub Writer);

impl Recorder {
    pub fn new(out: impl Write + Send + 'static, game: &Match) -> Self {
        Self(Writer::new(out, Arc::clone(game.rules()), game.now() + 1, None, Some(game.snapshot())))
    }

    /// Adds the match's last tick.
    pub fn record(&mut self, game: &Match) {
        let poses = game.players().map(|player| player.pose(&game.rules().tuning).into()).collect();
        let moment = Moment { poses, events: game.events().to_vec(), ..Moment::default() };
        self.0.push(moment, Some(Applied::of(game)), game.rules(), game.profiles(), game.standing());
    }
}

fn write(mut out: impl Write, header: &Header, jobs: &Receiver<Job>) -> io::Result<()> {
    let mut compressor = zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?;
    compressor.include_checksum(true)?;
    out.write_all(&[&MAGIC[..], &FORMAT.to_le_bytes()].concat())?;
    let mut put = |part: Part| out.write_all(&encode(&part)?).and_then(|()| out.flush());

    put(Part::Header(&compressor.compress(&serde_json::to_vec(header)?)?))?;
    for job in jobs {
        match job {
            Job::Rules(rules) => put(Part::Rules(&compressor.compress(&encode(&rules.text())?)?))?,
            Job::Stretch(moments, applied) => {
                let (inputs, checksums) = Inputs::pack(&applied);
                let frames = compressor.compress(&encode(&Frames::pack(&moments))?)?;
                let inputs = [compressor.compress(&encode(&inputs)?)?, compressor.compress(&encode(&checksums)?)?];
                let inputs = (!applied.is_empty()).then_some([&inputs[0][..], &inputs[1][..]]);
                put(Part::Stretch { ticks: moments.len() as u16, frames: &frames, inputs })?;
            }
        }
    }
    put(Part::End)
}

fn encode(value: &impl Serialize) -> io::Result<Vec<u8>> {
    postcard::to_stdvec(value).map_err(io::Error::other)
}
