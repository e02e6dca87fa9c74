//! From a name or a path to an arena: reads the models that it names, and works out what it leaves unsaid.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use swoop_shared::arena::layout::{Coords, Layout, MAX_EXTENT, Model, require_within};
use swoop_shared::arena::{Arena, built_in};
use swoop_shared::file::{FileError, Flaw, Source, each, warn};
use swoop_shared::math::{Vec3, Vec3Swizzles, direction};
use swoop_shared::rules::Rules;
use swoop_shared::tuning::Tuning;
use toml::Spanned;
use toml::de::DeTable;

use crate::files::{self, Files};
use crate::level::{Level, Placement, bounds};
use crate::{gltf, quake, spawns};

pub const BUILT_IN_NAMES: [&str; 4] = ["islands", "playground", "expanse", "bastion"];
const BASTION: &[u8] = include_bytes!("../../../assets/arenas/bastion.map");

const MAX_MODELS: usize = 2_000;
/// The abyss lies this far under a level, and the soft ceiling at least this far over its spawns.
const ABYSS_DEPTH: f32 = 12.0;
const HEADROOM: f32 = 4.0;

pub struct Opened {
    pub arena: Arena,
    /// Every file that it was read from.
    pub files: Vec<PathBuf>,
    /// What it has logged: what was left out, and which spawns were moved.
    pub warnings: Vec<String>,
}

/// `arena` is as for [`open`], and `tuning` overlays the defaults.
pub fn load_rules(arena: &str, tuning: Option<&PathBuf>) -> Result<Rules, FileError> {
    Rules { tuning: Tuning::load(tuning)?, arena: open_for_match(arena)?.arena }.checked()
}

/// A scenario places its own players, but a match needs spawns.
pub fn open_for_match(name: &str) -> Result<Opened, FileError> {
    let opened = open(name, Path::new(""))?;
    if opened.arena.layout.spawn.is_empty() {
        return Err(FileError(format!(
            "{name}: a match needs at least one [[spawn]], or a level with a floor to stand on"
        )));
    }
    Ok(opened)
}

/// `name` is a built-in arena's, or a path from `folder`.
pub fn open(name: &str, folder: &Path) -> Result<Opened, FileError> {
    match built_in(name) {
        Some(source) => from_table(&source, None, source.table()?, folder),
        None if name.eq_ignore_ascii_case("bastion") => read_level(Path::new("bastion.map"), BASTION),
        None if folder.join(name).exists() => open_file(&folder.join(name)),
        None => open_file(&folder.join(name))
            .map_err(|error| FileError(format!("{error}; the built-in arenas are {}", BUILT_IN_NAMES.join(", ")))),
    }
}

pub fn open_file(path: &Path) -> Result<Opened, FileError> {
    let opened = if is_level(path) {
        read_level(path, &Files::default().read(path, limit_of(path)).map_err(FileError)?)?
    } else {
        let source = Source::read(path)?;
        from_table(&source, None, source.table()?, path.parent().unwrap_or(Path::new("")))?
    };
    Ok(Opened { files: [vec![path.to_owned()], opened.files].concat(), ..opened })
}

/// Whether its name says that an editor wrote it.
pub fn is_level(path: &Path) -> bool {
    ["map", "glb", "gltf"].into_iter().any(|ending| has_ending(path, ending))
}

/// A level whose file, at `path`, holds `bytes`.
pub fn read_level(path: &Path, bytes: &[u8]) -> Result<Opened, FileError> {
    let (mut files, name) = (Files::default(), path.display().to_string());
    let level = import(path, bytes, &mut files).map_err(FileError)?;
    let warnings = Vec::from_iter(level.omissions().map(|line| warn(format!("{name}: {line}"))));
    let source = Source::new(name, "");
    finish(level, None, &source, Opened { arena: Arena::default(), files: files.0, warnings })
        .map_err(|flaw| source.locate(flaw))
}

