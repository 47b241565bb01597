//! The flags that several commands share.

use super::output;
use crate::collision::Vec3;
use crate::files::{Error, Result, limits};
use crate::game::{Level, Placement, Start};
use crate::map::{self, LoadOptions, Track};
use crate::runs::{Course, Inputs, Script};
use crate::settings::{Layer, Rules, Settings};
use crate::store::DataFolder;
use clap::Args;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Args)]
#[command(next_help_heading = "Settings")]
pub struct ConfigOptions {
    /// Apply a RON or .cfg file, or a preset by name; may be repeated
    #[arg(long, global = true, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Set a cvar, over every config and the map; may be repeated
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

impl ConfigOptions {
    pub fn context(&self, data: DataFolder) -> Result<Context> {
        let mut settings = data.settings(Settings::default());
        for file in &self.config {
            let notices = settings.apply_config(Layer::ConfigFlag, file)?;
            output::tell_all(&notices);
        }
        for (name, value) in &self.set {
            settings.set(Layer::SetFlag, name, value)?;
        }
        Ok(Context { settings, data })
    }
}

/// What every command is given.
pub struct Context {
    /// The defaults, with the flags' layers over them and nothing of the user's.
    pub settings: Settings,
    pub data: DataFolder,
}

impl Context {
    /// Options that leave the player's own changes out, so that everyone gets the same result.
    pub fn load_options(&self) -> LoadOptions {
        LoadOptions { game_folders: self.settings.preferences().fs_game_folders, ..self.data.load_options() }
    }
}

#[derive(Args)]
pub struct MapOptions {
    /// A RON, VMF, BSP or .bsp.bz2 file, or the name of a shipped or installed map
    pub map: PathBuf,
    /// A zone file (the shavit timers' JSON or SQL, SurfTimer's SQL, or Influx's), in place of the map's own zones
    #[arg(long, value_name = "FILE")]
    zones: Option<PathBuf>,
    /// A folder of server patches: shavit-mapfixes.cfg, stripper/ and a RON file a map
    #[arg(long, value_name = "FOLDER")]
    patches: Option<PathBuf>,
}

impl MapOptions {
    pub fn for_another(&self, map: &Path) -> Self {
        Self { map: map.to_owned(), zones: self.zones.clone(), patches: self.patches.clone() }
    }

    pub fn load_options(&self, context: &Context) -> LoadOptions {
        LoadOptions { zones: self.zones.clone(), patches: self.patches.clone(), ..context.load_options() }
    }

    pub fn load_quietly(&self, context: &Context) -> Result<Arc<Level>> {
        Ok(Level::new(map::load(&self.map, &self.load_options(context))?))
    }

    /// Loads the map, and warns of whatever in it could change a run and is missing.
    pub fn load(&self, context: &Context) -> Result<Arc<Level>> {
        let level = self.load_quietly(context)?;
        warn_of_gaps(&level);
        Ok(level)
    }
}

pub fn warn_of_gaps(level: &Level) {
    const SHOWN: usize = 5;
    let warnings: Vec<String> = level.warnings().collect();
    output::warn_all(warnings.iter().take(SHOWN));
    if warnings.len() > SHOWN {
        output::warn(format_args!("and {} more, which `wishdir info` lists", warnings.len() - SHOWN));
    }
}

/// What to run, and from where.
#[derive(Args)]
pub struct InputOptions {
    /// A CSV table of inputs, or a replay; for `sim`, - answers each row of standard input as it arrives
    #[arg(long, required = true, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Start here, and not at the spawn
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    origin: Option<Vec3>,
    /// Start with this velocity
    #[arg(long, value_name = "X,Y,Z", value_parser = vector, allow_hyphen_values = true)]
    velocity: Option<Vec3>,
}

/// Inputs with the level, rules and start to run them on.
pub struct Setup {
    pub inputs: Inputs,
    pub level: Arc<Level>,
    pub rules: Rules,
    pub start: Start,
}

impl InputOptions {
    /// If so, the setup has no inputs, and the command reads them as they arrive.
    pub fn is_standard_input(&self) -> bool {
        self.input.as_deref() == Some(Path::new("-"))
    }

    /// The input's file and the map's.
    pub fn files_read(&self, level: &Level) -> Vec<PathBuf> {
        self.input.iter().chain(&level.map().sources).cloned().collect()
    }

