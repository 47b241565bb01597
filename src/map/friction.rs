//! How slippery a material is to stand on.

use crate::collision::Part;
use crate::source::SearchPath;
use crate::source::vmt::Vmt;

/// The game's surface types that give less grip than ordinary ones. CS:S's snow and gravel are ordinary.
const SLIPPERY: [(&str, f32); 8] = [
    ("metal_bouncy", 0.0),
    ("ice", 0.1),
    ("slipperymetal", 0.1),
    ("slipperyslime", 0.1),
    ("glassbottle", 0.4),
    ("pottery", 0.4),
    ("glass", 0.5),
    ("mud", 0.6),
];

/// The surface types of the game's own materials, by how their paths begin. The first that fits decides.
/// They are as the compiler recorded them in real maps' physics hulls.
const STOCK_SURFACES: [(&str, &str); 7] = [
    ("glass/blinds", "plastic"),
    ("glass/", "glass"),
    ("lights/white001", "glass"),
    ("lights/fluorescent", "glass"),
    ("vehicle/metaltrainglass", "glass"),
    ("building_template/building_trainstation_template001a", "glass"),
    ("nature/mud", "mud"),
];

/// An installed game is never read, so that a run is the same with and without it: its materials are known by name.
pub(super) fn of(material: &str, files: &SearchPath) -> f32 {
    let own_files = files.of_the_map();
    if let Ok(Some(vmt)) = Vmt::find(material, &own_files) {
        return of_surface(vmt.get("$surfaceprop").unwrap_or_default());
    }
    // A compiled map patches each shiny stock material under a new name. The stock name is that of the missing file.
    let missing = Vmt::missing_file(material, &own_files).unwrap_or_default();
    let name = missing.trim_start_matches("materials/");
    let stock = STOCK_SURFACES.iter().find(|(start, _)| name.starts_with(start));
    stock.map_or(Part::ORDINARY_FRICTION, |(_, surface)| of_surface(surface))
}

fn of_surface(surface: &str) -> f32 {
    let known = SLIPPERY.iter().find(|(name, _)| name.eq_ignore_ascii_case(surface));
    known.map_or(Part::ORDINARY_FRICTION, |(_, friction)| *friction)
}
