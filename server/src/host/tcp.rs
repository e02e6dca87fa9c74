//! Takes TCP connections, each on a thread of its own, so that a slow one holds up neither the tick nor the next.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

use swoop_net::join::Address;

/// The most exchanges under way at once: in all, and from one address.
const MAX_CALLS: usize = 256;
const MAX_CALLS_EACH: usize = 32;

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {cause}; choose another address with {flag}")]
pub struct BindError {
    pub(super) address: Address,
    pub(super) cause: io::Error,
    pub(super) flag: &'static str,
}

/// Dropping it stops accepting, and frees the port.
pub struct Acceptor {
    closed: Arc<AtomicBool>,
    address: SocketAddr,
}

struct Service<F> {
    exchange: F,
    /// How many exchanges each address has under way.
    calls: Mutex<HashMap<IpAddr, usize>>,
}

/// `exchange` gets each connection, and the address that limits count against. `address` is the listener's.
pub fn accept<F>(listener: TcpListener, address: SocketAddr, exchange: F) -> Acceptor
where
    F: Fn(TcpStream, IpAddr) -> io::Result<()> + Send + Sync + 'static,
{
    let service = Arc::new(Service { exchange, calls: Mutex::default() });
    let acceptor = Acceptor { closed: Arc::default(), address };
    let closed = Arc::clone(&acceptor.closed);
    thread::spawn(move || {
        while !closed.load(Ordering::Relaxed) {
            match listener.accept() {
                Ok((stream, from)) => service.receive(stream, origin(from)),
                // Out of file handles, most likely. They come back as exchanges end.
                Err(_) => thread::sleep(Duration::from_millis(50)),
            }
        }
    });
    acceptor
}

impl Acceptor {
    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        self.closed.store(true, Ordering::Relaxed);
        // Its thread waits in `accept`, which only a connection ends.
        drop(TcpStream::connect_timeout(&from_here(self.address), Duration::from_millis(100)));
    }
}

impl<F: Fn(TcpStream, IpAddr) -> io::Result<()> + Send + Sync + 'static> Service<F> {
    fn receive(self: &Arc<Self>, stream: TcpStream, from: IpAddr) {
        let mut calls = lock(&self.calls);
        if calls.values().sum::<usize>() >= MAX_CALLS || calls.get(&from).is_some_and(|count| *count >= MAX_CALLS_EACH)
        {
            return;
        }
        let service = Arc::clone(self);
        let call = thread::Builder::new().spawn(move || {
            // Whoever breaks off the exchange has only itself to tell.
            drop((service.exchange)(stream, from));
            lock(&service.calls).retain(|address, count| {
                *count -= usize::from(*address == from);
                *count > 0
            });
        });
        if call.is_ok() {
            *calls.entry(from).or_default() += 1;
        }
    }
}

/// Where this machine reaches a listener, even one that listens on every address.
pub fn from_here(address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => (Ipv4Addr::LOCALHOST, address.port()).into(),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => (Ipv6Addr::LOCALHOST, address.port()).into(),
        _ => address,
    }
}

/// Whom limits count against. One IPv6 subscriber has a whole /64.
fn origin(from: SocketAddr) -> IpAddr {
    match from.ip().to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
