//! The maps that a server has. Each is loaded when first needed, and only the last few used stay in memory.

use super::refusal::{Answer, Refusal};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, available_maps, maps_in};
use crate::runs::{Course, Fingerprint, Medal, PERFECT_SKILL, RecordKey, carry_over, shipped_run};
use crate::settings::Rules;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use tokio::sync::{OnceCell, Semaphore};

const LEVELS_KEPT: usize = 8;
/// A large map takes much memory to load.
const LOADS_AT_ONCE: usize = 2;

pub struct Maps {
    /// By name in lower case.
    all: BTreeMap<String, ServedMap>,
    options: LoadOptions,
    /// Keeps the last levels used in memory, the latest first.
    recent_levels: Mutex<VecDeque<Arc<Level>>>,
    loads: Arc<Semaphore>,
}

pub struct ServedMap {
    pub name: String,
    source: PathBuf,
    /// Locked during a load, so that callers who come meanwhile share it.
    level: tokio::sync::Mutex<Weak<Level>>,
    outline: OnceCell<Outline>,
}

/// What a page needs of a map, which is kept when the map itself is not.
pub struct Outline {
    /// The map's key under the default rules.
    pub key: RecordKey,
    pub courses: Vec<Course>,
    /// The sorted fingerprint phrases of the bot's replays that ship with this map.
    pub bot_phrases: Vec<i64>,
}

impl Outline {
    fn of(level: &Arc<Level>) -> Self {
        let mut bot_phrases = Vec::new();
        let skills = || Medal::ALL.map(Medal::skill).into_iter().chain([PERFECT_SKILL]);
        for replay in
            level.tracks().flat_map(|track| skills().filter_map(move |skill| shipped_run(level, track, skill)))
        {
            if let Ok(verdict) = carry_over(&replay, level) {
                let fingerprint = Fingerprint::of(level.name(), &replay.commands, &verdict.timed_ticks);
                bot_phrases.extend(fingerprint.phrases());
            }
        }
        bot_phrases.sort_unstable();
        Self { key: RecordKey::new(level, Rules::default()), courses: Course::all_of(level), bot_phrases }
    }
}

impl Maps {
    pub fn list(folder: Option<&Path>, options: LoadOptions) -> Result<Self> {
        let mut entries = Vec::new();
        if let Some(folder) = folder {
            folder.read_dir().map_err(|cause| Error::new(format!("cannot list the maps: {cause}")).in_file(folder))?;
            entries.extend(maps_in(folder));
        }
        entries.extend(available_maps(options.installed_maps.as_deref()));
        // Of two maps with the same name, the first is served.
        let mut all = BTreeMap::new();
        for entry in entries {
            let source = entry.path.unwrap_or_else(|| entry.name.clone().into());
            let served = ServedMap { name: entry.name, source, level: Default::default(), outline: OnceCell::new() };
            all.entry(served.name.to_lowercase()).or_insert(served);
        }
        Ok(Self { all, options, recent_levels: Mutex::default(), loads: Semaphore::new(LOADS_AT_ONCE).into() })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.values().map(|map| map.name.as_str())
    }

    /// `name` comes from a request, so it is only looked up, and never used as a path.
    pub fn find(&self, name: &str) -> Answer<&ServedMap> {
        self.all.get(&name.to_lowercase()).ok_or_else(|| Refusal::NotFound(format!("map {name:?}")))
    }

    pub async fn level(&self, map: &ServedMap) -> Answer<Arc<Level>> {
        let mut slot = map.level.lock().await;
        let level = match slot.upgrade() {
            Some(level) => level,
            None => self.load(map).await?,
        };
        *slot = Arc::downgrade(&level);
        self.keep_in_memory(&level);
        Ok(level)
    }

    async fn load(&self, map: &ServedMap) -> Answer<Arc<Level>> {
        let source = map.source.clone();
        let options = self.options.clone();
        let permit = self.loads.clone().acquire_owned().await;
        let load = move || {
            // The permit is held until the load ends, even if the caller hangs up.
            let _permit = permit;
            map::load(&source, &options).map(Level::new)
        };
        let loaded = tokio::task::spawn_blocking(load).await?;
        loaded.map_err(|error| Refusal::Fault(format!("the map {} cannot be loaded: {error}", map.name)))
    }

    fn keep_in_memory(&self, level: &Arc<Level>) {
        let mut recent_levels = self.recent_levels.lock().unwrap_or_else(PoisonError::into_inner);
        recent_levels.retain(|other| !Arc::ptr_eq(other, level));
        recent_levels.push_front(level.clone());
        recent_levels.truncate(LEVELS_KEPT);
    }

    pub async fn outline<'a>(&self, map: &'a ServedMap) -> Answer<&'a Outline> {
        let outline = async || {
            let level = self.level(map).await?;
            Ok(tokio::task::spawn_blocking(move || Outline::of(&level)).await?)
        };
        map.outline.get_or_try_init(outline).await
    }
}
