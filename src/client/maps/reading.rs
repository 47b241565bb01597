//! The part of opening a map that runs in a task: all that touches the disk or takes long.

use crate::client::platform::file_watch::FileStamps;
use crate::client::render::{self, PreparedWorld};
use crate::client::sound::map_sounds::MapSounds;
use crate::files::{Error, Job, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, Scenery, Theme};
use crate::settings::Settings;
use crate::store::{DataFolder, KeptPractice, RecordStore};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// The share of the progress bar that reading the map takes. Making it ready to draw takes the rest.
const READING_SHARE: f32 = 0.6;

pub(super) struct MapReader {
    pub map: PathBuf,
    pub options: LoadOptions,
    /// The map, if it has been loaded already.
    pub loaded: Option<(Arc<Level>, Scenery)>,
    pub is_drawn: bool,
    pub settings: Settings,
    pub data: DataFolder,
    /// Is set once the saves from before the request are on the disk.
    pub saves: Arc<OnceLock<()>>,
}

pub(super) struct LoadedMap {
    pub level: Arc<Level>,
    pub theme: Theme,
    pub zone_file: Option<PathBuf>,
    /// What is seen and heard of it. A game with no window has none.
    pub presentation: Option<(PreparedWorld, MapSounds)>,
    pub warnings: Vec<String>,
    /// The files to watch for changes.
    pub files: FileStamps,
    /// With the player's own layer for this map.
    pub settings: Settings,
    pub records: RecordStore,
    pub practice: KeptPractice,
    /// What was wrong with the player's own files for this map.
    pub faults: Vec<Error>,
}

impl MapReader {
    pub fn read(mut self, job: &Job) -> Result<LoadedMap> {
        let files_before = FileStamps::of([self.map.clone()]);
        let (level, scenery) = match self.loaded.take() {
            Some(loaded) => loaded,
            None => {
                self.options.progress = job.step(0.0..READING_SHARE);
                let (map, scenery) = map::load_with_scenery(&self.map, &self.options)?;
                (Level::new(map), scenery)
            }
        };
        let files = FileStamps::of(level.map().sources.clone()).since(&files_before);
        let mut faults = self.settings.load_user_map_layer(&level.map().name);
        let mut warnings: Vec<String> = level.warnings().collect();

        let mut presentation = None;
        if self.is_drawn {
            let world = render::prepare(&scenery, &self.settings.preferences(), &job.step(READING_SHARE..1.0))?;
            warnings.extend(world.warnings.iter().cloned());
            presentation = Some((world, MapSounds::load(&scenery, &mut warnings)));
        }

        self.saves.wait();
        let (records, record_faults) = RecordStore::open_for(&self.data, &level);
        faults.extend(record_faults);
        let practice = KeptPractice::open(&self.data, &level.map().name).unwrap_or_else(|fault| {
            faults.push(fault);
            KeptPractice::default()
        });
        Ok(LoadedMap {
            level,
            theme: scenery.theme,
            zone_file: self.options.zones,
            presentation,
            warnings,
            files,
            settings: self.settings,
            records,
            practice,
            faults,
        })
    }
}