/// An arena that is a table of a file in `folder`: the whole file, or the one at `key`.
pub fn from_table(
    source: &Source,
    key: Option<&str>,
    table: Spanned<DeTable<'_>>,
    folder: &Path,
) -> Result<Opened, FileError> {
    let locate = |flaw: Flaw| source.locate(key.into_iter().fold(flaw, Flaw::under));
    let [has_abyss, has_ceiling, has_center] =
        ["abyss", "soft_ceiling", "center"].map(|key| table.get_ref().contains_key(key));
    let mut layout: Layout = source.decode(table)?;
    let (models, mut files, mut warnings) = (std::mem::take(&mut layout.model), Files::default(), Vec::new());
    if models.is_empty() {
        return Ok(Opened { arena: Arena::new(layout).map_err(locate)?, files: files.0, warnings });
    }
    let (center, facets) = (has_center.then_some(layout.center), layout.geometry.unpack().unwrap_or_default());
    let [abyss, soft_ceiling] = [has_abyss.then_some(layout.abyss), has_ceiling.then_some(layout.soft_ceiling)];
    let (mut whole, mut read) = (Level { abyss, soft_ceiling, facets, layout, ..Level::default() }, BTreeMap::new());
    let add = |Model { file, at, yaw, scale }: &Model| {
        let (scale, in_file) = (scale.unwrap_or(1.0), |message: String| Flaw::at(["file"], message));
        require_within(*yaw, "yaw", -360.0, 360.0)?;
        require_within(scale, "scale", 0.001, 1000.0)?;
        let model = match read.entry(files::named(file, folder).map_err(in_file)?) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let level =
                    read_model(new.key(), &mut files).map_err(|why| in_file(format!("cannot be used: {why}")))?;
                warnings.extend(level.omissions().map(|line| warn(format!("{}: {line}", new.key().display()))));
                new.insert(level)
            }
        };
        whole.add(model, Placement { at: at.get(), axis: direction(yaw.to_radians()), scale }).map_err(Flaw::new)
    };
    each("model", &models, MAX_MODELS, add).map_err(locate)?;
    finish(whole, center, source, Opened { arena: Arena::default(), files: files.0, warnings }).map_err(locate)
}

/// In any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

fn limit_of(path: &Path) -> u64 {
    if has_ending(path, "map") { quake::MAX_BYTES } else { files::MAX_BYTES }
}

fn read_model(path: &Path, files: &mut Files) -> Result<Level, String> {
    if !is_level(path) {
        return Err("a model is a .map, .glb or .gltf file".to_owned());
    }
    import(path, &files.read(path, limit_of(path))?, files)
}

fn import(path: &Path, bytes: &[u8], files: &mut Files) -> Result<Level, String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let level = if has_ending(path, "map") {
        quake::import(bytes)
    } else {
        gltf::import(bytes, folder, files).map_err(|why| (None, why))
    };
    level.map_err(|(line, why)| {
        format!("{}{}: {why}", path.display(), line.map_or(String::new(), |line| format!(":{line}")))
    })
}

/// Builds the arena, and gives it the heights, the centre and the spawns that it has not been given.
fn finish(level: Level, center: Option<Coords<2>>, source: &Source, mut opened: Opened) -> Result<Opened, Flaw> {
    let (abyss, soft_ceiling) = (level.abyss, level.soft_ceiling);
    let mut layout = level.into_layout().map_err(Flaw::new)?;
    (layout.abyss, layout.soft_ceiling) = (-MAX_EXTENT, MAX_EXTENT);
    let arena = Arena::new(layout)?;
    let of_movers = arena
        .movers
        .iter()
        .flat_map(|mover| mover.arrivals().flat_map(|(_, offset)| mover.bounds.map(|corner| corner + offset)));
    let [least, greatest] = bounds(arena.shapes.bounds().into_iter().flatten().chain(of_movers));
    if !least.is_finite() {
        return Err(Flaw::new("has nothing solid in it"));
    }
    let (spawns, remarks) = spawns::place(&arena);
    opened.warnings.extend(remarks.into_iter().map(|remark| source.warn(Flaw::new(remark))));
    let [low, high] =
        if spawns.is_empty() { [least, greatest] } else { bounds(spawns.iter().map(|spawn| spawn.at.get())) };
    let portals: Vec<Vec3> =
        arena.layout.portal.iter().map(|portal| spawns::settled(portal.to.get(), &arena)).collect();
    opened.arena = arena.edited(|layout| {
        layout.abyss = abyss.unwrap_or((least.y - ABYSS_DEPTH).max(-MAX_EXTENT));
        layout.soft_ceiling = soft_ceiling.unwrap_or(greatest.y.max(high.y + HEADROOM).min(MAX_EXTENT));
        layout.center = center.unwrap_or(Coords(low.midpoint(high).xz().into()));
        layout.spawn = spawns;
        layout.portal.iter_mut().zip(portals).for_each(|(portal, exit)| portal.to = exit.into());
    })?;
    Ok(opened)
}
