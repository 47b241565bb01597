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

/// A value for each texture that a material can have, such as its name or its index.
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

impl<T> Textures<T> {
    pub(super) fn each(&self) -> [&T; 7] {
        [&self.base, &self.second, &self.bump, &self.detail, &self.envmap_mask, &self.mask, &self.cubemap]
    }

    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> Textures<U> {
        Textures {
            base: convert(self.base),
            second: convert(self.second),
            bump: convert(self.bump),
            detail: convert(self.detail),
            envmap_mask: convert(self.envmap_mask),
            mask: convert(self.mask),
            cubemap: convert(self.cubemap),
        }
    }
}

/// What a material's file says about how it is drawn.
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
    /// Whether its mask shapes the blend of its two textures. If not, the mask says what glows.
    pub blends_by_mask: bool,
    /// Whether its second texture multiplies the base. If not, the two are blended.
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
        let family = family(vmt);
        let uniform = uniform(vmt, family);
        let is_animated = uniform.frame_rates.x > 0.0;
        let picks_a_frame = uniform.first_frame > 0 || proxies::has_toggled_texture(vmt);
        Self {
            family,
            blending: blending(vmt, family, uniform.colour.w),
            textures: textures(vmt, family),
            is_unlit: family != Family::Textured || shader_contains(vmt, &["unlit", "sky", "sprite", "modulate"]),
            is_two_sided: vmt.is_set("$nocull") || family == Family::Water,
            is_hidden: vmt.is_set("$no_draw") || vmt.is_set("%compilenodraw"),
            has_frames: is_animated || picks_a_frame || shader_contains(vmt, &["sprite"]),
            blends_by_mask: vmt.get("$blendmodulatetexture").is_some(),
            multiplies_second: shader_contains(vmt, &["twotexture"]),
            decal_scale: number(vmt, "$decalscale", 1.0),
            surface_property: vmt.get("$surfaceprop").unwrap_or_default().to_lowercase(),
            uniform,
        }
    }
}

/// Whether any of the words is part of the name of the material's shader.
fn shader_contains(vmt: &Vmt, words: &[&str]) -> bool {
    words.iter().any(|word| vmt.shader.contains(word))
}

fn family(vmt: &Vmt) -> Family {
    if shader_contains(vmt, &["water"]) || vmt.is_set("%compilewater") {
        Family::Water
    } else if shader_contains(vmt, &["refract"]) {
        Family::Refract
    } else {
        Family::Textured
    }
}

fn blending(vmt: &Vmt, family: Family, alpha: f32) -> Blending {
    if family != Family::Textured {
        Blending::Translucent
    } else if shader_contains(vmt, &["modulate"]) {
        Blending::Modulate
    } else if vmt.is_set("$additive") {
        Blending::Additive
    } else if vmt.is_set("$alphatest") && !vmt.is_set("$translucent") {
        Blending::Cutout
    } else if vmt.is_set("$translucent") || alpha < 1.0 || proxies::pulse(vmt, "$alpha").is_some() {
        Blending::Translucent
    } else {
        Blending::Opaque
    }
}

fn textures(vmt: &Vmt, family: Family) -> Textures<Option<String>> {
    let first_of = |keys: &[&str]| {
        let name = keys.iter().find_map(|key| vmt.get(key).filter(|name| !name.is_empty()));
        name.map(str::to_lowercase)
    };
    let cubemap = first_of(&["$envmap"]).filter(|name| name != "0");
    if family != Family::Textured {
        return Textures { bump: first_of(&["$normalmap"]), cubemap, ..default() };
    }
    let selfillum_mask = if vmt.is_set("$selfillum") { first_of(&["$selfillummask"]) } else { None };
    Textures {
        base: first_of(&["$basetexture", "$hdrbasetexture", "$hdrcompressedtexture"]),
        second: first_of(&["$basetexture2", "$texture2"]),
        bump: first_of(&["$bumpmap"]),
        detail: first_of(&["$detail"]),
        envmap_mask: if cubemap.is_some() { first_of(&["$envmapmask"]) } else { None },
        mask: first_of(&["$blendmodulatetexture"]).or(selfillum_mask),
        cubemap,
    }
}

