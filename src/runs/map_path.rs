//! Where a replay's map was. Replays are passed around, so the player's home folder is stored as `~`.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const HOME: &str = "~";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapPath(PathBuf);

impl MapPath {
    /// Nothing for a path that is not text, which the header cannot hold.
    pub(super) fn new(file: &Path) -> Option<Self> {
        let mut path = std::path::absolute(file).ok()?;
        // A home that is a link shows as its target in the working directory.
        let home = std::env::home_dir();
        let linked_home = home.as_ref().and_then(|home| home.canonicalize().ok());
        if let Some(inside) = home.iter().chain(&linked_home).find_map(|home| path.strip_prefix(home).ok()) {
            path = Path::new(HOME).join(inside);
        }
        if path.to_str().is_some() { Some(Self(path)) } else { None }
    }

    pub(super) fn on_this_machine(&self) -> PathBuf {
        match (self.0.strip_prefix(HOME), std::env::home_dir()) {
            (Ok(inside), Some(home)) => home.join(inside),
            _ => self.0.clone(),
        }
    }
}
