//! What is drawn for a material that is not found, going by its name.

use super::material::{Blending, Family};
use super::material_file::{MaterialFile, USUAL_WATER};
use super::patterns::Pattern;
use crate::map::Material;

/// The first pattern that has one of its words in the name is taken.
const WORDS: [(Pattern, &[&str]); 9] = [
    (Pattern::Glass, &["glass", "window", "ice0", "/ice"]),
    (Pattern::Grass, &["grass", "leaves", "foliage", "hedge", "moss"]),
    (Pattern::Sand, &["sand", "dirt", "mud", "gravel", "snow", "ground"]),
    (Pattern::Brick, &["brick", "stonewall", "cobble", "stonework", "templewall", "duwall"]),
    (Pattern::Rock, &["rock", "cliff", "canyon", "cave", "lava"]),
    (Pattern::Wood, &["wood", "plank", "crate", "timber", "plywood"]),
    (Pattern::Tile, &["tile", "marble", "stonefloor", "paving", "pavement", "roof"]),
    (Pattern::Metal, &["metal", "steel", "citadel", "combine", "rust", "vent", "pipe"]),
    (Pattern::Brick, &["stone"]),
];

/// Nothing where the grid serves better: on a map's own colours, on Valve's measuring textures, and on fences.
pub fn pattern_for(material: &Material, surface_property: &str) -> Option<Pattern> {
    let name = own_name(&material.name);
    if name.is_empty() || name.starts_with("dev/") || name.starts_with("tools/") || has_holes(name) {
        return None;
    }
    let named_in = |text: &str| WORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word)));
    Some(named_in(name).or_else(|| named_in(surface_property)).map_or(Pattern::Concrete, |(pattern, _)| *pattern))
}

pub fn file_for(material: &Material) -> MaterialFile {
    const SEE_THROUGH: f32 = 0.3;
    let name = own_name(&material.name);
    let file = name.rsplit('/').next().unwrap_or_default().trim_start_matches("tools");
    let plain = |colour| MaterialFile {
        is_unlit: true,
        ..MaterialFile::plain(Family::Textured, Blending::Opaque, colour, 1.0)
    };
    if material.is_water {
        let colour = material.tint.filter(|_| name.is_empty()).unwrap_or(USUAL_WATER);
        MaterialFile { is_unlit: true, ..MaterialFile::plain(Family::Water, Blending::Translucent, colour, 1.0) }
    } else if file == "black" || name.starts_with("tools/toolsblack") {
        plain([0.0; 3])
    } else if name.starts_with("lights/white") || ["tools/toolswhite", "vgui/white"].contains(&name) {
        plain([1.0; 3])
    } else if material.is_translucent || name.starts_with("glass/") || has_holes(name) {
        MaterialFile::plain(Family::Grid, Blending::Translucent, [1.0; 3], SEE_THROUGH)
    } else {
        MaterialFile::plain(Family::Grid, Blending::Opaque, [1.0; 3], 1.0)
    }
}

fn has_holes(name: &str) -> bool {
    ["fence", "grate", "ladder"].iter().any(|word| name.contains(word))
}

/// The compiler copies a material into a folder with the map's name, which says nothing of the material.
fn own_name(name: &str) -> &str {
    name.strip_prefix("maps/").and_then(|rest| rest.split_once('/')).map_or(name, |(_, own)| own)
}
