//! What is drawn for a material that is not found, going by its name.

use super::material::{Blending, Family};
use super::material_file::{MaterialFile, USUAL_WATER};
use super::patterns::Pattern;
use crate::map::Material;
use crate::map::scenery::Colour;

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

/// The pattern to draw a missing material with. Nothing where the grid serves better: for a map's own plain colours,
/// Valve's measuring and tool textures, and fences.
pub fn pattern_for(material: &Material, surface_property: &str) -> Option<Pattern> {
    let name = own_name(&material.name);
    if name.is_empty() || name.starts_with("dev/") || name.starts_with("tools/") || has_holes(name) {
        return None;
    }
    Some(pattern_named_in(name).or_else(|| pattern_named_in(surface_property)).unwrap_or(Pattern::Concrete))
}

fn pattern_named_in(text: &str) -> Option<Pattern> {
    let (pattern, _) = WORDS.iter().find(|(_, words)| words.iter().any(|word| text.contains(word)))?;
    Some(*pattern)
}

/// What to use in place of a material's missing file.
pub fn file_for(material: &Material) -> MaterialFile {
    const SEE_THROUGH_OPACITY: f32 = 0.3;
    const BLACK: Colour = [0.0; 3];
    const WHITE: Colour = [1.0; 3];
    let name = own_name(&material.name);
    let file_name = name.rsplit('/').next().unwrap_or_default();
    if material.is_water {
        let colour = match material.tint {
            // A material without a name is a colour that the map chose for itself.
            Some(tint) if name.is_empty() => tint,
            _ => USUAL_WATER,
        };
        unlit(Family::Water, Blending::Translucent, colour)
    } else if file_name.trim_start_matches("tools") == "black" || name.starts_with("tools/toolsblack") {
        unlit(Family::Textured, Blending::Opaque, BLACK)
    } else if name.starts_with("lights/white") || ["tools/toolswhite", "vgui/white"].contains(&name) {
        unlit(Family::Textured, Blending::Opaque, WHITE)
    } else if material.is_translucent || name.starts_with("glass/") || has_holes(name) {
        MaterialFile::plain(Family::Grid, Blending::Translucent, WHITE, SEE_THROUGH_OPACITY)
    } else {
        MaterialFile::plain(Family::Grid, Blending::Opaque, WHITE, 1.0)
    }
}

fn unlit(family: Family, blending: Blending, colour: Colour) -> MaterialFile {
    MaterialFile { is_unlit: true, ..MaterialFile::plain(family, blending, colour, 1.0) }
}

fn has_holes(name: &str) -> bool {
    ["fence", "grate", "ladder"].iter().any(|word| name.contains(word))
}

/// A material's name without `maps/<map>/`. The compiler copies materials there, and the map's name would mislead.
fn own_name(name: &str) -> &str {
    name.strip_prefix("maps/").and_then(|rest| rest.split_once('/')).map_or(name, |(_, own)| own)
}
