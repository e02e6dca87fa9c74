//! The real binaries, over real loopback sockets.

mod browser;
mod lab;
mod operating;
mod udp;
mod window;
