//! How each of Swoop's programs ends: 0 for success, 1 for a failed check or run, 2 for a wrong call or file.

use std::io::{self, Write};
use std::process::ExitCode;

use swoop_net::join::{JoinError, Refusal};
use swoop_shared::file::FileError;

use crate::console;

/// Prints the error, if any, and gives the exit status.
pub fn finish(result: anyhow::Result<()>) -> ExitCode {
    let is_read = console::flush();
    let Err(error) = result else { return ExitCode::SUCCESS };
    // Whoever was reading the output, `head` for one, has had enough. The status is the one that a shell expects.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::from(141);
    }
    if is_read {
        drop(writeln!(io::stderr(), "error: {error:#}"));
    }
    let wrong_call =
        error.is::<FileError>() || matches!(error.downcast_ref(), Some(JoinError::Refused(_, Refusal::Invalid(_))));
    ExitCode::from(if wrong_call { 2 } else { 1 })
}
