//! The RON map format, made for writing by hand. docs/mapping.md describes it.

mod axes;
mod build;
mod chain;
mod flight;
mod layout;
mod outline;
mod ramp;
mod schema;
mod solids;

pub use axes::Axes;
pub use flight::{Energy, RIDE_DEPTH};
pub use layout::{LaidRamp, Layout, Role, StageId, Volume};
pub use outline::{Node, Outline};
pub use ramp::{RampEnd, Side};
pub use schema::Sides;

use super::{Entity, Format, Map, Scenery, ZoneKind};
use crate::collision::Vec3;
use crate::files::{Error, Result, check_version, limits, parse_ron};
use crate::map::Track;
use build::Builder;
use schema::{MapFile, VersionOnly};

const VERSION: u32 = 1;
/// What the flight rule takes, unless the map sets `sv_gravity`.
const GRAVITY: f32 = 800.0;

/// Fills in everything but the map's name, digest and sources.
pub fn parse(text: &str) -> Result<(Map, Scenery)> {
    let file = read(text)?;
    let mut map = Map {
        format: Format::Ron,
        description: file.description.clone(),
        author: file.author.clone(),
        tier: file.tier,
        cvars: file.cvars.pairs().collect(),
        entities: vec![Entity::new("worldspawn", &[])],
        ..Map::default()
    };
    let mut scenery = Scenery { theme: file.theme.clone(), ..Scenery::default() };
    build(&file, text, &mut map, Some(&mut scenery))?;
    if map.parts.is_empty() {
        return Err(Error::new("the map has no shapes").hint("add a `Box` or a `Ramp` to its `items`".to_owned()));
    }
    Ok((map, scenery))
}

/// Adds the items of a RON map to another map.
pub fn add_items(text: &str, map: &mut Map, scenery: &mut Scenery) -> Result<Layout> {
    build(&read(text)?, text, map, Some(scenery))
}

/// Works out where a RON map's items lie, and builds none of them.
pub fn lay_out(text: &str) -> Result<Layout> {
    build(&read(text)?, text, &mut Map::default(), None)
}

fn build(file: &MapFile, text: &str, map: &mut Map, scenery: Option<&mut Scenery>) -> Result<Layout> {
    let own_gravity = file.cvars.pairs().filter(|(name, _)| name == "sv_gravity").last();
    let own_gravity = own_gravity.and_then(|(_, value)| value.trim().parse::<f32>().ok());
    let gravity = own_gravity.filter(|gravity| (1.0..=limits::COORDINATE).contains(gravity)).unwrap_or(GRAVITY);
    let lines = Outline::of(text.to_owned()).item_lines();
    Builder::new(map, scenery, lines, gravity).build(&file.items)
}

fn read(text: &str) -> Result<MapFile> {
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
    Ok(file)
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
