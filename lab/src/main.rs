//! `swoop-lab`: bot matches, scenarios and measurements.

mod cli;

use std::process::ExitCode;

use clap::Parser;

/// Bot matches, scenarios and measurements, on the server and client that Swoop ships.
#[derive(Parser)]
#[command(name = "swoop-lab", version)]
enum Subcommand {
    /// A bot match, server and clients, in virtual time
    Match(cli::bots::BotMatchArgs),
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
    /// What each hunter can do, in metres and seconds
    Measure(cli::design::MeasureArgs),
    /// Who can get where in an arena, as a map
    Survey(cli::design::SurveyArgs),
    /// A grid of tuning values and links, over many seeds
    Sweep(cli::reports::SweepArgs),
    /// Find the values that give wanted figures, and print them as a tuning file
    Solve(cli::design::SolveArgs),
    /// What happened in a playtest, from its replays
    Review(cli::replays::ReviewArgs),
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
    swoop_server::exit::finish(match Subcommand::parse() {
        Subcommand::Match(args) => args.run(),
        Subcommand::Swarm(args) => args.run(),
        Subcommand::League(args) => args.run(),
        Subcommand::Trace(args) => args.run(),
        Subcommand::Test(args) => args.run(),
        Subcommand::Report(args) => args.run(),
        Subcommand::Compare(args) => args.run(),
        Subcommand::Measure(args) => args.run(),
        Subcommand::Survey(args) => args.run(),
        Subcommand::Sweep(args) => args.run(),
        Subcommand::Solve(args) => args.run(),
        Subcommand::Review(args) => args.run(),
        Subcommand::Verify(args) => args.run(),
        Subcommand::Extract(args) => args.run(),
        Subcommand::Check(args) => args.run(),
        Subcommand::Bench(args) => args.run(),
        Subcommand::Soak(args) => args.run(),
    })
}
