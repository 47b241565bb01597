//! The maps that a server has. Each is loaded when first needed, and only the last few used stay in memory.

use super::refusal::{Answer, Refusal};
use super::served_map::{Outline, ServedMap, Source};
use crate::files::{Error, Result, limits};
use crate::game::Level;
use crate::map::{LoadOptions, available_maps, maps_in};
use crate::runs::RecordKey;
use crate::settings::Rules;
use crate::workbench::generate::CourseName;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;
use tokio::sync::Semaphore;

const LEVELS_KEPT: usize = 8;
/// A large map takes much memory to load.
const LOADS_AT_ONCE: usize = 2;

/// By name in lower case.
type Listed = BTreeMap<String, Arc<ServedMap>>;

pub struct Maps {
    folder: Option<PathBuf>,
    options: LoadOptions,
    known: Mutex<Known>,
    loads: Arc<Semaphore>,
}

#[derive(Default)]
struct Known {
    listed: Listed,
    /// The generated courses that have been asked for and have no file, the newest first.
    unplayed: VecDeque<Arc<ServedMap>>,
    /// Keeps the last levels used in memory, the latest first.
    recent_levels: VecDeque<Arc<Level>>,
}

impl Maps {
    pub fn list(folder: Option<&Path>, options: LoadOptions) -> Result<Self> {
        if let Some(folder) = folder {
            folder.read_dir().map_err(|cause| Error::new(format!("cannot list the maps: {cause}")).in_file(folder))?;
        }
        let loads = Semaphore::new(LOADS_AT_ONCE).into();
        let maps = Self { folder: folder.map(Path::to_owned), options, known: Mutex::default(), loads };
        maps.list_again();
        Ok(maps)
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Reads the folders, and gives the names of the maps that are new or have changed.
    pub fn list_again(&self) -> Vec<String> {
        let own_maps = self.folder.iter().flat_map(|folder| maps_in(folder));
        let before = self.lock().listed.clone();
        let mut listed = Listed::new();
        let mut changed = Vec::new();
        for entry in own_maps.chain(available_maps(self.options.installed_maps.as_deref())) {
            let key = entry.name.to_lowercase();
            // Of two maps with the same name, the first is served.
            if listed.contains_key(&key) {
                continue;
            }
            let source = Source::of(&entry);
            let unchanged =
                before.get(&key).filter(|map| map.source == source && !map.is_outdated.load(Relaxed)).cloned();
            if unchanged.is_none() {
                changed.push(entry.name.clone());
            }
            listed.insert(key, unchanged.unwrap_or_else(|| ServedMap::new(entry.name, source)));
        }
        self.lock().listed = listed;
        changed
    }

    /// With the course of the day.
    pub fn names(&self) -> Vec<String> {
        let known = self.lock();
        let today =
            Some(CourseName::of_the_day(SystemTime::now()).to_string()).filter(|name| !known.listed.contains_key(name));
        known.listed.values().map(|map| map.name.clone()).chain(today).collect()
    }

    /// `name` comes from a request, so it is only looked up, and never used as a path.
    pub fn find(&self, name: &str) -> Answer<Arc<ServedMap>> {
        let key = name.to_lowercase();
        let mut known = self.lock();
        if let Some(map) = known.listed.get(&key).or_else(|| known.unplayed.iter().find(|map| map.name == key)) {
            return Ok(map.clone());
        }
        let course = CourseName::parse(&key)
            .filter(|course| course.is_of_this_generator() && !course.is_yet_to_come(SystemTime::now()));
        let course = course.ok_or_else(|| Refusal::NotFound(format!("map {name:?}")))?;
        let map = ServedMap::new(key, Source::Generated(course));
        known.unplayed.push_front(map.clone());
        known.unplayed.truncate(limits::UNPLAYED_COURSES);
        Ok(map)
    }

    /// Whether asking for this map's boards would have a course generated.
    pub fn is_yet_to_be_generated(&self, name: &str) -> bool {
        self.find(name).is_ok_and(|map| matches!(map.source, Source::Generated(_)) && !map.outline.initialized())
    }

    /// For a map on which a run has just been stored.
    pub async fn note_a_run(&self, map: &Arc<ServedMap>) -> Answer<()> {
        // If its file changed while the run was judged, the run is on an old board that must be carried over.
        if let Some(successor) = self.find(&map.name).ok().filter(|found| !Arc::ptr_eq(found, map)) {
            successor.is_outdated.store(true, Relaxed);
        }
        // A generated course gets a file, so that its boards outlive the generator.
        if let (&Source::Generated(course), Some(folder)) = (&map.source, self.options.installed_maps.clone()) {
            let stored = tokio::task::spawn_blocking(move || course.store_in(&folder)).await?;
            stored.map_err(|error| Refusal::Fault(error.in_one_line()))?;
        }
        Ok(())
    }

    pub async fn level(&self, map: &Arc<ServedMap>) -> Answer<Arc<Level>> {
        let mut slot = map.level.lock().await;
        let level = match slot.upgrade() {
            Some(level) => level,
            None => self.load(map).await?,
        };
        *slot = Arc::downgrade(&level);
        // Such a course is quick to make again, and must not push real maps out.
        if !matches!(map.source, Source::Generated(_)) {
            self.keep_in_memory(&level);
        }
        Ok(level)
    }

    async fn load(&self, map: &Arc<ServedMap>) -> Answer<Arc<Level>> {
        let to_load = map.clone();
        let options = self.options.clone();
        let permit = self.loads.clone().acquire_owned().await;
        let load = move || {
            // The permit is held until the load ends, even if the caller hangs up.
            let _permit = permit;
            to_load.load(&options).map(Level::new)
        };
        let loaded = tokio::task::spawn_blocking(load).await?;
        let level =
            loaded.map_err(|error| Refusal::Fault(format!("the map {} cannot be loaded: {error}", map.name)))?;
        // Its zones or patches have changed since it was last in memory.
        if map.outline.get().is_some_and(|outline| outline.key != RecordKey::new(&level, Rules::default())) {
            map.is_outdated.store(true, Relaxed);
            return Err(Refusal::Busy("the map has just changed"));
        }
        Ok(level)
    }

    fn keep_in_memory(&self, level: &Arc<Level>) {
        let recent_levels = &mut self.lock().recent_levels;
        recent_levels.retain(|other| !Arc::ptr_eq(other, level));
        recent_levels.push_front(level.clone());
        recent_levels.truncate(LEVELS_KEPT);
    }

    pub async fn outline<'a>(&self, map: &'a Arc<ServedMap>) -> Answer<&'a Outline> {
        let outline = async || {
            let level = self.level(map).await?;
            let name = map.name.clone();
            Ok(tokio::task::spawn_blocking(move || Outline::of(&name, &level)).await?)
        };
        map.outline.get_or_try_init(outline).await
    }
}
