//! What the keys of one of Valve's materials (VMT) mean for drawing.

use super::material::{Blending, Family};
use super::proxies::{self, number};
use super::shader::Feature;
use super::uniforms::{MaterialUniform, linear};
use crate::map::scenery::Colour;
use crate::source::keyvalues::number_array;
use crate::source::vmt::Vmt;
use bevy::prelude::*;

/// The colour of water that states none.
pub const USUAL_WATER: Colour = [0.07, 0.36, 0.48];
/// The name that stands for the nearest of the map's cubemaps.
pub const NEAREST_CUBEMAP: &str = "env_cubemap";

/// One thing for each of a material's textures.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Textures<T> {
    pub base: T,
    /// A displacement blends into it, or it multiplies the base.
    pub second: T,
    pub bump: T,
    pub detail: T,
    pub envmap_mask: T,
    /// It shapes the blend of a displacement, or else says what glows.
    pub mask: T,
    pub cubemap: T,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct MaterialFile {
    pub family: Family,
    pub blending: Blending,
    /// Paths under `materials/`.
    pub textures: Textures<Option<String>>,
    /// Its features are those that need no texture. The rest depend on which are found.
    pub uniform: MaterialUniform,
    pub is_unlit: bool,
    pub is_two_sided: bool,
    pub is_hidden: bool,
    /// Whether more than the first frame of its base texture can show.
    pub has_frames: bool,
    pub blends_by_mask: bool,
    pub multiplies_second: bool,
    pub decal_scale: f32,
    pub surface_property: String,
}

impl MaterialFile {
    /// A material with no keys but its colour, which is in sRGB.
    pub(super) fn plain(family: Family, blending: Blending, colour: Colour, alpha: f32) -> Self {
        let mut file = Self::of(&Vmt::default());
        file.uniform.colour = linear(colour).extend(alpha);
        Self { family, blending, is_two_sided: family == Family::Water, ..file }
    }

    pub(super) fn of(vmt: &Vmt) -> Self {
        let is_shader = |words: &[&str]| words.iter().any(|word| vmt.shader.contains(word));
        let family = if is_shader(&["water"]) || vmt.is_set("%compilewater") {
            Family::Water
        } else if is_shader(&["refract"]) {
            Family::Refract
        } else {
            Family::Textured
        };
        let uniform = uniform(vmt, family);
        let blending = if family != Family::Textured {
            Blending::Translucent
        } else if is_shader(&["modulate"]) {
            Blending::Modulate
        } else if vmt.is_set("$additive") {
            Blending::Additive
        } else if vmt.is_set("$alphatest") && !vmt.is_set("$translucent") {
            Blending::Cutout
        } else if vmt.is_set("$translucent") || uniform.colour.w < 1.0 || proxies::pulse(vmt, "$alpha").is_some() {
            Blending::Translucent
        } else {
            Blending::Opaque
        };
        Self {
            family,
            blending,
            textures: textures(vmt, family),
            is_unlit: family != Family::Textured || is_shader(&["unlit", "sky", "sprite", "modulate"]),
            is_two_sided: vmt.is_set("$nocull") || family == Family::Water,
            is_hidden: vmt.is_set("$no_draw") || vmt.is_set("%compilenodraw"),
            has_frames: uniform.frame_rates.x > 0.0
                || uniform.first_frame > 0
                || proxies::has_toggled_texture(vmt)
                || is_shader(&["sprite"]),
            blends_by_mask: vmt.get("$blendmodulatetexture").is_some(),
            multiplies_second: is_shader(&["twotexture"]),
            decal_scale: number(vmt, "$decalscale", 1.0),
            surface_property: vmt.get("$surfaceprop").unwrap_or_default().to_lowercase(),
            uniform,
        }
    }
}

fn textures(vmt: &Vmt, family: Family) -> Textures<Option<String>> {
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| vmt.get(key).filter(|name| !name.is_empty()));
    let named = |keys: &[&str]| first_of(keys).map(str::to_lowercase);
    let cubemap = named(&["$envmap"]).filter(|name| name != "0");
    if family != Family::Textured {
        return Textures { bump: named(&["$normalmap"]), cubemap, ..default() };
    }
    Textures {
        base: named(&["$basetexture", "$hdrbasetexture", "$hdrcompressedtexture"]),
        second: named(&["$basetexture2", "$texture2"]),
        bump: named(&["$bumpmap"]),
        detail: named(&["$detail"]),
        envmap_mask: named(&["$envmapmask"]).filter(|_| cubemap.is_some()),
        mask: named(&["$blendmodulatetexture"]).or(named(&["$selfillummask"]).filter(|_| vmt.is_set("$selfillum"))),
        cubemap,
    }
}

