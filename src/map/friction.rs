//! How slippery a material is to stand on.

use crate::collision::Part;
use crate::source::SearchPath;
use crate::source::vmt::Vmt;

/// The game's surface types that give less grip than ordinary ones.
const SLIPPERY: [(&str, f32); 5] =
    [("ice", 0.1), ("slipperymetal", 0.1), ("slipperyslime", 0.1), ("glass", 0.5), ("mud", 0.6)];

/// Only the map's own materials count, so that a run is the same with and without the game installed.
pub(super) fn of(material: &str, files: &SearchPath) -> f32 {
    let vmt = Vmt::find(material, &files.of_the_map()).ok().flatten().unwrap_or_default();
    let surface = vmt.get("$surfaceprop").unwrap_or_default();
    let known = SLIPPERY.iter().find(|(name, _)| name.eq_ignore_ascii_case(surface));
    known.map_or(Part::ORDINARY_FRICTION, |(_, friction)| *friction)
}
