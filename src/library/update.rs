//! Fetching the lists. Nothing is replaced until all of them have come whole and been understood.

use super::hosts::Hosts;
use super::index::Index;
use super::lists::{LISTS, List, MergedLists};
use crate::files::{Error, Job, Result, Versioned, decode_text, limits, read_bytes, read_text, write_atomic};
use crate::map::ServerSetup;
use crate::store::DataFolder;
use sha2::{Digest, Sha256};
use std::path::Path;
use url::Url;

/// What to do about a list that cannot be fetched.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OnOutage {
    Fail,
    UseLastCopy,
}

/// Gives the new index, and warnings of what was left out of it.
pub(super) fn update(data: &DataFolder, hosts: &Hosts, on_outage: OnOutage, job: &Job) -> Result<(Index, Vec<String>)> {
    let mut knowledge = MergedLists::default();
    let mut copies = Vec::new();
    for (number, list) in LISTS.iter().enumerate() {
        let url = list.publisher.url(list.path);
        let shown = hosts.network.route(&url);
        let copy = data.library_copy(list.path);
        let last_good = || last_good_copy(list, &copy);
        // The other lists are of no use without the first.
        let is_list_of_maps = number == 0;
        let text = match fetch_text(hosts, &url, job) {
            Ok(Some(text)) => {
                if has_shrunk(&copy, &text)
                    && is_understood(list, &text)
                    && let Some(old) = last_good()
                {
                    knowledge.warnings.push(format!(
                        "{shown} has shrunk by half or more, so its last copy is used; delete {} to take the new one",
                        copy.display()
                    ));
                    old
                } else {
                    text
                }
            }
            Ok(None) if is_list_of_maps && on_outage == OnOutage::Fail => return Err(no_list_of_maps(&shown)),
            // A publisher may take a list down, and the others are still of use.
            Ok(None) => {
                let old = last_good();
                let instead = if old.is_some() { "its last copy is used" } else { "it is left out" };
                knowledge.warnings.push(format!("the host has no {shown} (404), so {instead}"));
                match old {
                    Some(old) => old,
                    None if is_list_of_maps => return Err(no_list_of_maps(&shown)),
                    None => continue,
                }
            }
            Err(error) if on_outage == OnOutage::Fail || job.is_stopped() => return Err(error),
            Err(error) => {
                knowledge.warnings.push(format!("{}, so its last copy is used", error.in_one_line()));
                last_good().ok_or(error)?
            }
        };
        (list.read)(&mut knowledge, &text).map_err(|error| error.in_file(shown.as_str()))?;
        copies.push((copy, text));
        job.report((number + 1) as f32 / LISTS.len() as f32);
    }
    let warnings = std::mem::take(&mut knowledge.warnings);
    let (mut index, setups) = knowledge.finish();
    for (path, text) in &copies {
        write_atomic(path, text.as_bytes())?;
    }
    ServerSetup::save_all(&data.library_setups(), &setups)?;
    index.setups_sha256 = sha256_of_setups(data)?;
    index.save(&data.library_index())?;
    Ok((index, warnings))
}

fn last_good_copy(list: &List, copy: &Path) -> Option<String> {
    read_text(copy).ok().filter(|text| is_understood(list, text))
}

/// Whether a list is at most half as long as its last copy. Its host is then more likely broken than tidied.
fn has_shrunk(copy: &Path, text: &str) -> bool {
    copy.metadata().is_ok_and(|old| text.len() as u64 * 2 <= old.len() && old.len() > 0)
}

fn is_understood(list: &List, text: &str) -> bool {
    (list.read)(&mut MergedLists::default(), text).is_ok()
}

fn no_list_of_maps(url: &Url) -> Error {
    Error::new("the host has no list of maps (404)").in_file(url.as_str())
}

pub(super) fn sha256_of_setups(data: &DataFolder) -> Result<String> {
    Ok(hex::encode(Sha256::digest(read_bytes(&data.library_setups(), limits::TEXT_FILE_BYTES)?)))
}

/// Nothing if the host has no such file.
pub(super) fn fetch_text(hosts: &Hosts, url: &Url, job: &Job) -> Result<Option<String>> {
    let text = hosts.network.fetch(url, limits::LIST_BYTES, job)?.map(|bytes| decode_text(&bytes));
    if text.as_deref().is_some_and(is_web_page) {
        return Err(web_page().in_file(hosts.network.route(url).as_str()));
    }
    Ok(text)
}

pub(super) fn is_web_page(text: &str) -> bool {
    let start: String = text.trim_start().chars().take(16).flat_map(char::to_lowercase).collect();
    ["<!doctype", "<html", "<head", "<body", "<?xml"].iter().any(|tag| start.starts_with(tag))
}

pub(super) fn web_page() -> Error {
    Error::new("the host sent a web page (HTML) in place of the file")
        .hint("a network that wants a login in the browser does this".to_owned())
}