fn uniform(vmt: &Vmt, family: Family) -> MaterialUniform {
    /// The share of the screen by which a `$refractamount` of 1 shifts water's picture.
    const WATER_SHIFT: f32 = 0.1;
    let share = |key, usual| number(vmt, key, usual).clamp(0.0, 1.0);
    let tint = |key| colour(vmt, key).map_or(Vec3::ONE, linear);
    let own_colour = match family {
        Family::Water => linear(colour(vmt, "$fogcolor").unwrap_or(USUAL_WATER)),
        Family::Refract => tint("$refracttint"),
        // A material that is only a reflection has nothing under it.
        _ if vmt.get("$basetexture").is_none() && vmt.get("$envmap").is_some() => Vec3::ZERO,
        _ => tint("$color") * tint("$color2"),
    };
    let fog_start = number(vmt, "$fogstart", 0.0);
    let fog_end = number(vmt, "$fogend", 400.0).max(fog_start + 1.0);
    let bump_rate = proxies::frame_rate(vmt, "$bumpmap").or(proxies::frame_rate(vmt, "$normalmap"));
    let second_variable = if vmt.get("$texture2").is_some() { "$texture2transform" } else { "$basetexturetransform" };
    MaterialUniform {
        colour: own_colour.extend(share("$alpha", 1.0)),
        base_uv: proxies::uv_map(vmt, "$basetexturetransform", Vec2::ONE),
        second_uv: proxies::uv_map(vmt, second_variable, Vec2::ONE),
        bump_uv: proxies::uv_map(vmt, "$bumptransform", Vec2::ONE),
        detail_uv: proxies::uv_map(vmt, "$detailtexturetransform", proxies::repeats(vmt, "$detailscale", 4.0)),
        pulse: proxies::pulse(vmt, "$alpha").or(proxies::pulse(vmt, "$color")).unwrap_or_default(),
        cutoff: Some(share("$alphatestreference", 0.0)).filter(|cutoff| *cutoff > 0.0).unwrap_or(0.5),
        envmap_tint: if family == Family::Water {
            tint("$reflecttint")
        } else {
            colour(vmt, "$envmaptint").map_or(Vec3::ONE, Vec3::from)
        },
        envmap_contrast: share("$envmapcontrast", 0.0),
        envmap_saturation: share("$envmapsaturation", 1.0),
        envmap_fresnel: share("$fresnelreflection", 1.0),
        envmap_mask_scale: number(vmt, "$envmapmaskscale", 1.0),
        selfillum_tint: tint("$selfillumtint"),
        detail_tint: colour(vmt, "$detailtint").map_or(Vec3::ONE, Vec3::from),
        detail_factor: number(vmt, "$detailblendfactor", 1.0),
        detail_mode: number(vmt, "$detailblendmode", 0.0) as u32,
        water_fog: Vec3::new(fog_start, fog_end, number(vmt, "$waterdepth", 200.0).max(1.0)),
        refraction: share("$refractamount", 0.5) * if family == Family::Water { WATER_SHIFT } else { 1.0 },
        frame_rates: [proxies::frame_rate(vmt, "$basetexture"), bump_rate].map(Option::unwrap_or_default).into(),
        first_frame: number(vmt, "$frame", 0.0) as u32,
        seamless_scale: number(vmt, "$seamless_scale", 0.0),
        features: features(vmt),
    }
}

fn features(vmt: &Vmt) -> u32 {
    let is_set = |key| vmt.is_set(key);
    // A texture has one alpha channel, and these take it first.
    let alpha_is_a_mask = is_set("$basealphaenvmapmask") || is_set("$selfillum") && vmt.get("$selfillummask").is_none();
    let orientation = vmt.get("$spriteorientation").unwrap_or_default().to_lowercase();
    let pulses_alpha = proxies::pulse(vmt, "$alpha").is_some();
    Feature::bits([
        (Feature::TextureAlpha, (is_set("$translucent") || is_set("$alphatest")) && !alpha_is_a_mask),
        (Feature::Seamless, is_set("$seamless_scale")),
        (Feature::SelfShadowedBump, is_set("$ssbump")),
        (Feature::SelfIllum, is_set("$selfillum")),
        (Feature::BaseAlphaMasksEnvmap, is_set("$basealphaenvmapmask")),
        (Feature::BumpAlphaMasksEnvmap, is_set("$normalmapalphaenvmapmask")),
        (Feature::AlphaMasksTint, is_set("$blendtintbybasealpha")),
        (Feature::Doubled, is_set("$mod2x") || vmt.shader == "decalmodulate"),
        (Feature::PulsesAlpha, pulses_alpha),
        (Feature::PulsesColour, !pulses_alpha && proxies::pulse(vmt, "$color").is_some()),
        (Feature::NoFog, is_set("$nofog")),
        (Feature::Upright, orientation.contains("upright")),
        (Feature::Oriented, orientation == "oriented"),
    ])
}

/// Braces hold bytes, and brackets shares of 1. One number is a grey.
fn colour(vmt: &Vmt, key: &str) -> Option<Colour> {
    const BRIGHTEST: f64 = 4.0;
    let text = vmt.get(key)?;
    let scale = if text.starts_with('{') { 255.0 } else { 1.0 };
    let parts = number_array(text).or_else(|| number_array(text).map(|[grey]| [grey; 3]))?;
    Some(parts.map(|part| (part / scale).clamp(0.0, BRIGHTEST) as f32))
}
