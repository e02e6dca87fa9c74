//! `swoop`: plays a match, or watches a replay.

use std::process::ExitCode;

use clap::Parser;
use swoop_client::{Args, run};

fn main() -> ExitCode {
    swoop_server::exit::finish(run(Args::parse(), ()))
}
