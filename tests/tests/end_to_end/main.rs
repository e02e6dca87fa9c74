//! The real binaries, over real loopback sockets.

mod lab;
mod udp;
mod window;
