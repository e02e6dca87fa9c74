//! What an operator sees of a running server: `/health`, which follows the tick, and Prometheus `/metrics`.

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use swoop_shared::net::join::Address;
use tiny_http::{Header, Response};

use super::BindError;

/// A server that has not ticked for this long is unhealthy.
const STALL: Duration = Duration::from_secs(1);

pub struct Monitor {
    start: Instant,
    /// When the last frame ended, in milliseconds from `start`. Zero before the first.
    last_frame: AtomicU64,
    ticks: Counter,
    frame_seconds: Histogram,
    clients: Gauge,
    bots: Gauge,
    received_bytes: Counter,
    sent_bytes: Counter,
    wrong_guesses: Counter,
}

impl Default for Monitor {
    fn default() -> Self {
        Self {
            start: Instant::now(),
            last_frame: AtomicU64::new(0),
            ticks: Counter::default(),
            frame_seconds: Histogram::new(exponential_buckets(50e-6, 2.0, 12)),
            clients: Gauge::default(),
            bots: Gauge::default(),
            received_bytes: Counter::default(),
            sent_bytes: Counter::default(),
            wrong_guesses: Counter::default(),
        }
    }
}

impl Monitor {
    pub fn is_healthy(&self) -> bool {
        let last = self.last_frame.load(Ordering::Relaxed);
        last > 0 && self.start.elapsed() < Duration::from_millis(last) + STALL
    }

    pub fn has_clients(&self) -> bool {
        self.clients.get() > 0
    }

    pub fn count_frame(&self, ticks: u32, took: Duration, [clients, bots]: [usize; 2]) {
        self.last_frame.store(self.start.elapsed().as_millis().max(1) as u64, Ordering::Relaxed);
        self.ticks.inc_by(ticks.into());
        self.frame_seconds.observe(took.as_secs_f64());
        self.clients.set(clients as i64);
        self.bots.set(bots as i64);
    }

    pub(super) fn count_received(&self, bytes: usize) {
        self.received_bytes.inc_by(bytes as u64);
    }

    pub(super) fn count_sent(&self, bytes: usize) {
        self.sent_bytes.inc_by(bytes as u64);
    }

    pub(super) fn count_wrong_guess(&self) {
        self.wrong_guesses.inc();
    }

    /// Answers HTTP on a thread of its own, and returns where.
    pub fn publish(self: &Arc<Self>, address: &Address) -> Result<SocketAddr, BindError> {
        let listen = || {
            let listener = TcpListener::bind(&address.resolve()?[..])?;
            Ok((listener.local_addr()?, tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?))
        };
        let (bound, http) =
            listen().map_err(|cause| BindError { address: address.clone(), cause, flag: "--metrics" })?;
        let (monitor, registry) = (Arc::clone(self), self.registry());
        thread::spawn(move || {
            for request in http.incoming_requests() {
                let mut text = String::new();
                let response = match request.url().split('?').next() {
                    Some("/health") if monitor.is_healthy() => Response::from_string("ok\n"),
                    Some("/health") => Response::from_string("the tick has stalled\n").with_status_code(503),
                    Some("/metrics") if encode(&mut text, &registry).is_ok() => {
                        let kind: Header = "Content-Type: application/openmetrics-text; version=1.0.0; charset=utf-8"
                            .parse()
                            .expect("a valid header");
                        Response::from_string(text).with_header(kind)
                    }
                    _ => Response::from_string("try /health or /metrics\n").with_status_code(404),
                };
                drop(request.respond(response));
            }
        });
        Ok(bound)
    }

    fn registry(&self) -> Registry {
        let mut registry = Registry::with_prefix("swoop");
        registry.register("ticks", "Ticks played", self.ticks.clone());
        registry.register("frame_seconds", "How long each frame took, with its sockets", self.frame_seconds.clone());
        registry.register("clients", "Clients that are playing", self.clients.clone());
        registry.register("bots", "Bots that are playing", self.bots.clone());
        registry.register("received_bytes", "UDP payload received", self.received_bytes.clone());
        registry.register("sent_bytes", "UDP payload sent", self.sent_bytes.clone());
        registry.register("wrong_guesses", "Wrong passwords and admin secrets", self.wrong_guesses.clone());
        registry
    }
}
