//! Where configs come from: the shipped ones, the player's, and those named on the command line.

use super::{Effects, Layer, Rules, Settings, config};
use crate::files::{Error, Result, decode_text, limits, read_bytes, set_aside, suggestion};
use std::path::{Path, PathBuf};

/// A config that is built into the binary. A file of its name in ./config wins over it.
pub struct Preset {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        pub static PRESETS: &[Preset] =
            &[$(Preset { name: $name, text: include_str!(concat!("../../config/", $name, ".ron")) }),*];
    };
}

presets!("default", "binds", "competitive", "100tick", "current", "csgo", "stock");

impl Preset {
    /// The rules that it gives as it is built in, when it lies in `layer`.
    pub(crate) fn rules(&self, layer: Layer) -> Rules {
        let mut settings = Settings::default();
        let edits = config::parse(self.text).expect("the presets are sound");
        for edit in &edits {
            settings.apply(layer, edit);
        }
        settings.rules()
    }
}

/// The presets that lie under everything the player sets.
const ALWAYS_LOADED: [&str; 2] = ["default", "binds"];

/// The file in which the menu and the console keep the player's settings.
pub fn user_config_path(user_folder: &Path) -> PathBuf {
    user_folder.join("config.ron")
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ConfigFile {
    pub path: PathBuf,
    /// What stands for the file while there is none.
    fallback: Option<&'static str>,
}

impl ConfigFile {
    pub fn at(path: &Path) -> Self {
        Self { path: path.to_owned(), fallback: None }
    }

    fn optional(path: PathBuf) -> Self {
        Self { path, fallback: Some("()") }
    }

    fn preset(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("config/").trim_end_matches(".ron");
        let preset = PRESETS.iter().find(|preset| preset.name.eq_ignore_ascii_case(name))?;
        Some(Self { path: Path::new("config").join(preset.name).with_extension("ron"), fallback: Some(preset.text) })
    }

    /// Looks beside the calling file, in the working folder, ./config and the data folder, and then for a preset.
    /// The extension may be left out.
    pub fn find(name: &Path, beside: Option<&Path>, user_folder: Option<&Path>) -> Result<Self> {
        let folders = beside.into_iter().chain(["", "config"].map(Path::new)).chain(user_folder);
        let mut paths =
            folders.flat_map(|folder| ["", "cfg", "ron"].map(|end| folder.join(name).with_added_extension(end)));
        let text = name.to_string_lossy();
        let found = paths.find(|path| path.exists() && !path.is_dir()).map(|path| Self::at(&path));
        found.or_else(|| Self::preset(&text)).ok_or_else(|| {
            let presets = || PRESETS.iter().map(|preset| preset.name);
            let list = || format!("the presets are: {}", presets().collect::<Vec<_>>().join(", "));
            Error::new("no such config file or preset")
                .in_file(name)
                .hint(suggestion(&text, presets()).unwrap_or_else(list))
        })
    }

    pub fn read(&self) -> Result<String> {
        if let Some(text) = self.fallback
            && !self.path.exists()
        {
            return Ok(text.to_owned());
        }
        let text = decode_text(&read_bytes(&self.path, limits::CONFIG_FILE_BYTES)?);
        if text.contains('\0') { Err(Error::new("this is not a text file").in_file(&self.path)) } else { Ok(text) }
    }

    /// By its extension, or else by the bracket that opens every RON config and no Source one.
    pub fn is_ron(&self, text: &str) -> bool {
        let first = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with("//"));
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
            || first.is_some_and(|line| line.starts_with('('))
    }
}

/// Gives the fault to show, which says where the file went if it could be moved.
fn set_damaged_settings_aside(path: &Path, error: Error) -> Error {
    let Ok(aside) = set_aside(path) else { return error };
    Error::new(format!("your saved settings are damaged, and were set aside as {}: {error}", aside.display()))
}

