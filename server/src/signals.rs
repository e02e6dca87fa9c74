//! The signals that stop a dedicated server.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A flag that SIGINT, SIGTERM and SIGHUP set. A SIGHUP that is ignored, as under `nohup`, stays so.
pub fn stop_flag() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    flag::register(SIGINT, Arc::clone(&stop))?;
    flag::register(SIGTERM, Arc::clone(&stop))?;
    #[cfg(unix)]
    if !ignores_hangup() {
        flag::register(signal_hook::consts::SIGHUP, Arc::clone(&stop))?;
    }
    Ok(stop)
}

/// Only unsafe code can ask the system. A child inherits what is ignored, so one is sent the signal instead.
#[cfg(unix)]
fn ignores_hangup() -> bool {
    use std::process::{Command, Stdio};
    let child = Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).env_clear().stderr(Stdio::null()).status();
    child.is_ok_and(|status| status.success())
}
