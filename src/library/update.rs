//! Fetching the lists. Nothing is replaced until all of them have come whole and been understood.

use super::hosts::Hosts;
use super::index::Index;
use super::lists::{Knowledge, LISTS};
use crate::files::{Error, Job, Result, decode_text, limits, read_text, write_atomic};
use crate::map::ServerSetup;
use crate::store::DataFolder;
use url::Url;

/// Gives the new index, and warnings of what was left out of it.
pub fn update(data: &DataFolder, hosts: &Hosts, job: &Job) -> Result<(Index, Vec<String>)> {
    let (mut knowledge, mut copies) = (Knowledge::default(), Vec::new());
    for (number, list) in LISTS.iter().enumerate() {
        let url = list.publisher.url(list.path);
        let (shown, copy) = (hosts.network.route(&url), data.library_copy(list.path));
        let text = match fetch_text(hosts, &url, job)? {
            Some(text) => text,
            None if number == 0 => {
                return Err(Error::new("the host has no list of maps (404)").in_file(shown.as_str()));
            }
            // A publisher may take a list down, and the others are still of use.
            None => {
                let old = read_text(&copy).ok();
                let instead = if old.is_some() { "its last copy is used" } else { "it is left out" };
                knowledge.warnings.push(format!("the host has no {shown} (404), so {instead}"));
                let Some(old) = old else { continue };
                old
            }
        };
        (list.read)(&mut knowledge, &text).map_err(|error| error.in_file(shown.as_str()))?;
        copies.push((copy, text));
        job.report((number + 1) as f32 / LISTS.len() as f32);
    }
    let warnings = std::mem::take(&mut knowledge.warnings);
    let (index, setups) = knowledge.finish();
    copies.iter().try_for_each(|(path, text)| write_atomic(path, text.as_bytes()))?;
    ServerSetup::save_all(&data.library_setups(), &setups)?;
    index.save(&data.library_index())?;
    Ok((index, warnings))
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
