//! Packs the faces' baked lightmaps into a few large images.

use super::images::image;
use crate::map::scenery::{Face, Lighting, Lightmap};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

const PAGE_SIDE: usize = 2048;
/// Faces that do not fit on this many pages are lit by the sun.
const MAX_PAGES: usize = 32;
/// Ends a face's list of light styles.
const NO_STYLE: u8 = u8::MAX;

/// Where a face's lightmap lies on a page. Its pictures lie side by side, style after style. A style has one picture,
/// or several on a bump-mapped face.
#[derive(Clone, Copy)]
pub struct Slot {
    pub page: usize,
    /// The top left pixel of the first picture.
    corner: [usize; 2],
    /// The size of each picture.
    size: [usize; 2],
    styles: [u8; 4],
    pictures_per_style: usize,
}

impl Slot {
    /// The place of a luxel on the page, in pixels. It stays between the middles of the outer samples, so that no
    /// neighbour's light bleeds in.
    pub fn place_of(&self, luxel: Vec2) -> Vec2 {
        let corner = Vec2::from(self.corner.map(|pixels| pixels as f32));
        let size = Vec2::from(self.size.map(|pixels| pixels as f32));
        corner + luxel.min(size - 1.0).max(Vec2::ZERO) + 0.5
    }

    /// The styles and the layout, packed as `lightmap_picture` in the shader reads them.
    pub fn shader_words(&self) -> [u32; 2] {
        let [width, _] = self.size;
        [u32::from_le_bytes(self.styles), (self.pictures_per_style << 16 | width) as u32]
    }
}

/// Fills pages with shelves of lightmaps, from left to right and from top to bottom. The tallest must come first.
struct Packer {
    /// The pixels of each page, down to its lowest shelf.
    pages: Vec<Vec<[u8; 4]>>,
    /// Where the next lightmap goes on the last page.
    x: usize,
    y: usize,
    shelf_height: usize,
}

impl Packer {
    fn new() -> Self {
        // It starts as if a page had just been filled, so that the first lightmap opens one.
        Self { pages: Vec::new(), x: PAGE_SIDE, y: PAGE_SIDE, shelf_height: 0 }
    }

    /// Nothing once all the pages are full.
    fn add(&mut self, lightmap: &Lightmap, lighting: &Lighting, has_bump_map: bool) -> Option<Slot> {
        let [width, height] = lightmap.size;
        let max_pictures = PAGE_SIDE / width;
        let style_count = lightmap.styles.len();
        let is_bumped = has_bump_map && style_count * lightmap.pictures_per_style <= max_pictures;
        let pictures_per_style = if is_bumped { lightmap.pictures_per_style } else { 1 };
        let pictures = (style_count * pictures_per_style).min(max_pictures);
        let page = self.make_space(width * pictures, height)?;

        let mut styles = [NO_STYLE; 4];
        let kept_styles = style_count.min(pictures);
        styles[..kept_styles].copy_from_slice(&lightmap.styles[..kept_styles]);
        let slot = Slot { page, corner: [self.x, self.y], size: lightmap.size, styles, pictures_per_style };
        for picture in 0..pictures {
            let samples = lightmap.picture(lighting, picture / pictures_per_style, picture % pictures_per_style);
            self.append_picture(page, samples, width);
        }
        Some(slot)
    }

    /// Moves on to a new shelf or page if a rectangle does not fit. Gives the index of the page that it goes on.
    fn make_space(&mut self, width: usize, height: usize) -> Option<usize> {
        if self.x + width > PAGE_SIDE {
            self.x = 0;
            self.y += self.shelf_height;
            self.shelf_height = height;
        }
        if self.y + height > PAGE_SIDE {
            if self.pages.len() == MAX_PAGES {
                return None;
            }
            self.pages.push(Vec::new());
            self.y = 0;
        }
        let page = self.pages.len() - 1;
        let pixels = &mut self.pages[page];
        let needed = (self.y + height) * PAGE_SIDE;
        if pixels.len() < needed {
            pixels.resize(needed, [0; 4]);
        }
        Some(page)
    }

