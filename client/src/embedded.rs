//! The embedded server: the real one, on a thread and a port of its own, so that prediction works as it does online.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread::{self, JoinHandle};

use swoop_server::{Config, Host, RecordError};
use swoop_shared::net::join::Address;

pub struct Embedded {
    pub address: SocketAddr,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<(), RecordError>>>,
}

impl Embedded {
    /// Returns once the server answers.
    pub fn start(config: Config, bind: &Address) -> anyhow::Result<Self> {
        let host = Host::bind(bind)?;
        let (address, stop, (ready, wait)) = (host.address(), Arc::new(AtomicBool::new(false)), channel());
        let stopped = Arc::clone(&stop);
        let thread = thread::spawn(move || host.serve(config, &stopped, || ready.send(()).unwrap_or_default()));
        wait.recv()?;
        Ok(Self { address, stop, thread: Some(thread) })
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}