    /// For a command that measures one run, and so cannot restart.
    pub fn set_up(&self, map: &MapOptions, context: &Context) -> Result<Setup> {
        let setup = self.set_up_on(None, map, context)?;
        if let (Inputs::Table(table), Some(file)) = (&setup.inputs, &self.input)
            && table.rows().iter().any(|row| row.restarts)
        {
            return Err(Error::new("only `sim` takes the key `restart`").in_file(file));
        }
        Ok(setup)
    }

    /// Starts on `course`, if one is given. A replay brings its own start, zones and cvars, and the flags go over them.
    pub fn set_up_on(&self, course: Option<Course>, map: &MapOptions, context: &Context) -> Result<Setup> {
        let inputs = match &self.input {
            None => return Err(Error::new("--input is needed")),
            Some(_) if self.is_standard_input() => Inputs::Table(Script::default()),
            Some(file) => Inputs::load(file)?,
        };
        let (level, rules, mut start) = match &inputs {
            Inputs::Table(table) => {
                output::warn_all(table.warnings());
                (map.load(context)?, context.settings.rules(), Start::default())
            }
            Inputs::Replay(replay) => {
                let header = &replay.header;
                let level = if map.zones.is_some() {
                    map.load(context)?
                } else {
                    header.load_level(Some(&map.map), &map.load_options(context))?
                };
                if header.can_be_compared_with(&level) && !header.is_for(&level) {
                    output::warn(format_args!("the replay was recorded on another map or version: {}", header.map));
                }
                (level, header.rules()?.under(&context.settings.rules()), header.start())
            }
        };
        if let Some(Course { track, stage }) = course {
            let stage = stage.unwrap_or(1);
            level.check_has_start(track, stage).map_err(|error| error.in_file(&map.map))?;
            start = Start { track, stage, seed: start.seed, ..Start::default() };
        }
        if let Some(origin) = self.origin {
            start.placement = Some(Placement { origin, ..level.placement(&start) });
        }
        if let Some(velocity) = self.velocity {
            start.velocity = velocity;
        }
        Ok(Setup { inputs, level, rules, start })
    }
}

/// A flag's value, or the message that clap shows for a wrong one.
type Parsed<T> = std::result::Result<T, String>;

pub fn assignment(text: &str) -> Parsed<(String, String)> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

/// `N` numbers split by commas.
pub fn numbers<const N: usize>(text: &str) -> Parsed<[f32; N]> {
    let limit = limits::COORDINATE;
    let number = |word: &str| {
        let number = word.trim().parse::<f32>().ok().filter(|number| number.abs() <= limit);
        number.ok_or(format!("`{word}` is not a number from -{limit} to {limit}"))
    };
    let numbers = text.split(',').map(number).collect::<Parsed<Vec<f32>>>()?;
    numbers.try_into().map_err(|_| format!("expected {N} numbers split by commas"))
}

pub fn vector(text: &str) -> Parsed<Vec3> {
    numbers(text).map(Vec3::from_array)
}

/// Fails now, and not after minutes of work, if a result could not be saved at `path`.
/// It may not be one of the files `read` to make it.
pub fn check_writable(path: &Path, read: &[PathBuf]) -> Result<()> {
    if path.is_dir() {
        return Err(Error::new("cannot write the file: it is a folder").in_file(path));
    }
    // A device or a pipe is written to, and never replaced.
    if path.exists() && !path.is_file() {
        return Ok(());
    }
    if path.canonicalize().is_ok_and(|path| read.iter().flat_map(|file| file.canonicalize()).any(|file| file == path)) {
        return Err(Error::new("the output would replace a file that this command reads").in_file(path));
    }
    let absolute = std::path::absolute(path).map_err(|cause| Error::io("write", path, &cause))?;
    let folder = absolute.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&absolute);
    tempfile::tempfile_in(folder).map(drop).map_err(|cause| Error::io("write", path, &cause))
}

/// For the commands that send simulated riders down a course.
#[derive(Args)]
pub struct RideOptions {
    /// Ride only this stage
    #[arg(long, value_name = "N")]
    stage: Option<u32>,
    /// Ride this bonus, and not the main track
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    bonus: u32,
    /// The seed of the bot's search and of the riders' faults
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl RideOptions {
    pub fn course(&self) -> Course {
        Course { track: Track(self.bonus), stage: self.stage }
    }
}
