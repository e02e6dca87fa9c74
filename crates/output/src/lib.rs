//! The one way in which Swoop writes a user's file. It never writes over one of another kind, and it replaces a file
//! only once the new one is whole. [`edit`] changes a TOML file and keeps its comments.
//!
//! ```
//! use swoop_output::Output;
//!
//! let folder = tempfile::tempdir()?;
//! let (path, is_list) = (folder.path().join("list"), |start: &[u8]| start.starts_with(b"- "));
//! Output::create(&path, "a list", is_list)?.save(b"- one")?;
//! Output::create(&path, "a list", is_list)?.save(b"a letter")?;
//! assert!(Output::create(&path, "a list", is_list).is_err());
//! assert_eq!(std::fs::read(&path)?, b"a letter");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod edit;
mod file;

pub use self::file::{Output, cannot_write};
