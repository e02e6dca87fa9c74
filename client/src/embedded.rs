//! The embedded server: the real one, on a thread and a port of its own, so that prediction works as it does online.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::thread::{self, JoinHandle};

use swoop_net::join::Address;
use swoop_server::{Config, Host, RecordError, Secrets, generate_secret};

pub struct Embedded {
    /// Where this machine reaches it.
    pub address: SocketAddr,
    pub secrets: Secrets,
    stop: Arc<AtomicBool>,
    thread: Option<JoinHandle<Result<(), RecordError>>>,
}

impl Embedded {
    /// Returns once the server answers. Without an address it takes a free port on loopback.
    pub fn start(config: Config, bind: Option<Address>) -> anyhow::Result<Self> {
        let mut host = Host::bind(&bind.unwrap_or(SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into()))?;
        host.secrets.admin = Some(generate_secret());
        let (address, secrets) = (host.local_address(), host.secrets.clone());
        let (stop, (ready, wait)) = (Arc::new(AtomicBool::new(false)), channel());
        let stopped = Arc::clone(&stop);
        let thread = thread::spawn(move || host.serve(config, &stopped, move || ready.send(()).unwrap_or_default()));
        wait.recv()?;
        Ok(Self { address, secrets, stop, thread: Some(thread) })
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}