fn uniform(vmt: &Vmt, family: Family) -> MaterialUniform {
    /// The share of the screen by which a `$refractamount` of 1 shifts water's picture.
    const WATER_SHIFT: f32 = 0.1;
    const USUAL_CUTOFF: f32 = 0.5;
    let share = |key, default| number(vmt, key, default).clamp(0.0, 1.0);
    let is_water = family == Family::Water;
    let cutoff = share("$alphatestreference", 0.0);
    let base_rate = proxies::frame_rate(vmt, "$basetexture");
    let bump_rate = proxies::frame_rate(vmt, "$bumpmap").or(proxies::frame_rate(vmt, "$normalmap"));
    let second_variable = if vmt.get("$texture2").is_some() { "$texture2transform" } else { "$basetexturetransform" };
    MaterialUniform {
        colour: base_colour(vmt, family).extend(share("$alpha", 1.0)),
        base_uv: proxies::uv_map(vmt, "$basetexturetransform", Vec2::ONE),
        second_uv: proxies::uv_map(vmt, second_variable, Vec2::ONE),
        bump_uv: proxies::uv_map(vmt, "$bumptransform", Vec2::ONE),
        detail_uv: proxies::uv_map(vmt, "$detailtexturetransform", proxies::repeats(vmt, "$detailscale", 4.0)),
        pulse: proxies::pulse(vmt, "$alpha").or(proxies::pulse(vmt, "$color")).unwrap_or_default(),
        cutoff: if cutoff > 0.0 { cutoff } else { USUAL_CUTOFF },
        envmap_tint: if is_water { srgb_tint(vmt, "$reflecttint") } else { linear_tint(vmt, "$envmaptint") },
        envmap_contrast: share("$envmapcontrast", 0.0),
        envmap_saturation: share("$envmapsaturation", 1.0),
        envmap_fresnel: share("$fresnelreflection", 1.0),
        envmap_mask_scale: number(vmt, "$envmapmaskscale", 1.0),
        selfillum_tint: srgb_tint(vmt, "$selfillumtint"),
        detail_tint: linear_tint(vmt, "$detailtint"),
        detail_factor: number(vmt, "$detailblendfactor", 1.0),
        detail_mode: number(vmt, "$detailblendmode", 0.0) as u32,
        water_fog: water_fog(vmt),
        refraction: share("$refractamount", 0.5) * if is_water { WATER_SHIFT } else { 1.0 },
        frame_rates: Vec2::new(base_rate.unwrap_or(0.0), bump_rate.unwrap_or(0.0)),
        first_frame: number(vmt, "$frame", 0.0) as u32,
        seamless_scale: number(vmt, "$seamless_scale", 0.0),
        features: features(vmt),
    }
}

fn base_colour(vmt: &Vmt, family: Family) -> Vec3 {
    match family {
        Family::Water => linear(colour(vmt, "$fogcolor").unwrap_or(USUAL_WATER)),
        Family::Refract => srgb_tint(vmt, "$refracttint"),
        // A material that is only a reflection has nothing under it.
        _ if vmt.get("$basetexture").is_none() && vmt.get("$envmap").is_some() => Vec3::ZERO,
        _ => srgb_tint(vmt, "$color") * srgb_tint(vmt, "$color2"),
    }
}

/// Where the water's fog starts and ends, and the depth of its pool.
fn water_fog(vmt: &Vmt) -> Vec3 {
    let start = number(vmt, "$fogstart", 0.0);
    let end = number(vmt, "$fogend", 400.0).max(start + 1.0);
    let depth = number(vmt, "$waterdepth", 200.0).max(1.0);
    Vec3::new(start, end, depth)
}

/// The features that the material's keys turn on.
fn features(vmt: &Vmt) -> u32 {
    let is_set = |key| vmt.is_set(key);
    // A texture has one alpha channel. Where that masks a reflection or a glow, it is not also the opacity.
    let alpha_masks_glow = is_set("$selfillum") && vmt.get("$selfillummask").is_none();
    let alpha_is_a_mask = is_set("$basealphaenvmapmask") || alpha_masks_glow;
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

/// A tint that the file gives in sRGB, made linear. White if it gives none.
fn srgb_tint(vmt: &Vmt, key: &str) -> Vec3 {
    colour(vmt, key).map_or(Vec3::ONE, linear)
}

/// A tint that is linear in the file already. White if it gives none.
fn linear_tint(vmt: &Vmt, key: &str) -> Vec3 {
    colour(vmt, key).map_or(Vec3::ONE, Vec3::from)
}

/// Reads a colour written as `{255 128 0}` or as `[1 0.5 0]`. One number is a grey.
fn colour(vmt: &Vmt, key: &str) -> Option<Colour> {
    const BRIGHTEST: f64 = 4.0;
    let text = vmt.get(key)?;
    let scale = if text.starts_with('{') { 255.0 } else { 1.0 };
    let parts = number_array(text).or_else(|| number_array(text).map(|[grey]| [grey; 3]))?;
    Some(parts.map(|part| (part / scale).clamp(0.0, BRIGHTEST) as f32))
}