    fn append_picture(&mut self, page: usize, samples: &[[u8; 4]], width: usize) {
        for (row, row_samples) in samples.chunks(width).enumerate() {
            let start = (self.y + row) * PAGE_SIDE + self.x;
            for (pixel, &sample) in self.pages[page][start..].iter_mut().zip(row_samples) {
                *pixel = encode(sample);
            }
        }
        self.x += width;
    }
}

/// The pages, and the slot of each face. Only a face that `has_bump_map` gets its extra pictures.
pub fn pack(
    faces: &[Face],
    lighting: &Lighting,
    has_bump_map: impl Fn(&Face) -> bool,
) -> (Vec<Image>, Vec<Option<Slot>>) {
    let mut lightmaps: Vec<(usize, &Lightmap)> = Vec::new();
    for (index, face) in faces.iter().enumerate() {
        if let Some(lightmap) = &face.lightmap
            && lightmap.size.iter().all(|side| (1..=PAGE_SIDE).contains(side))
        {
            lightmaps.push((index, lightmap));
        }
    }
    // The tallest first, so that each fits under the top of its shelf.
    lightmaps.sort_by_key(|(_, lightmap)| std::cmp::Reverse(lightmap.size[1]));

    let mut packer = Packer::new();
    let mut slots = vec![None; faces.len()];
    for (index, lightmap) in lightmaps {
        let Some(slot) = packer.add(lightmap, lighting, has_bump_map(&faces[index])) else { break };
        slots[index] = Some(slot);
    }
    (packer.pages.into_iter().map(page_image).collect(), slots)
}

fn page_image(pixels: Vec<[u8; 4]>) -> Image {
    let height = pixels.len() / PAGE_SIDE;
    image([PAGE_SIDE, height, 1], TextureFormat::Rgb9e5Ufloat, pixels.into_flattened())
}

/// Turns one of Source's samples into RGB9E5. Both are three colours that share a power of two.
///
/// Source has eight bits a colour and a signed power, and 1 is 255 at power 0. RGB9E5 has nine bits a colour and five
/// for the power, and 1 is 256 at power 16.
fn encode([red, green, blue, power]: [u8; 4]) -> [u8; 4] {
    const POWER_OF_ONE: i32 = 16;
    const HIGHEST_POWER: i32 = 31;
    let power = i32::from(power.cast_signed()) + POWER_OF_ONE;
    // A power below 0 cannot be stored, so the colours are made smaller in its place.
    let shift = (-power).clamp(0, 9);
    // Adding the top bit stretches 255 to 256.
    let bits = |value: u8| (u32::from(value) + u32::from(value >> 7)) >> shift;
    let stored_power = power.clamp(0, HIGHEST_POWER) as u32;
    (bits(red) | bits(green) << 9 | bits(blue) << 18 | stored_power << 27).to_le_bytes()
}

/// The exposure at which nine tenths of a map's baked light is no brighter than full light.
pub fn fitting_exposure(faces: &[Face], lighting: &Lighting) -> f32 {
    const SAMPLES_PER_FACE: usize = 16;
    const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);
    // Each is a brightness and a weight: the number of the lightmap's samples that it stands for.
    let mut samples: Vec<(f32, usize)> = Vec::new();
    for face in faces {
        let Some(lightmap) = &face.lightmap else { continue };
        let picture = lightmap.picture(lighting, 0, 0);
        let step = picture.len().div_ceil(SAMPLES_PER_FACE);
        for &sample in picture.iter().step_by(step) {
            samples.push((Lightmap::decode(sample).dot(LUMINANCE), step));
        }
    }
    samples.sort_unstable_by(|(a, _), (b, _)| b.total_cmp(a));

    // Skip the brightest tenth. The next sample is the one to draw at full light.
    let total_weight: usize = samples.iter().map(|(_, weight)| weight).sum();
    let mut left_to_skip = total_weight / 10;
    for (brightness, weight) in samples {
        if weight > left_to_skip {
            return brightness.recip();
        }
        left_to_skip -= weight;
    }
    1.0
}
