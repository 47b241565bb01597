//! The RON map format, made for writing by hand. docs/mapping.md describes it.

mod build;
mod chain;
mod ramp;
mod schema;

use super::{Entity, Format, Map, Scenery, ZoneKind};
use crate::collision::Vec3;
use crate::files::{Error, Result, check_version, limits, parse_ron};
use crate::map::Track;
use schema::{MapFile, VersionOnly};

const VERSION: u32 = 1;

/// Fills in everything but the map's name, digest and sources.
pub(super) fn parse(text: &str) -> Result<(Map, Scenery)> {
    if text.len() as u64 > limits::RON_MAP_BYTES {
        return Err(Error::new(format!(
            "the map is larger than the limit of {} MiB for RON",
            limits::RON_MAP_BYTES >> 20
        )));
    }
    // A later version may have fields that this one lacks, so its number is the better message.
    let file = parse_ron::<MapFile>(text).map_err(|error| {
        parse_ron::<VersionOnly>(text)
            .ok()
            .and_then(|only| check_version("the map", only.version, VERSION).err())
            .unwrap_or(error)
    })?;
    check_version("the map", file.version, VERSION)?;
    file.check_theme()?;
    let mut map = Map {
        format: Format::Ron,
        description: file.description,
        tier: file.tier,
        cvars: file.cvars.into_pairs().collect(),
        entities: vec![Entity::new("worldspawn", &[])],
        ..Map::default()
    };
    let mut scenery = Scenery { theme: file.theme, ..Scenery::default() };
    build::add_items(&mut map, &mut scenery, &file.items, text)?;
    if map.parts.is_empty() {
        return Err(Error::new("the map has no shapes").hint("add a `Box` or a `Ramp` to its `items`".to_owned()));
    }
    Ok((map, scenery))
}

/// A vector as an entity's key holds it.
pub fn key_text(vector: Vec3) -> String {
    format!("{} {} {}", vector.x, vector.y, vector.z)
}

/// The name by which a teleport targets a start or stage zone.
pub fn start_name(kind: ZoneKind, track: Track, number: u32) -> String {
    let track = if track.is_main() { String::new() } else { format!("bonus{track}_") };
    if kind == ZoneKind::Start { format!("{track}start") } else { format!("{track}stage{number}") }
}
