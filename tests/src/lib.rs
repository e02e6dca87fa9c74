//! What the crates' tests share. It starts Swoop's real binaries, and ends each one that it started.
//! It also damages what readers are given:
//!
//! ```
//! use swoop_shared::{file::Source, tuning::Tuning};
//! use swoop_tests::damage::{NAME, assert_survives};
//!
//! assert_survives(100, b"glider.speed = 9", |bytes| {
//!     Tuning::default().overlaid(&Source::new(NAME, String::from_utf8_lossy(bytes))).map(drop)
//! });
//! ```

pub mod damage;

use std::cell::RefCell;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use std::{env, thread};

/// No test waits longer than this for anything.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// A command for one of the workspace's binaries, which `cargo test` builds beside the tests.
pub fn binary(name: &str) -> Command {
    let tests = env::current_exe().expect("a test has a path");
    let path: PathBuf = tests.ancestors().nth(2).expect("tests are in target/PROFILE/deps").join(name);
    assert!(path.exists(), "{} is not built; run `cargo test` for the whole workspace", path.display());
    let (mut command, path_for_settings) = (Command::new(&path), path.with_file_name("test-settings"));
    // The user's own settings must neither sway a test nor be changed by one.
    command.env("NO_COLOR", "1").env_remove("RUST_LOG").env("XDG_CONFIG_HOME", path_for_settings);
    command
}

/// A file as release 0.1.0 wrote or read it.
pub fn stored(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "stored", "0.1.0", name].iter().collect()
}

/// Runs a command that must fail with this status, print nothing on standard output, and say these words.
#[track_caller]
pub fn assert_refuses(command: &mut Command, status: i32, words: &[&str]) {
    let output = command.output().expect("it starts");
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{command:?}: {error}");
    assert!(output.stdout.is_empty() && !error.contains("panicked"), "{command:?}: {error}");
    assert!(words.iter().all(|word| error.contains(word)), "{command:?}: expected {words:?} in: {error}");
}

/// Runs a command that must succeed and print one JSON value.
#[track_caller]
pub fn json(command: &mut Command) -> serde_json::Value {
    let output = command.output().expect("it starts");
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("standard output is JSON")
}

/// A running process, which is ended when this is dropped.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
    /// The lines that have come, and that nobody has waited for yet.
    unclaimed: RefCell<Vec<String>>,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
    }

    /// Starts a server on a free loopback port, and returns it with its address.
    pub fn server(args: &[&str]) -> (Self, String) {
        Self::listening(binary("swoop-server").args(["--bind", "127.0.0.1:0"]).args(args))
    }

    pub fn listening(command: &mut Command) -> (Self, String) {
        let server = Self::start(command);
        let address = server.wait_for("listening on ").rsplit(' ').next().expect("an address follows").to_owned();
        (server, address)
    }

    /// Waits for a line, on either output, that holds `text`.
    #[track_caller]
    pub fn wait_for(&self, text: &str) -> String {
        let (deadline, mut seen) = (Instant::now() + PATIENCE, self.unclaimed.borrow_mut());
        loop {
            if let Some(index) = seen.iter().position(|line| line.contains(text)) {
                return seen.remove(index);
            }
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            let line = line.unwrap_or_else(|_| panic!("no line held {text:?}:\n{}", seen.join("\n")));
            seen.push(line);
        }
    }

    /// Both outputs are left as the command has them.
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::null()).spawn().unwrap_or_else(|error| {
            panic!("cannot start {command:?}: {error}; `scripts/setup` installs what tests need")
        });
        let (sender, lines) = channel();
        child.stdout.take().into_iter().for_each(|output| forward(output, sender.clone()));
        child.stderr.take().into_iter().for_each(|output| forward(output, sender.clone()));
        Self { child, lines, unclaimed: RefCell::default() }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends SIGTERM, and waits for the end.
    pub fn terminate(&mut self) -> ExitStatus {
        signal(self.id(), "TERM");
        self.wait()
    }

    pub fn wait(&mut self) -> ExitStatus {
        eventually("the process to end", || self.child.try_wait().expect("it is a child"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

pub fn signal(process: u32, name: &str) {
    assert!(Command::new("kill").args(["-s", name, &process.to_string()]).status().expect("kill runs").success());
}

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(answer) = answer() {
            return answer;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("gave up waiting for {what}");
}

fn forward(output: impl Read + Send + 'static, lines: Sender<String>) {
    thread::spawn(move || BufReader::new(output).lines().map_while(Result::ok).for_each(|line| drop(lines.send(line))));
}
