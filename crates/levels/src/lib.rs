//! Opens an arena: a built-in one, an arena file, or a level from TrenchBroom (`.map`) or Blender (`.glb`, `.gltf`).
//! What comes out names no file, so it can be sent to clients and kept in replays.
//!
//! ```
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("yard.toml"), "model = [{ file = 'bastion.map', scale = 0.5 }]")?;
//! std::fs::copy("../../assets/arenas/bastion.map", folder.path().join("bastion.map"))?;
//!
//! let opened = swoop_levels::open("yard.toml", folder.path())?;
//! assert_eq!(opened.files.len(), 2);
//! assert!(!opened.arena.movers.is_empty() && !opened.arena.layout.spawn.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod files;
mod gltf;
mod level;
mod open;
mod quake;
mod spawns;

pub use self::open::{
    BUILT_IN_NAMES, Opened, from_table, has_ending, is_level, load_rules, open, open_file, open_for_match, read_level,
};
