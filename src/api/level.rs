//! Loading a level.

use crate::files::Result;
use crate::game::Level;
use crate::map::{self, LoadOptions, ZoneKind};
use crate::store::DataFolder;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Loads a map by its path, or by the name of a shipped or installed one.
pub fn load_level(map: impl AsRef<Path>) -> Result<Arc<Level>> {
    LevelOptions::new().load(map)
}

/// What to load beside a map, as the command line's `--zones` and `--patches` do.
///
/// ```no_run
/// let level = wishdir::LevelOptions::new().zones("surf_beginner.json").load("surf_beginner.bsp")?;
/// # Ok::<(), wishdir::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LevelOptions(pub(super) LoadOptions);

impl Default for LevelOptions {
    fn default() -> Self {
        Self(DataFolder::of_this_user().load_options())
    }
}

impl LevelOptions {
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the zones from this file, in place of the map's own.
    pub fn zones(mut self, file: impl Into<PathBuf>) -> Self {
        self.0.zones = Some(file.into());
        self
    }

    /// Applies the server patches in this folder.
    pub fn patches(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.patches = Some(folder.into());
        self
    }

    /// Loads a map by its path, or by the name of a shipped or installed one.
    pub fn load(&self, map: impl AsRef<Path>) -> Result<Arc<Level>> {
        Ok(Level::new(map::load(map.as_ref(), &self.0)?))
    }
}

impl Level {
    /// The map's file name, without its extensions.
    pub fn name(&self) -> &str {
        &self.map().name
    }

    /// The lowest and the highest corner of the main track's first end zone, if the map has a timer.
    pub fn end_zone(&self) -> Option<[[f32; 3]; 2]> {
        let zone = self.zones().iter().find(|zone| zone.kind == ZoneKind::End && zone.track.is_main())?;
        Some([zone.bounds.min.into(), zone.bounds.max.into()])
    }
}
