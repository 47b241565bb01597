//! The player's data folder, and the place of each thing in it.

use crate::map::{LoadOptions, PlayerFiles, zone_file_in};
use crate::settings::{Settings, user_config_path};
use std::path::PathBuf;

/// The folder of the player's configs, records, zones and installed maps. It is made when first written to.
#[derive(Clone, Debug, PartialEq)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// `WISHDIR_DATA_DIR`, or else the system's place for a user's data. Only an entry point calls this.
    pub(crate) fn of_this_user() -> Self {
        Self(match std::env::var_os("WISHDIR_DATA_DIR").filter(|folder| !folder.is_empty()) {
            Some(folder) => folder.into(),
            None => directories::BaseDirs::new().map_or("wishdir-data".into(), |dirs| dirs.data_dir().join("wishdir")),
        })
    }

    /// `settings`, told where the player's own configs are.
    pub fn settings(&self, settings: Settings) -> Settings {
        settings.with_user_folder(self.0.clone())
    }

    /// The file in which the menu and the console keep the player's settings.
    pub fn saved_settings(&self) -> PathBuf {
        user_config_path(&self.0)
    }

    /// Finds installed maps by name, and leaves the player's own changes out, so that everyone gets the same result.
    pub fn load_options(&self) -> LoadOptions {
        LoadOptions {
            installed_maps: Some(self.maps()),
            listed_setups: Some(self.library_setups()),
            ..LoadOptions::default()
        }
    }

    /// `options` as the game loads a map: with the player's own zones and patches.
    pub fn with_player_files(&self, options: LoadOptions) -> LoadOptions {
        let files = PlayerFiles { zones: self.zones(), patches: self.0.join("patches") };
        let LoadOptions { installed_maps, listed_setups, .. } = self.load_options();
        LoadOptions { installed_maps, listed_setups, player_files: Some(files), ..options }
    }

    pub fn maps(&self) -> PathBuf {
        self.0.join("maps")
    }

    pub(crate) fn installed_map(&self, name: &str) -> PathBuf {
        self.maps().join(format!("{name}.bsp"))
    }

    /// Beside its destination, so that a rename puts it there, and with an ending that no map has.
    pub(crate) fn unpacking_map(&self, name: &str) -> PathBuf {
        self.maps().join(format!(".{name}.unpacking"))
    }

    pub(crate) fn partial_download(&self, name: &str) -> PathBuf {
        self.0.join("downloads").join(format!("{name}.part"))
    }

    pub(crate) fn map_picture(&self, name: &str) -> PathBuf {
        self.0.join("pictures").join(format!("{name}.png"))
    }

    pub(crate) fn library_index(&self) -> PathBuf {
        self.0.join("library/index.json")
    }

    pub(crate) fn library_setups(&self) -> PathBuf {
        self.0.join("library/setups.jsonl")
    }

    /// The last good copy of the list that its publisher keeps at `path`.
    pub(crate) fn library_copy(&self, path: &str) -> PathBuf {
        self.0.join("library/copies").join(path.replace('/', "-"))
    }

    pub(super) fn choices(&self) -> PathBuf {
        self.0.join("choices.json")
    }

    /// Where the zone editor keeps the player's own zones for a map.
    pub fn own_zones(&self, map: &str) -> PathBuf {
        zone_file_in(&self.zones(), map)
    }

    /// What the map list remembers of the maps that have been opened.
    pub(super) fn played_maps(&self) -> PathBuf {
        self.0.join("played-maps.json")
    }

    /// The key pair by which servers know the player.
    pub fn player_key(&self) -> PathBuf {
        self.0.join("board").join("key.json")
    }

    /// Runs that wait to be sent to a server.
    pub(crate) fn outbox(&self) -> PathBuf {
        self.0.join("board").join("outbox")
    }

    /// Runs fetched from servers. It can be deleted.
    pub(crate) fn downloaded_runs(&self) -> PathBuf {
        self.0.join("board").join("downloads")
    }

    /// Where `serve` keeps its boards unless told otherwise.
    pub(crate) fn board_database(&self) -> PathBuf {
        self.0.join("board").join("board.sqlite")
    }

    pub(super) fn records(&self) -> PathBuf {
        self.0.join("records")
    }

    fn zones(&self) -> PathBuf {
        self.0.join("zones")
    }
}
