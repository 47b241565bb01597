//! How a material lays its textures, and the proxies that move them: `TextureScroll`, `AnimatedTexture` and `Sine`.

use super::uniforms::UvMap;
use crate::source::keyvalues::{leading_number, numbers};
use crate::source::vmt::Vmt;
use bevy::math::{Affine2, Vec2, Vec3};
use std::f32::consts::TAU;

/// The proxies that are run, and those whose work is done in another way.
const SUPPORTED: [&str; 5] = ["texturescroll", "animatedtexture", "sine", "toggletexture", "waterlod"];
/// A material's numbers are clamped to this, so that whatever is worked out from them stays finite.
pub const LARGEST: f32 = 1.0e5;

/// The number under a key of a material or of a proxy.
pub fn number(block: &Vmt, key: &str, default: f32) -> f32 {
    block.number(key).unwrap_or(default).clamp(-LARGEST, LARGEST)
}

/// The material's proxy of this kind that drives `variable`. `key` is where such a proxy names what it drives.
fn find<'a>(vmt: &'a Vmt, kind: &str, key: &str, variable: &str) -> Option<&'a Vmt> {
    vmt.proxies.iter().find(|proxy| proxy.shader == kind && drives(proxy, key, variable))
}

fn drives(proxy: &Vmt, key: &str, variable: &str) -> bool {
    proxy.get(key).is_some_and(|name| name.eq_ignore_ascii_case(variable))
}

/// One of a proxy's numbers. In place of a number, a proxy may name one of its material's keys.
fn argument(vmt: &Vmt, proxy: &Vmt, key: &str, default: f32) -> f32 {
    match proxy.get(key).filter(|value| value.starts_with('$')) {
        Some(variable) => number(vmt, &variable.to_lowercase(), default),
        None => number(proxy, key, default),
    }
}

/// The transform in `variable`, such as `$basetexturetransform`, with the texture repeated `repeats` times more.
pub fn uv_map(vmt: &Vmt, variable: &str, repeats: Vec2) -> UvMap {
    let (fixed, scroll) = match find(vmt, "texturescroll", "texturescrollvar", variable) {
        Some(proxy) => {
            let argument = |key, default| argument(vmt, proxy, key, default);
            let direction = Vec2::from_angle(argument("texturescrollangle", 0.0).to_radians());
            let scale = Affine2::from_scale(Vec2::splat(argument("texturescale", 1.0)));
            (scale, direction * argument("texturescrollrate", 1.0))
        }
        None => (vmt.get(variable).map(transform).unwrap_or_default(), Vec2::ZERO),
    };
    let Affine2 { matrix2, translation } = Affine2::from_scale(repeats) * fixed;
    let scroll = scroll * repeats;
    let row = |axis: usize| matrix2.row(axis).extend(translation[axis]).extend(scroll[axis]);
    UvMap { u: row(0), v: row(1) }
}

/// Reads `center .5 .5 scale 1 1 rotate 0 translate 0 0`, of which any part may be left out.
fn transform(text: &str) -> Affine2 {
    let words: Vec<&str> = text.split_whitespace().collect();
    let centre = pair_after(&words, "center", 0.5);
    let scale = pair_after(&words, "scale", 1.0);
    let angle = pair_after(&words, "rotate", 0.0).x.to_radians();
    let translation = pair_after(&words, "translate", 0.0);
    Affine2::from_scale_angle_translation(scale, angle, centre + translation) * Affine2::from_translation(-centre)
}

/// The two numbers that follow `keyword`.
fn pair_after(words: &[&str], keyword: &str, default: f32) -> Vec2 {
    let Some(position) = words.iter().position(|word| word.eq_ignore_ascii_case(keyword)) else {
        return Vec2::splat(default);
    };
    let number_at = |index: usize| words.get(index).map_or(default, |word: &&str| leading_number(word));
    Vec2::new(number_at(position + 1), number_at(position + 2)).clamp(Vec2::splat(-LARGEST), Vec2::splat(LARGEST))
}

/// How often a texture repeats across and down. The key holds one number for both, or one for each.
pub fn repeats(vmt: &Vmt, key: &str, default: f32) -> Vec2 {
    let across = number(vmt, key, default);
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
    let argument = |key, default| argument(vmt, proxy, key, default);
    let low = argument("sinemin", 0.0);
    let high = argument("sinemax", 1.0);
    let period = argument("sineperiod", 1.0);
    // A period of about zero would make the rate infinite.
    let period = if period < 0.01 { 1.0 } else { period };
    Some(Vec3::new((low + high) / 2.0, (high - low) / 2.0, TAU / period))
}

/// The names of the material's proxies that are not run.
pub fn not_run(vmt: &Vmt) -> impl Iterator<Item = &str> {
    vmt.proxies.iter().filter(|proxy| !is_run(proxy)).map(|proxy| &*proxy.shader)
}

fn is_run(proxy: &Vmt) -> bool {
    if proxy.shader == "sine" {
        return drives(proxy, "resultvar", "$alpha") || drives(proxy, "resultvar", "$color");
    }
    SUPPORTED.contains(&&*proxy.shader)
}
