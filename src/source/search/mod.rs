//! Where the files that a map names are looked for: its own pack, beside it, then in game folders and VPKs.

pub mod folder;
mod pack;
mod vpk;

use crate::files::{Error, Result, decode_text, limits, read_bytes};
use folder::Folder;
pub use pack::Pack;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use vpk::Vpk;

const CSS_STEAM_ID: u32 = 240;

/// Where to look for what a map does not carry itself.
#[derive(Clone, Copy)]
pub struct GameFolders<'a> {
    /// Folders and VPKs, split by semicolons.
    pub named: &'a str,
    /// Whether to look for a CS:S that Steam has installed.
    pub finds_installed: bool,
}

enum Place {
    Pack(Pack),
    Folder(Folder),
    Vpk(Vpk),
}

#[derive(Clone, Default)]
pub struct SearchPath {
    places: Arc<[Place]>,
    /// How many of the places are searched, and how many of those are the map's own.
    searched: usize,
    own: usize,
}

impl std::fmt::Debug for SearchPath {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "SearchPath of {} places", self.searched)
    }
}

impl SearchPath {
    pub(crate) fn new(pack: Option<Pack>, map: &Path, games: GameFolders, warnings: &mut Vec<String>) -> Self {
        let mut places: Vec<Place> = pack.map(Place::Pack).into_iter().collect();
        places.extend(folders_beside(map).into_iter().map(Folder::new).map(Place::Folder));
        let own = places.len();
        let named = games.named.split(';').map(str::trim).filter(|name| !name.is_empty()).map(PathBuf::from);
        let installed = if games.finds_installed { installed_game() } else { None };
        for path in named.chain(installed).flat_map(|game| within_game(&game)) {
            let place =
                if path.is_dir() { Ok(Place::Folder(Folder::new(path))) } else { Vpk::open(&path).map(Place::Vpk) };
            match place {
                Ok(place) => places.push(place),
                Err(error) => warnings.push(format!("a game folder or VPK is not searched: {}", error.in_one_line())),
            }
        }
        Self { searched: places.len(), places: places.into(), own }
    }

    /// Without the game's folders.
    pub(crate) fn of_the_map(&self) -> Self {
        Self { searched: self.own, ..self.clone() }
    }

    /// Only what is packed in the map's own file, which everyone who has that file has.
    pub(crate) fn only_the_pack(&self) -> Self {
        let has_pack = matches!(self.places.first(), Some(Place::Pack(_)));
        Self { searched: usize::from(has_pack), ..self.clone() }
    }

    /// Whether there is a file at a path such as `materials/brick/wall.vmt`, in any letter case.
    pub fn has(&self, path: &str) -> bool {
        key(path).is_some_and(|path| self.places[..self.searched].iter().any(|place| place.has(&path)))
    }

    /// Nothing if there is no such file.
    pub fn read(&self, path: &str) -> Option<Result<Vec<u8>>> {
        self.read_within(path, limits::ASSET_BYTES)
    }

    pub(crate) fn read_within(&self, path: &str, limit: u64) -> Option<Result<Vec<u8>>> {
        let path = key(path)?;
        let read = self.places[..self.searched].iter().find_map(|place| match place {
            Place::Pack(pack) => pack.read(&path, limit),
            Place::Folder(folder) => Some(read_bytes(&folder.find(&path)?, limit)),
            Place::Vpk(vpk) => vpk.read(&path, limit),
        });
        read.map(|read| read.map_err(|error| error.in_file(path)))
    }
}

impl Place {
    fn has(&self, path: &str) -> bool {
        match self {
            Self::Pack(pack) => pack.has(path),
            Self::Folder(folder) => folder.find(path).is_some(),
            Self::Vpk(vpk) => vpk.has(path),
        }
    }
}

fn check_length(length: u64, limit: u64) -> Result<()> {
    if length > limit { Err(Error::new(format!("it unpacks past the limit of {} MiB", limit >> 20))) } else { Ok(()) }
}

/// The form in which archives are indexed.
fn key(path: &str) -> Option<String> {
    folder::tidy(&path.to_lowercase())
}

fn key_of_bytes(path: &[u8]) -> Option<String> {
    key(&decode_text(path))
}

/// The map's folder, and the one above if the map lies in a game's `maps` folder.
fn folders_beside(map: &Path) -> Vec<PathBuf> {
    let Ok(map) = std::path::absolute(map) else { return Vec::new() };
    let game = folder::maps_folder_above(&map).and_then(Path::parent);
    map.parent().into_iter().chain(game).map(Path::to_owned).collect()
}

/// The settings that a CS:S which Steam has installed has saved.
pub fn installed_config() -> Option<PathBuf> {
    Some(installed_game()?.join("cstrike/cfg/config.cfg")).filter(|path| path.is_file())
}

fn installed_game() -> Option<PathBuf> {
    steamlocate::locate_all().ok()?.into_iter().find_map(|steam| {
        let (app, library) = steam.find_app(CSS_STEAM_ID).ok()??;
        let folder = library.resolve_app_dir(&app);
        if folder.is_dir() { Some(folder) } else { None }
    })
}

/// The folders and VPKs of a game folder such as `cstrike`, or of the install folder above it.
fn within_game(game: &Path) -> Vec<PathBuf> {
    let inner_games = [game.join("cstrike"), game.join("hl2")].into_iter().filter(|folder| folder.is_dir());
    let mut places = Vec::new();
    for folder in inner_games.chain([game.to_owned()]) {
        let custom = folder::entries(&folder.join("custom"));
        places.extend(custom.into_iter().filter(|path| path.is_dir() || vpk::is_index(path)));
        places.extend(folder::entries(&folder).into_iter().filter(|path| vpk::is_index(path)));
        let downloads = folder.join("download");
        places.push(folder);
        if downloads.is_dir() {
            places.push(downloads);
        }
    }
    places
}
