//! How a material lays its textures, and the proxies that move them: `TextureScroll`, `AnimatedTexture` and `Sine`.

use super::uniforms::UvMap;
use crate::source::keyvalues::{leading_number, numbers};
use crate::source::vmt::Vmt;
use bevy::math::{Affine2, Vec2, Vec3};
use std::f32::consts::TAU;

/// Those that are run, and those whose work is done in another way.
const KNOWN: [&str; 5] = ["texturescroll", "animatedtexture", "sine", "toggletexture", "waterlod"];
/// No number of a material is larger. It keeps what is worked out from them finite.
pub const LARGEST: f32 = 1.0e5;

pub fn number(block: &Vmt, key: &str, usual: f32) -> f32 {
    block.number(key).unwrap_or(usual).clamp(-LARGEST, LARGEST)
}

/// The proxy of a kind whose `key` names `variable`.
fn find<'a>(vmt: &'a Vmt, kind: &str, key: &str, variable: &str) -> Option<&'a Vmt> {
    let names_it = |proxy: &Vmt| proxy.get(key).is_some_and(|name| name.eq_ignore_ascii_case(variable));
    vmt.proxies.iter().find(|proxy| proxy.shader == kind && names_it(proxy))
}

/// A proxy's number may be the name of one of its material's keys.
fn argument(vmt: &Vmt, proxy: &Vmt, key: &str, usual: f32) -> f32 {
    match proxy.get(key).filter(|value| value.starts_with('$')) {
        Some(variable) => number(vmt, &variable.to_lowercase(), usual),
        None => number(proxy, key, usual),
    }
}

/// The transform in `variable`, such as `$basetexturetransform`, with the texture repeated `repeats` times more.
pub fn uv_map(vmt: &Vmt, variable: &str, repeats: Vec2) -> UvMap {
    let (fixed, scroll) = match find(vmt, "texturescroll", "texturescrollvar", variable) {
        Some(proxy) => {
            let argument = |key, usual| argument(vmt, proxy, key, usual);
            let direction = Vec2::from_angle(argument("texturescrollangle", 0.0).to_radians());
            let scale = Affine2::from_scale(Vec2::splat(argument("texturescale", 1.0)));
            (scale, direction * argument("texturescrollrate", 1.0))
        }
        None => (vmt.get(variable).map(transform).unwrap_or_default(), Vec2::ZERO),
    };
    let (Affine2 { matrix2, translation }, scroll) = (Affine2::from_scale(repeats) * fixed, scroll * repeats);
    let [u, v] = [0, 1].map(|row| matrix2.row(row).extend(translation[row]).extend(scroll[row]));
    UvMap { u, v }
}

/// Reads `center .5 .5 scale 1 1 rotate 0 translate 0 0`, of which any part may be left out.
fn transform(text: &str) -> Affine2 {
    let words: Vec<&str> = text.split_whitespace().collect();
    let after = |word: &str, usual: f32| {
        let at = words.iter().position(|it| it.eq_ignore_ascii_case(word));
        let number =
            |step: usize| at.and_then(|at| words.get(at + step)).map_or(usual, |word: &&str| leading_number(word));
        Vec2::new(number(1), number(2)).clamp(Vec2::splat(-LARGEST), Vec2::splat(LARGEST))
    };
    let (centre, angle) = (after("center", 0.5), after("rotate", 0.0).x.to_radians());
    Affine2::from_scale_angle_translation(after("scale", 1.0), angle, centre + after("translate", 0.0))
        * Affine2::from_translation(-centre)
}

/// One number for both axes, or one for each.
pub fn repeats(vmt: &Vmt, key: &str, usual: f32) -> Vec2 {
    let across = number(vmt, key, usual);
    let down = vmt.get(key).and_then(|text| numbers(text).nth(1)?);
    Vec2::new(across, down.map_or(across, |down| (down as f32).clamp(-LARGEST, LARGEST)))
}

/// The frames a second of the texture in `variable`, if it is animated.
pub fn frame_rate(vmt: &Vmt, variable: &str) -> Option<f32> {
    let proxy = find(vmt, "animatedtexture", "animatedtexturevar", variable)?;
    Some(argument(vmt, proxy, "animatedtextureframerate", 15.0).max(0.0))
}

pub fn has_toggled_texture(vmt: &Vmt) -> bool {
    vmt.proxies.iter().any(|proxy| proxy.shader == "toggletexture")
}

/// The middle, the swing and the radians a second of a wave that drives `variable`.
pub fn pulse(vmt: &Vmt, variable: &str) -> Option<Vec3> {
    let proxy = find(vmt, "sine", "resultvar", variable)?;
    let argument = |key, usual| argument(vmt, proxy, key, usual);
    let (low, high, period) = (argument("sinemin", 0.0), argument("sinemax", 1.0), argument("sineperiod", 1.0));
    Some(Vec3::new((low + high) / 2.0, (high - low) / 2.0, TAU / if period < 0.01 { 1.0 } else { period }))
}

/// The names of the material's proxies that are not run.
pub fn not_run(vmt: &Vmt) -> impl Iterator<Item = &str> {
    let drives_colour = |proxy: &Vmt| {
        proxy.get("resultvar").is_some_and(|name| ["$alpha", "$color"].iter().any(|it| name.eq_ignore_ascii_case(it)))
    };
    let is_run = move |proxy: &Vmt| KNOWN.contains(&&*proxy.shader) && (proxy.shader != "sine" || drives_colour(proxy));
    vmt.proxies.iter().filter(move |proxy| !is_run(proxy)).map(|proxy| &*proxy.shader)
}
