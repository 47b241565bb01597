//! Keeping the library's files whole and current: when the lists are fetched, and what is caught up on with them.

use super::hosts::Hosts;
use super::index::Index;
use super::install::fetch_missed_files;
use super::installed::installation;
use super::update::{OnOutage, sha256_of_setups, update};
use crate::files::{Job, Result};
use crate::map::available_maps;
use crate::store::DataFolder;

/// Fetches the lists, and then what earlier installs missed. Gives the new index, and warnings.
pub fn refresh(data: &DataFolder, hosts: &Hosts, job: &Job) -> Result<(Index, Vec<String>)> {
    let (index, mut warnings) = update(data, hosts, OnOutage::Fail, job)?;
    for map in available_maps(Some(&data.maps())) {
        if !installation(data, &map.name).is_some_and(|installed| installed.lacks_own_files) {
            continue;
        }
        if let Err(error) = fetch_missed_files(data, hosts, &index, &map.name, job) {
            warnings.push(format!("{} still lacks its own zones and patches: {}", map.name, error.in_one_line()));
        }
    }
    Ok((index, warnings))
}

/// The lists on the disk, and warnings. They are fetched first if they are missing, damaged, or too old to name the
/// competitive builds; `before_fetching` hears of that.
pub fn index_for_installing(
    data: &DataFolder,
    hosts: &Hosts,
    job: &Job,
    before_fetching: impl FnOnce(),
) -> Result<(Index, Vec<String>)> {
    let stored = Index::open(data).ok().flatten();
    let has_whole_setups = |index: &Index| sha256_of_setups(data).is_ok_and(|sha256| sha256 == index.setups_sha256);
    let earlier = match stored {
        Some(index) if index.is_of_an_earlier_version() => Some(index),
        Some(index) if has_whole_setups(&index) => return Ok((index, Vec::new())),
        _ => None,
    };
    before_fetching();
    match (update(data, hosts, OnOutage::UseLastCopy, job), earlier) {
        (Err(error), Some(index)) if !job.is_stopped() => {
            let warning = format!("the old lists are used, which lack the competitive builds: {}", error.in_one_line());
            Ok((index, vec![warning]))
        }
        (updated, _) => updated,
    }
}
