//! Standard output and error for a program that must not wait for them. A thread writes each, and what does not fit
//! its queue, or cannot be written, is lost.

use std::io::{self, IsTerminal, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use bevy::log::tracing_subscriber::{self, EnvFilter};

/// How many lines may wait for each stream.
const MAX_WAITING: usize = 1024;
/// How long a program that is ending waits for them.
const PATIENCE: Duration = Duration::from_millis(250);
/// Lightyear logs ordinary packet loss as errors, and its other troubles reach the game as a status.
const LOG_FILTER: &str = "warn,swoop=info,lightyear=off,wgpu=error,naga=warn,bevy_render=error,bevy_pbr=error";

static OUT: LazyLock<Queue> = LazyLock::new(|| Queue::to(io::stdout()));
static ERR: LazyLock<Queue> = LazyLock::new(|| Queue::to(io::stderr()));
/// The lines in both queues.
static WAITING: AtomicUsize = AtomicUsize::new(0);

struct Queue(SyncSender<Vec<u8>>);

impl Queue {
    fn to(mut stream: impl Write + Send + 'static) -> Self {
        let (queue, lines) = sync_channel::<Vec<u8>>(MAX_WAITING);
        thread::spawn(move || {
            for line in lines {
                drop(stream.write_all(&line));
                WAITING.fetch_sub(1, Ordering::Relaxed);
            }
        });
        Self(queue)
    }

    fn push(&self, line: Vec<u8>) {
        WAITING.fetch_add(1, Ordering::Relaxed);
        if self.0.try_send(line).is_err() {
            WAITING.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.push(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Prints a line on standard output.
pub fn say(line: &str) {
    OUT.push(format!("{line}\n").into());
}

/// Sends the log to standard error, filtered by `RUST_LOG`. A program that has set up its own log keeps that.
pub fn start_log() {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new(LOG_FILTER));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(io::stderr().is_terminal());
    drop(log.with_writer(|| &*ERR).try_init());
}

/// Gives what waits a moment to be written, and says whether it was.
pub(crate) fn flush() -> bool {
    let began = Instant::now();
    while WAITING.load(Ordering::Relaxed) > 0 {
        if began.elapsed() > PATIENCE {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
    }
    true
}
