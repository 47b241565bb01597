//! A map's cvars, tier and starting names: from the shavit timer's list of fixes, or from a RON file for that map.

use crate::files::{Result, check_version, parse_ron};
use crate::map::cvars::Cvars;
use crate::map::{Map, StartIdentity};
use crate::source::keyvalues::{Document, Node};
use serde::Deserialize;

const VERSION: u32 = 1;

/// A map's name, and the keys and values of its block.
type Fixes = (String, Vec<(String, String)>);

pub(crate) fn fixes_by_map(text: &str) -> Result<Vec<Fixes>> {
    let document = Document::parse(text)?;
    let pairs = |map: Node| map.pairs().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    Ok(document.root().children().flat_map(Node::children).map(|map| (map.key().to_owned(), pairs(map))).collect())
}

pub(super) fn apply_shavit(text: &str, map: &mut Map) -> Result<()> {
    let mut fixes = fixes_by_map(text)?;
    fixes.retain(|(name, _)| name.eq_ignore_ascii_case(&map.name));
    for (key, value) in fixes.iter().flat_map(|(_, pairs)| pairs) {
        apply_fix(key, value, map);
    }
    Ok(())
}

pub(super) fn apply_fix(key: &str, value: &str, map: &mut Map) {
    let value = value.trim().to_owned();
    match key.to_ascii_lowercase().as_str() {
        "shavit_zones_resettargetname_main" => map.main_start.name = value,
        "shavit_zones_resettargetname_bonus" => map.bonus_start.name = value,
        "shavit_zones_resetclassname_main" => map.main_start.class = unless_empty(value),
        "shavit_zones_resetclassname_bonus" => map.bonus_start.class = unless_empty(value),
        // Every start resets the player's name anyway.
        "shavit_zones_forcetargetnamereset" => {}
        cvar => map.cvars.push((cvar.into(), value)),
    }
}

fn unless_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Patch {
    version: u32,
    tier: Option<u8>,
    #[serde(default)]
    cvars: Cvars,
    start_name: Option<String>,
    start_class: Option<String>,
    bonus_start_name: Option<String>,
    bonus_start_class: Option<String>,
}

pub(super) fn apply_own(text: &str, map: &mut Map) -> Result<()> {
    let patch: Patch = parse_ron(text)?;
    check_version("the patch", patch.version, VERSION)?;
    map.tier = patch.tier.or(map.tier);
    map.cvars.extend(patch.cvars.pairs());
    rename(&mut map.main_start, patch.start_name, patch.start_class);
    rename(&mut map.bonus_start, patch.bonus_start_name, patch.bonus_start_class);
    Ok(())
}

fn rename(start: &mut StartIdentity, name: Option<String>, class: Option<String>) {
    if let Some(name) = name {
        start.name = name;
    }
    if class.is_some() {
        start.class = class;
    }
}
