//! What an operator sees of a running server: `/health`, which follows the tick, and Prometheus `/metrics`.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use swoop_net::join::Address;
use swoop_shared::time::TICK_HZ;

use super::tcp::{self, Acceptor, BindError};

/// A server that has not ticked for this long is unhealthy.
const STALL: Duration = Duration::from_secs(1);
/// The longest HTTP request, and how long it may take to come.
const MAX_REQUEST_BYTES: usize = 8192;
const PATIENCE: Duration = Duration::from_secs(5);
const PLAIN_TEXT: &str = "text/plain; charset=utf-8";
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub struct Monitor {
    start: Instant,
    /// When the last frame ended, in milliseconds from `start`. Zero before the first.
    last_frame: AtomicU64,
    ticks: Counter,
    frame_seconds: Histogram,
    clients: Gauge,
    bots: Gauge,
    waiting_seconds: Counter<f64, AtomicU64>,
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
            waiting_seconds: Counter::default(),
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

    pub(super) fn count_waiting(&self, hunter_ticks: u64) {
        self.waiting_seconds.inc_by(hunter_ticks as f64 / f64::from(TICK_HZ));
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

    /// Answers HTTP until what it returns is dropped.
    pub fn publish(self: &Arc<Self>, address: &Address) -> Result<Acceptor, BindError> {
        let listen = || {
            let listener = TcpListener::bind(&address.resolve()?[..])?;
            Ok((listener.local_addr()?, listener))
        };
        let (bound, listener) =
            listen().map_err(|cause| BindError { address: address.clone(), cause, flag: "--metrics" })?;
        let (monitor, registry) = (Arc::clone(self), self.registry());
        Ok(tcp::accept(listener, bound, move |stream, _| monitor.answer(stream, &registry)))
    }

    fn answer(&self, mut stream: TcpStream, registry: &Registry) -> io::Result<()> {
        let ([method, target], mut metrics) = (read_request(&mut stream)?, String::new());
        let (status, kind, body) = match target.split('?').next() {
            Some("/health") if self.is_healthy() => ("200 OK", PLAIN_TEXT, "ok\n"),
            Some("/health") => ("503 Service Unavailable", PLAIN_TEXT, "the tick has stalled\n"),
            Some("/metrics") if encode(&mut metrics, registry).is_ok() => ("200 OK", OPEN_METRICS, metrics.as_str()),
            _ => ("404 Not Found", PLAIN_TEXT, "try /health or /metrics\n"),
        };
        let head = format!("Content-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n", body.len());
        let body = if method == "HEAD" { "" } else { body };
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(format!("HTTP/1.1 {status}\r\n{head}\r\n{body}").as_bytes())
    }

    fn registry(&self) -> Registry {
        let mut registry = Registry::with_prefix("swoop");
        registry.register("ticks", "Ticks played", self.ticks.clone());
        registry.register("frame_seconds", "How long each frame took, with its sockets", self.frame_seconds.clone());
        registry.register("clients", "Clients that are playing", self.clients.clone());
        registry.register("bots", "Bots that are playing", self.bots.clone());
        registry.register(
            "waiting_seconds",
            "Time spent waiting for inputs, summed over hunters",
            self.waiting_seconds.clone(),
        );
        registry.register("received_bytes", "UDP payload received", self.received_bytes.clone());
        registry.register("sent_bytes", "UDP payload sent", self.sent_bytes.clone());
        registry.register("wrong_guesses", "Wrong passwords and admin secrets", self.wrong_guesses.clone());
        registry
    }
}

/// The method and the target.
fn read_request(stream: &mut TcpStream) -> io::Result<[String; 2]> {
    let (began, mut bytes, mut length) = (Instant::now(), [0; MAX_REQUEST_BYTES], 0);
    loop {
        // A timeout of zero is an error, as it should be here.
        stream.set_read_timeout(Some(PATIENCE.saturating_sub(began.elapsed())))?;
        match stream.read(&mut bytes[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            read => length += read,
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        if request.parse(&bytes[..length]).map_err(io::Error::other)?.is_complete() {
            return Ok([request.method, request.path].map(|part| part.unwrap_or_default().to_owned()));
        }
    }
}
