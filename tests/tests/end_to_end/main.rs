//! The real binaries, over real loopback sockets.

mod browser;
mod files;
mod lab;
mod operating;
mod udp;
mod unattended;
mod window;
