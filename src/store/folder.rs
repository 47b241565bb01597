//! The player's data folder, and the place of each thing in it.

use crate::files::first_free_path;
use crate::map::{LoadOptions, PlayerFiles, Track, available_maps, zone_file_in};
use crate::runs::{PERFECT_SKILL, RecordKey};
use crate::settings::{Settings, user_config_path};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A temporary file this old belongs to a save that a kill cut short.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);
const RECENT_RUNS: &str = "recent";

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
            listed_maps: Some(self.library_index()),
            listed_setups: Some(self.library_setups()),
            unpacked_maps: Some(self.0.join("unpacked")),
            ..LoadOptions::default()
        }
    }

    /// `options` as the game loads a map: with the player's own zones and patches.
    pub fn with_player_files(&self, options: LoadOptions) -> LoadOptions {
        let files = PlayerFiles { zones: self.zones(), patches: self.0.join("patches") };
        let LoadOptions { installed_maps, listed_maps, listed_setups, unpacked_maps, .. } = self.load_options();
        LoadOptions {
            installed_maps,
            listed_maps,
            listed_setups,
            unpacked_maps,
            player_files: Some(files),
            finds_installed_css: true,
            ..options
        }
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

    /// What the records come to. It can be deleted.
    pub(super) fn bests(&self) -> PathBuf {
        self.0.join("bests.json")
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

    /// The courses that servers have given. It can be deleted.
    pub(crate) fn served_courses(&self) -> PathBuf {
        self.0.join("board").join("courses")
    }

    /// Runs fetched from servers. It can be deleted.
    pub(crate) fn downloaded_runs(&self) -> PathBuf {
        self.0.join("board").join("downloads")
    }

    /// Where `serve` keeps its boards unless told otherwise.
    pub(crate) fn board_database(&self) -> PathBuf {
        self.0.join("board").join("board.sqlite")
    }

    /// Where the bot's run of a track is kept once found. Other rules or another version of the map have their own.
    pub fn bot_run(&self, map: &str, key: &RecordKey, track: Track, skill: &str) -> PathBuf {
        /// Enough of the digest to tell a player's handful of keys apart.
        const DIGEST_BYTES: usize = 8;
        let digest = Sha256::digest(serde_json::to_vec(key).expect("a key is plain data"));
        let id = format!("{track}-{}", hex::encode(&digest[..DIGEST_BYTES]));
        let name = if skill == PERFECT_SKILL { id } else { format!("{id}-{skill}") };
        self.0.join("bot-runs").join(file_name_for(map)).join(format!("{name}.replay"))
    }

    /// The first name that no screenshot of the map has yet.
    pub fn next_screenshot(&self, map: &str) -> PathBuf {
        self.next_numbered("screenshots", map, "png")
    }

    /// For the editor's copy of a map as it was before.
    pub fn next_backup(&self, map: &str) -> PathBuf {
        self.next_numbered("backups", map, "ron")
    }

    /// The editor never exports over a file, since the author may have worked on it in Hammer.
    pub fn next_export(&self, map: &str) -> PathBuf {
        self.next_numbered("exports", map, "vmf")
    }

    fn next_numbered(&self, folder: &str, map: &str, ending: &str) -> PathBuf {
        first_free_path(|number| self.0.join(folder).join(format!("{}-{number:04}.{ending}", file_name_for(map))))
    }

    /// For a new RON map. If any map has the name, it gets a number.
    pub fn next_own_map(&self, name: &str) -> PathBuf {
        let name = file_name_for(name);
        let taken = available_maps(Some(&self.maps()));
        let numbered = |number: u32| if number == 1 { name.clone() } else { format!("{name}_{number}") };
        let is_free = |name: &String| !taken.iter().any(|map| map.name.eq_ignore_ascii_case(name));
        let free = (1..).map(numbered).find(is_free).expect("there are fewer maps than numbers");
        self.maps().join(format!("{free}.ron"))
    }

    /// The RON file of the ramps that an author has added to a Hammer map.
    pub fn added_ramps(&self, map: &str) -> PathBuf {
        self.0.join("added-ramps").join(format!("{}.ron", file_name_for(map)))
    }

    /// Whether a file is one of the replays that the game keeps of the player's runs.
    pub fn holds_own_run(&self, path: &Path) -> bool {
        let Ok(path) = path.canonicalize() else { return false };
        let is_in = |folder: PathBuf| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder));
        is_in(self.records()) || is_in(self.0.join(RECENT_RUNS))
    }

    pub(super) fn practice(&self, map: &str) -> PathBuf {
        self.0.join("practice").join(format!("{}.json", file_name_for(map)))
    }

    pub(super) fn recent_runs(&self, map: &str) -> PathBuf {
        self.0.join(RECENT_RUNS).join(file_name_for(map))
    }

    pub(super) fn records(&self) -> PathBuf {
        self.0.join("records")
    }

    fn zones(&self) -> PathBuf {
        self.0.join("zones")
    }
}

/// A map's name as the name of a file or folder, whatever it holds.
pub(super) fn file_name_for(map: &str) -> String {
    let name: String =
        map.chars().map(|letter| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' }).collect();
    if name.is_empty() { "_".into() } else { name }
}

/// Deletes the temporary files of saves that a kill cut short.
pub(super) fn remove_abandoned_saves(folder: &Path) {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for path in paths {
        if is_abandoned(&path) {
            _ = std::fs::remove_file(path);
        }
    }
}

fn is_abandoned(path: &Path) -> bool {
    let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".saving-"))
        && age().is_some_and(|age| age > ABANDONED_AFTER)
}
