//! Valve's materials (VMT), and what they mean for drawing.

use crate::source::keyvalues::leading_number;
use crate::source::vmt::Vmt;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Blend {
    #[default]
    Opaque,
    /// Pixels with less alpha than this are left out.
    Cutout(f32),
    Translucent,
    Additive,
    Water,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialFile {
    /// Paths under `materials/`. A displacement blends from the first to the second.
    pub textures: [Option<String>; 2],
    /// Multiplies the texture: sRGB and alpha. For water, its colour.
    pub colour: [f32; 4],
    pub blend: Blend,
    pub is_unlit: bool,
    pub is_two_sided: bool,
    pub is_hidden: bool,
}

impl MaterialFile {
    pub(super) fn of(vmt: &Vmt) -> Self {
        let is_set = |key| vmt.get(key).is_some_and(|value| leading_number(value) != 0.0);
        let number = |key, default| vmt.get(key).map_or(default, leading_number).clamp(0.0, 1.0);
        let texture = |key| vmt.get(key).filter(|name| !name.is_empty() && !name.starts_with("_rt_")).map(Into::into);
        let is_refracting = vmt.shader.contains("refract");
        let alpha = number("$alpha", if is_refracting { 0.2 } else { 1.0 });
        let blend = if vmt.shader.contains("water") || is_set("%compilewater") {
            Blend::Water
        } else if is_set("$additive") {
            Blend::Additive
        } else if is_set("$alphatest") {
            Blend::Cutout(number("$alphatestreference", 0.5))
        } else if is_set("$translucent") || alpha < 1.0 {
            Blend::Translucent
        } else {
            Blend::Opaque
        };
        let [red, green, blue] = match blend {
            Blend::Water => vmt.get("$fogcolor").and_then(colour).unwrap_or(Self::WATER),
            _ => vmt.get("$color").or(vmt.get("$color2")).and_then(colour).unwrap_or([1.0; 3]),
        };
        Self {
            textures: [texture("$basetexture").or(texture("$hdrbasetexture")), texture("$basetexture2")],
            colour: [red, green, blue, alpha],
            blend,
            is_unlit: ["unlit", "sky", "sprite"].iter().any(|word| vmt.shader.contains(word)),
            is_two_sided: is_set("$nocull") || blend == Blend::Water,
            is_hidden: is_set("$no_draw") || is_set("%compilenodraw"),
        }
    }

    /// The colour of water that states none.
    pub(super) const WATER: [f32; 3] = [0.07, 0.36, 0.48];
}

/// Braces hold bytes, and brackets shares of 1.
fn colour(text: &str) -> Option<[f32; 3]> {
    let scale = if text.starts_with('{') { 255.0 } else { 1.0 };
    crate::source::keyvalues::number_array(text).map(|parts| parts.map(|part| (part / scale).clamp(0.0, 4.0) as f32))
}
