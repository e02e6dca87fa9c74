//! Reports to the Agones sidecar, over its REST interface.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use bevy::log::{info, warn};

use super::monitor::Monitor;

const INTERVAL: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(20);

pub struct Agones {
    /// The sidecar's port on localhost.
    pub port: u16,
    /// The server ends once it has been played on and then empty for this long.
    pub linger: Duration,
}

impl Agones {
    /// Says ready once the server ticks, and healthy while it does. Ends with `stop`, which it sets itself once the
    /// players have gone, so that the fleet replaces the server.
    pub fn report(&self, monitor: &Monitor, stop: &AtomicBool) {
        let (mut ready, mut next_call, mut last_played) = (false, Instant::now(), None);
        while !stop.load(Ordering::Relaxed) {
            thread::sleep(POLL);
            last_played = monitor.has_clients().then(Instant::now).or(last_played);
            if last_played.is_some_and(|when| !monitor.has_clients() && when.elapsed() >= self.linger) {
                info!("everyone has left");
                stop.store(true, Ordering::Relaxed);
            } else if monitor.is_healthy() && Instant::now() >= next_call {
                // The sidecar may start after the server, so `ready` is repeated until it is heard.
                ready = ready || self.call("ready");
                self.call("health");
                next_call = Instant::now() + INTERVAL;
            }
        }
        self.call("shutdown");
    }

    fn call(&self, path: &str) -> bool {
        let request = minreq::post(format!("http://localhost:{}/{path}", self.port))
            .with_header("Content-Type", "application/json");
        let status = request.with_body("{}").with_timeout(1).send().map(|response| response.status_code);
        if !matches!(status, Ok(200)) {
            warn!(path, ?status, "the Agones sidecar did not take a call");
        }
        matches!(status, Ok(200))
    }
}
