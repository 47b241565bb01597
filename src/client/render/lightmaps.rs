//! Packs the faces' baked lightmaps into a few large images.

use super::images::image;
use crate::map::{Lightmap, Scenery};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

const PAGE_SIDE: usize = 2048;
/// Faces that find no room in this many pages are lit by the sun.
const MOST_PAGES: usize = 16;
/// The light that a full byte stands for. The shader has the same number.
const BRIGHTEST: f32 = 4.0;

#[derive(Clone, Copy)]
pub struct Slot {
    pub page: usize,
    corner: [usize; 2],
    size: [usize; 2],
}

impl Slot {
    /// Stays between the middles of the outer samples, so that no neighbour's light bleeds in.
    pub fn uv(&self, luxel: Vec2) -> Vec2 {
        let [corner, size] = [self.corner, self.size].map(|pair| Vec2::from(pair.map(|value| value as f32)));
        (corner + luxel.min(size - 1.0).max(Vec2::ZERO) + 0.5) / PAGE_SIDE as f32
    }
}

/// The pages, and the slot of each face.
pub fn pack(scenery: &Scenery) -> (Vec<Image>, Vec<Option<Slot>>) {
    let mut lightmaps: Vec<(usize, Lightmap)> =
        scenery.faces.iter().enumerate().filter_map(|(index, face)| Some((index, face.lightmap?))).collect();
    lightmaps.retain(|(_, lightmap)| lightmap.size.iter().all(|side| (1..=PAGE_SIDE).contains(side)));
    lightmaps.sort_by_key(|(_, lightmap)| std::cmp::Reverse(lightmap.size[1]));
    let (mut pages, mut slots) = (Vec::<Vec<[u8; 4]>>::new(), vec![None; scenery.faces.len()]);
    let (mut x, mut y, mut shelf_height) = (PAGE_SIDE, PAGE_SIDE, 0);
    let encoder = Encoder::new();
    for (face, Lightmap { offset, size: size @ [width, height] }) in lightmaps {
        if x + width > PAGE_SIDE {
            (x, y, shelf_height) = (0, y + shelf_height, height);
        }
        if y + height > PAGE_SIDE {
            if pages.len() == MOST_PAGES {
                break;
            }
            pages.push(vec![[0; 4]; PAGE_SIDE * PAGE_SIDE]);
            y = 0;
        }
        let page = pages.len() - 1;
        for (row, samples) in scenery.lighting[offset..].as_chunks().0[..width * height].chunks(width).enumerate() {
            let pixels = &mut pages[page][(y + row) * PAGE_SIDE + x..];
            pixels.iter_mut().zip(samples).for_each(|(pixel, &sample)| *pixel = encoder.encode(sample));
        }
        slots[face] = Some(Slot { page, corner: [x, y], size });
        x += width;
    }
    let to_image =
        |page: Vec<_>| image([PAGE_SIDE, PAGE_SIDE, 1], TextureFormat::Rgba8UnormSrgb, page.into_flattened());
    (pages.into_iter().map(to_image).collect(), slots)
}

/// The sRGB byte for each power and value of a sample.
struct Encoder(Vec<[u8; 256]>);

impl Encoder {
    fn new() -> Self {
        let byte = |value: usize, power: u8| {
            let light = value as f32 / 255.0 * 2f32.powi(power.cast_signed().into());
            (Srgba::gamma_function_inverse((light / BRIGHTEST).min(1.0)) * 255.0).round() as u8
        };
        Self((0..=255).map(|power| std::array::from_fn(|value| byte(value, power))).collect())
    }

    fn encode(&self, [red, green, blue, power]: [u8; 4]) -> [u8; 4] {
        [red, green, blue, 255].map(|value| self.0[usize::from(power)][usize::from(value)])
    }
}
