//! `swoop-lab`: bot matches, scenarios and measurements.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// Bot matches, scenarios and measurements, on the server and client that Swoop ships.
#[derive(Parser)]
#[command(name = "swoop-lab", version)]
enum Command {
    /// A bot match, server and clients, in virtual time
    Match(cli::bots::MatchArgs),
    /// Bot clients against a running server, over UDP
    Swarm(cli::bots::SwarmArgs),
    /// Many seeded bot matches, each to its end: who wins, and how
    League(cli::bots::LeagueArgs),
    /// A scripted scenario, as JSON Lines
    Trace(cli::scenarios::TraceArgs),
    /// Check scenarios' expectations
    Test(cli::scenarios::TestArgs),
    /// Every mechanic on every link, as a page
    Report(cli::reports::ReportArgs),
    /// Two tunings over many seeds
    Compare(cli::reports::CompareArgs),
    /// Re-simulate a replay, and name the first tick and field that differ
    Verify(cli::replays::VerifyArgs),
    /// Print a stretch of a replay as a scenario
    Extract(cli::replays::ExtractArgs),
    /// Validate tuning, arena and scenario files
    Check(cli::scenarios::CheckArgs),
    /// Measure CPU, memory and bytes, from 8 to 128 players
    Bench(cli::costs::BenchArgs),
    /// Hours of virtual time with players joining and leaving
    Soak(cli::costs::SoakArgs),
}

fn main() -> ExitCode {
    cli::show_warnings();
    swoop_server::exit::finish(match Command::parse() {
        Command::Match(args) => args.run(),
        Command::Swarm(args) => args.run(),
        Command::League(args) => args.run(),
        Command::Trace(args) => args.run(),
        Command::Test(args) => args.run(),
        Command::Report(args) => args.run(),
        Command::Compare(args) => args.run(),
        Command::Verify(args) => args.run(),
        Command::Extract(args) => args.run(),
        Command::Check(args) => args.run(),
        Command::Bench(args) => args.run(),
        Command::Soak(args) => args.run(),
    })
}
