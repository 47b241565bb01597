//! Finds a map by path or name, and hands it to the loader for its format.

use super::{Map, native};
use crate::files::{Result, read_text};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// A zone file, which replaces the map's own zones.
    pub zones: Option<PathBuf>,
    /// A folder of server patches.
    pub patches: Option<PathBuf>,
    /// Also use the zones and patches in the player's data folder. Off where all must get the same result.
    pub use_player_data: bool,
}

/// Loads `map`: a path, or the name of a shipped or installed map.
pub fn load(map: &Path, _options: &LoadOptions) -> Result<Map> {
    native::parse(&read_text(map)?).map_err(|error| error.in_file(map))
}
