//! Installs the library's maps that players choose, one at a time, if the host allows it.

use crate::files::{Error, Job, Result};
use crate::library::{self, Hosts};
use crate::store::DataFolder;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use tokio::sync::Semaphore;

/// A map that failed is not asked of the library's hosts again so soon.
const RETRY_AFTER: Duration = Duration::from_secs(600);
/// Stands for the library's lists among the failures. No map's name has a capital.
const LISTS: &str = "The lists";

/// What the host allows.
#[derive(Clone)]
pub struct FetchOptions {
    pub data: DataFolder,
    pub hosts: Hosts,
    /// What the data folder's maps may come to, all together.
    pub most_bytes: u64,
}

pub struct Fetcher {
    options: FetchOptions,
    turn: Arc<Semaphore>,
    /// By the map's name, when its download failed. Only listed maps get here, so it is bounded.
    failures: Mutex<HashMap<String, Instant>>,
    /// Stops the download as the server stops.
    pub job: Job,
}

impl Fetcher {
    pub fn new(options: FetchOptions) -> Arc<Self> {
        Arc::new(Self { options, turn: Semaphore::new(1).into(), failures: Mutex::default(), job: Job::default() })
    }

    /// The error is for the player.
    pub async fn fetch(self: &Arc<Self>, name: &str) -> Result<()> {
        let turn = self.turn.clone().acquire_owned().await;
        let fetcher = self.clone();
        let name = name.to_lowercase();
        let install = move || {
            // The turn lasts until the download ends, even if the player leaves.
            let _turn = turn;
            fetcher.install(&name)
        };
        tokio::task::spawn_blocking(install).await.map_err(|_| Error::new("the download crashed"))?
    }

    fn install(&self, name: &str) -> Result<()> {
        let FetchOptions { data, hosts, most_bytes } = &self.options;
        if library::installation(data, name).is_some() {
            return Ok(());
        }
        self.check_has_not_failed(LISTS)?;
        let (index, _) =
            library::index_for_installing(data, hosts, &self.job, || {}).map_err(|error| self.failed(LISTS, &error))?;
        let listed = index.find(name).ok_or_else(|| Error::new("the library does not list it"))?;
        let largest_build = listed.builds.iter().map(|build| build.bytes).max().unwrap_or(0);
        let past_the_limit =
            || Error::new(format!("the host's maps would pass their limit of {} MiB", most_bytes >> 20));
        if self.bytes_of_the_maps() + largest_build > *most_bytes {
            return Err(past_the_limit());
        }
        self.check_has_not_failed(name)?;
        library::install(data, hosts, &index, name, &self.job).map_err(|error| self.failed(name, &error))?;
        // The lists may have given no size, or a wrong one.
        if self.bytes_of_the_maps() > *most_bytes {
            library::remove(data, name).map_err(|error| self.failed(name, &error))?;
            self.failed(name, &past_the_limit());
            return Err(past_the_limit());
        }
        tracing::info!("fetched {name} from the library");
        Ok(())
    }

    fn check_has_not_failed(&self, name: &str) -> Result<()> {
        let failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        let is_recent = failures.get(name).is_some_and(|failed_at| failed_at.elapsed() < RETRY_AFTER);
        if is_recent { Err(Error::new("it failed a short while ago")) } else { Ok(()) }
    }

    /// Gives the error for the player, since the cause may name the host's folders.
    fn failed(&self, name: &str, cause: &Error) -> Error {
        tracing::warn!("cannot fetch {name}: {}", cause.in_one_line());
        self.failures.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned(), Instant::now());
        Error::new("the download failed")
    }

    fn bytes_of_the_maps(&self) -> u64 {
        let files = self.options.data.maps().read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }
}
