//! Packs the faces' baked lightmaps into a few large images.

use super::images::image;
use crate::map::scenery::{Face, Lighting, Lightmap};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

const PAGE_SIDE: usize = 2048;
/// Faces that find no room in this many pages are lit by the sun.
const MOST_PAGES: usize = 32;

/// Where a face's pictures lie, side by side and style after style.
#[derive(Clone, Copy)]
pub struct Slot {
    pub page: usize,
    corner: [usize; 2],
    size: [usize; 2],
    styles: [u8; 4],
    pictures_a_style: usize,
}

impl Slot {
    /// In pixels. It stays between the middles of the outer samples, so that no neighbour's light bleeds in.
    pub fn place_of(&self, luxel: Vec2) -> Vec2 {
        let [corner, size] = [self.corner, self.size].map(|pair| Vec2::from(pair.map(|value| value as f32)));
        corner + luxel.min(size - 1.0).max(Vec2::ZERO) + 0.5
    }

    /// As `lightmap_picture` in the shader reads them.
    pub fn words(&self) -> [u32; 2] {
        [u32::from_le_bytes(self.styles), (self.pictures_a_style << 16 | self.size[0]) as u32]
    }
}

/// The pages, and the slot of each face. Only the faces that `has_bump_map` get their extra pictures.
pub fn pack(
    faces: &[Face],
    lighting: &Lighting,
    has_bump_map: impl Fn(&Face) -> bool,
) -> (Vec<Image>, Vec<Option<Slot>>) {
    let mut lightmaps: Vec<(usize, &Lightmap)> =
        faces.iter().enumerate().filter_map(|(index, face)| Some((index, face.lightmap.as_ref()?))).collect();
    lightmaps.retain(|(_, lightmap)| lightmap.size.iter().all(|side| (1..=PAGE_SIDE).contains(side)));
    lightmaps.sort_by_key(|(_, lightmap)| std::cmp::Reverse(lightmap.size[1]));
    let (mut pages, mut slots) = (Vec::<Vec<[u8; 4]>>::new(), vec![None; faces.len()]);
    let (mut x, mut y, mut shelf_height) = (PAGE_SIDE, PAGE_SIDE, 0);
    for (face, lightmap) in lightmaps {
        let size @ [width, height] = lightmap.size;
        let (room, style_count) = (PAGE_SIDE / width, lightmap.styles.len());
        let is_bumped = has_bump_map(&faces[face]) && style_count * lightmap.pictures_a_style <= room;
        let pictures_a_style = if is_bumped { lightmap.pictures_a_style } else { 1 };
        let pictures = (style_count * pictures_a_style).min(room);
        if x + width * pictures > PAGE_SIDE {
            (x, y, shelf_height) = (0, y + shelf_height, height);
        }
        if y + height > PAGE_SIDE {
            if pages.len() == MOST_PAGES {
                break;
            }
            pages.push(Vec::new());
            y = 0;
        }
        let page = pages.len() - 1;
        let pixels = &mut pages[page];
        pixels.resize(pixels.len().max((y + height) * PAGE_SIDE), [0; 4]);
        let styles = std::array::from_fn(|at| lightmap.styles.get(at).copied().filter(|_| at < pictures));
        let styles = styles.map(|style| style.unwrap_or(u8::MAX));
        slots[face] = Some(Slot { page, corner: [x, y], size, styles, pictures_a_style });
        for picture in 0..pictures {
            let samples = lightmap.picture(lighting, picture / pictures_a_style, picture % pictures_a_style);
            for (row, samples) in samples.chunks(width).enumerate() {
                let row = pixels[(y + row) * PAGE_SIDE + x..].iter_mut();
                row.zip(samples).for_each(|(pixel, &sample)| *pixel = encode(sample));
            }
            x += width;
        }
    }
    let to_image = |page: Vec<_>| {
        image([PAGE_SIDE, page.len() / PAGE_SIDE, 1], TextureFormat::Rgb9e5Ufloat, page.into_flattened())
    };
    (pages.into_iter().map(to_image).collect(), slots)
}

/// The GPU's format shares a power of two as well, with nine bits a colour, five for the power, and 1 at 256 and 16.
fn encode([red, green, blue, power]: [u8; 4]) -> [u8; 4] {
    const POWER_OF_ONE: i32 = 16;
    const HIGHEST_POWER: i32 = 31;
    let power = i32::from(power.cast_signed()) + POWER_OF_ONE;
    let bits = |value: u8| (u32::from(value) + u32::from(value >> 7)) >> (-power).clamp(0, 9);
    (bits(red) | bits(green) << 9 | bits(blue) << 18 | (power.clamp(0, HIGHEST_POWER) as u32) << 27).to_le_bytes()
}

/// The exposure at which nine tenths of a map's baked light is no brighter than full light.
pub fn fitting_exposure(faces: &[Face], lighting: &Lighting) -> f32 {
    const SAMPLES_A_FACE: usize = 16;
    const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
    // Each sample stands for its share of its face's lightmap.
    let mut samples: Vec<(f32, usize)> = Vec::new();
    for picture in faces.iter().filter_map(|face| Some(face.lightmap.as_ref()?.picture(lighting, 0, 0))) {
        let step = picture.len().div_ceil(SAMPLES_A_FACE);
        samples.extend(picture.iter().step_by(step).map(|&sample| (Lightmap::decode(sample).dot(LUMINANCE), step)));
    }
    samples.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut brightest_tenth = samples.iter().map(|(_, weight)| weight).sum::<usize>() / 10;
    let threshold = samples.iter().find(|(_, weight)| {
        let is_past = *weight > brightest_tenth;
        brightest_tenth = brightest_tenth.saturating_sub(*weight);
        is_past
    });
    threshold.map_or(1.0, |(light, _)| light.recip())
}
