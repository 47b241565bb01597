//! The part of opening a map that runs in a task: all that touches the disk or takes long.

use crate::client::platform::file_watch::FileStamps;
use crate::client::render::{self, UploadedWorld, Uploader};
use crate::client::sound::map_sounds::MapSounds;
use crate::files::{Error, Job, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, Scenery, Theme};
use crate::settings::Settings;
use crate::store::{DataFolder, KeptPractice, RecordStore};
use crate::workbench::generate::CourseName;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

// The parts of the progress bar.
const READING: Range<f32> = 0.0..0.55;
const PREPARING: Range<f32> = 0.55..0.85;
const UPLOADING: Range<f32> = 0.85..1.0;

pub(super) struct MapReader {
    pub map: PathBuf,
    pub options: LoadOptions,
    /// The map, if it has been loaded already.
    pub loaded: Option<(Arc<Level>, Scenery)>,
    /// A game with no window has none.
    pub uploader: Option<Uploader>,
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
    pub presentation: Option<(UploadedWorld, MapSounds)>,
    pub lacks_picture: bool,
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
        if let Some(course) = self.map.to_str().and_then(CourseName::parse) {
            course.store_in(&self.data.maps())?;
        }
        let files_before = FileStamps::of([self.map.clone()]);
        let (level, scenery) = match self.loaded.take() {
            Some(loaded) => loaded,
            None => {
                self.options.progress = job.step(READING);
                let (map, scenery) = map::load_with_scenery(&self.map, &self.options)?;
                (Level::new(map), scenery)
            }
        };
        let files = FileStamps::of(level.map().sources.clone()).since(&files_before);
        let mut faults = self.settings.load_user_map_layer(&level.map().name);
        let mut warnings: Vec<String> = level.warnings().collect();

        let theme = scenery.theme.clone();
        let mut presentation = None;
        if let Some(uploader) = &self.uploader {
            let preferences = self.settings.preferences();
            let world = render::prepare(&scenery, &preferences, &job.step(PREPARING))?;
            warnings.extend(world.warnings.iter().cloned());
            let sounds = MapSounds::load(&scenery, &mut warnings);
            // It holds the whole of the map's file, which need not stay in memory beside the textures.
            drop(scenery);
            let uploading = uploader.start(world, &preferences, job.step(UPLOADING));
            presentation = Some((uploading.wait()?.rehearsed(), sounds));
        }

        self.saves.wait();
        let (records, record_faults) = RecordStore::open_for(&self.data, &level);
        faults.extend(record_faults);
        let practice = KeptPractice::open(&self.data, &level.map().name).unwrap_or_else(|fault| {
            faults.push(fault);
            KeptPractice::default()
        });
        Ok(LoadedMap {
            lacks_picture: !self.data.map_picture(level.name()).exists(),
            level,
            theme,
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