impl Settings {
    /// These settings, for a player whose own configs are in `folder`. Nothing is read yet.
    pub fn with_user_folder(mut self, folder: PathBuf) -> Self {
        self.user_folder = Some(folder);
        self
    }

    /// Lays a RON or `.cfg` file, or a preset, into a layer. Gives the notices to show: what it echoed and skipped.
    pub fn apply_config(&mut self, layer: Layer, name: &Path) -> Result<Vec<String>> {
        let effects = self.add_source(layer, ConfigFile::find(name, None, self.user_folder.as_deref())?);
        match effects.errors.first() {
            Some(error) => Err(error.clone()),
            None => Ok(self.notices(&effects)),
        }
    }

    /// Loads the shipped defaults and binds, the player's saved settings and their autoexec.cfg. Nothing here stops
    /// the game: gives the notices and the faults to show. Damaged saved settings are set aside.
    pub fn load_user_layers(&mut self) -> (Vec<String>, Vec<Error>) {
        let mut faults = Vec::new();
        for file in ALWAYS_LOADED.into_iter().filter_map(ConfigFile::preset) {
            let errors = self.add_source(Layer::Defaults, file.clone()).errors;
            if !errors.is_empty() {
                // The file in ./config is faulty. With no path, the built-in text is run in its place.
                self.run_file(Layer::Defaults, &ConfigFile { path: PathBuf::new(), ..file });
            }
            faults.extend(errors);
        }
        let Some(folder) = self.user_folder.clone() else { return (Vec::new(), faults) };
        let path = user_config_path(&folder);
        let mut saved = self.add_source(Layer::UserConfig, ConfigFile::optional(path.clone()));
        if let Some(error) = saved.errors.pop() {
            faults.push(set_damaged_settings_aside(&path, error));
        }
        let autoexec = self.add_source(Layer::Autoexec, ConfigFile::optional(folder.join("autoexec.cfg")));
        let notices = self.notices(&autoexec);
        faults.extend(autoexec.errors);
        (notices, faults)
    }

    /// Replaces the layer of the player's own files for a map: `map-configs/NAME.ron` and `.cfg` in the data folder.
    pub fn load_user_map_layer(&mut self, map: &str) -> Vec<Error> {
        self.clear(Layer::UserMapConfig);
        let Some(folder) = self.user_folder.clone() else { return Vec::new() };
        let mut errors = Vec::new();
        for extension in ["ron", "cfg"] {
            let file = ConfigFile::optional(folder.join("map-configs").join(format!("{map}.{extension}")));
            errors.extend(self.add_source(Layer::UserMapConfig, file).errors);
        }
        errors
    }

    /// The files to watch, with the layer that each feeds. Some may not exist yet.
    pub fn files(&self) -> &[(Layer, PathBuf)] {
        &self.files
    }

    /// Reads a layer's files again. After a mistake in any, the settings are as they were.
    pub fn reload(&mut self, layer: Layer) -> Result<Vec<String>> {
        let mut fresh = self.clone();
        fresh.clear(layer);
        let mut notices = Vec::new();
        for (_, file) in self.sources.iter().filter(|(source, _)| *source == layer) {
            let effects = fresh.add_source(layer, file.clone());
            notices.extend(fresh.notices(&effects));
            if let Some(error) = effects.errors.into_iter().next() {
                return Err(error);
            }
        }
        *self = fresh;
        Ok(notices)
    }

    fn add_source(&mut self, layer: Layer, file: ConfigFile) -> Effects {
        let effects = self.run_file(layer, &file);
        self.sources.push((layer, file));
        self.files.extend(effects.files.iter().map(|path| (layer, path.clone())));
        effects
    }

    fn notices(&self, effects: &Effects) -> Vec<String> {
        let file = effects.files.first().map(|path| path.display().to_string()).unwrap_or_default();
        let skipped = effects.skipped_notice(self).map(|notice| format!("{file}: {notice}"));
        effects.output.iter().cloned().chain(skipped).chain(effects.aim_notice()).collect()
    }
}
