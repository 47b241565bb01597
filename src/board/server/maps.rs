//! The maps that a server has. Each is loaded when first needed, and only the last few used stay in memory.

use super::refusal::{Answer, Refusal};
use crate::files::{Error, Result};
use crate::game::Level;
use crate::map::{self, LoadOptions, available_maps, maps_in};
use crate::runs::{Course, Fingerprint, RecordKey, carry_over, shipped_replay};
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
    kept: Mutex<VecDeque<Arc<Level>>>,
    loads: Arc<Semaphore>,
}

pub struct ServedMap {
    pub name: String,
    source: PathBuf,
    level: tokio::sync::Mutex<Weak<Level>>,
    outline: OnceCell<Outline>,
}

/// What a page needs of a map, which is kept when the map itself is not.
pub struct Outline {
    /// Under the default rules.
    pub key: RecordKey,
    pub courses: Vec<Course>,
    /// Of the fingerprints of the shipped replays on this map, in order.
    pub bots_phrases: Vec<i64>,
}

impl Outline {
    fn of(level: &Arc<Level>) -> Self {
        let mut bots_phrases = Vec::new();
        for replay in level.tracks().filter_map(|track| shipped_replay(level, track)) {
            if let Ok(verdict) = carry_over(&replay, level) {
                bots_phrases.extend(Fingerprint::of(level.name(), &replay.commands, &verdict.timed_ticks).phrases());
            }
        }
        bots_phrases.sort_unstable();
        Self { key: RecordKey::new(level, Rules::default()), courses: Course::all_of(level), bots_phrases }
    }
}

impl Maps {
    pub fn list(folder: Option<&Path>, options: LoadOptions) -> Result<Self> {
        if let Some(folder) = folder {
            folder.read_dir().map_err(|cause| Error::new(format!("cannot list the maps: {cause}")).in_file(folder))?;
        }
        let mut all = BTreeMap::new();
        for entry in folder.into_iter().flat_map(maps_in).chain(available_maps(options.installed_maps.as_deref())) {
            let source = entry.path.unwrap_or_else(|| entry.name.clone().into());
            let served = ServedMap { name: entry.name, source, level: Default::default(), outline: OnceCell::new() };
            all.entry(served.name.to_lowercase()).or_insert(served);
        }
        Ok(Self { all, options, kept: Mutex::default(), loads: Semaphore::new(LOADS_AT_ONCE).into() })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.all.values().map(|map| map.name.as_str())
    }

    /// A caller's word is only ever a key here, and never a path.
    pub fn find(&self, name: &str) -> Answer<&ServedMap> {
        self.all.get(&name.to_lowercase()).ok_or_else(|| Refusal::NotFound(format!("map {name:?}")))
    }

    pub async fn level(&self, map: &ServedMap) -> Answer<Arc<Level>> {
        let mut slot = map.level.lock().await;
        let level = match slot.upgrade() {
            Some(level) => level,
            None => {
                let (source, options, turn) = (map.source.clone(), self.options.clone(), self.loads.clone());
                let turn = turn.acquire_owned().await;
                let load = move || (map::load(&source, &options).map(Level::new), turn).0;
                let failed = |error| Refusal::Fault(format!("the map {} cannot be loaded: {error}", map.name));
                tokio::task::spawn_blocking(load).await?.map_err(failed)?
            }
        };
        *slot = Arc::downgrade(&level);
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|other| !Arc::ptr_eq(other, &level));
        kept.push_front(level.clone());
        kept.truncate(LEVELS_KEPT);
        Ok(level)
    }

    pub async fn outline<'a>(&self, map: &'a ServedMap) -> Answer<&'a Outline> {
        let outline = async || {
            let level = self.level(map).await?;
            Ok(tokio::task::spawn_blocking(move || Outline::of(&level)).await?)
        };
        map.outline.get_or_try_init(outline).await
    }
}
