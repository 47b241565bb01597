//! The sun's shadows, drawn once at load: the map does not move, so no frame has to draw them again.

use super::axes::to_bevy;
use super::face_search::triangle_corners;
use super::images::image;
use crate::collision::Bounds;
use crate::map::Face;
use bevy::image::{ImageCompareFunction, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use rayon::prelude::*;

/// The side of a texel in units, on a map small enough to allow it.
const FINEST_TEXEL: f32 = 3.0;
const MAX_TEXELS: f32 = 12.0e6;
const LONGEST_SIDE: f32 = 8000.0;
/// Empty texels around the map, which stand for everything outside it.
const MARGIN: f32 = 4.0;
/// Rows that one thread fills at a time.
const BAND_ROWS: usize = 128;
const BYTES_PER_TEXEL: usize = 2;

pub struct Shadows {
    /// The depth of the nearest face in each texel, as the sun sees the map.
    pub depths: Image,
    pub shadow_from_world: Mat4,
    /// The side of a texel, in units.
    pub texel: f32,
}

impl Shadows {
    pub fn cast(faces: &[&Face], towards_sun: Vec3) -> Self {
        let ray = -to_bevy(towards_sun).normalize_or(Vec3::Y);
        let view = SunView::tightest(faces, ray);
        let texel = texel_side(view.bounds.size().truncate());
        let bounds = view.bounds.grown(Vec3::splat(MARGIN * texel));
        let size = (bounds.size().truncate() / texel).ceil();

        // X and Y are counted in texels, and the depth runs from 0 to 1.
        let scale = Vec3::new(1.0 / texel, 1.0 / texel, 1.0 / bounds.size().z);
        let to_texels = Mat4::from_scale(scale) * Mat4::from_translation(-bounds.min) * Mat4::from_mat3(view.rotation);
        let mut triangles = Vec::new();
        for face in faces {
            for corners in triangle_corners(face) {
                triangles.push(corners.map(|corner| to_texels.transform_point3(to_bevy(corner))));
            }
        }
        Self {
            depths: depth_image(&triangles, size.x as usize, size.y as usize),
            shadow_from_world: Mat4::from_scale(size.recip().extend(1.0)) * to_texels,
            texel,
        }
    }
}

/// The map as it is seen along the sun's rays.
struct SunView {
    /// Turns the world so that the rays run along Z.
    rotation: Mat3,
    /// The box round the faces, once they are turned.
    bounds: Bounds,
}

impl SunView {
    /// Of three turns about the sun's rays, the one in which the faces fill the smallest area.
    fn tightest(faces: &[&Face], ray: Vec3) -> Self {
        let mut best = Self::new(faces, ray, Vec3::X);
        for axis in [Vec3::Y, Vec3::Z] {
            let view = Self::new(faces, ray, axis);
            if view.area() < best.area() {
                best = view;
            }
        }
        best
    }

    /// The view whose rows lie at right angles to `axis`.
    fn new(faces: &[&Face], ray: Vec3, axis: Vec3) -> Self {
        let across = ray.cross(axis).normalize_or(ray.any_orthonormal_vector());
        let rotation = Mat3::from_cols(across, ray.cross(across), ray).transpose();
        let vertices = faces.iter().flat_map(|face| &face.vertices);
        let bounds = Bounds::around(vertices.map(|vertex| rotation * to_bevy(vertex.position)));
        Self { rotation, bounds: if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds } }
    }

    fn area(&self) -> f32 {
        self.bounds.size().x * self.bounds.size().y
    }
}

/// The finest texel with which an image of so many units stays within the limits.
fn texel_side(extent: Vec2) -> f32 {
    let for_area = (extent.x * extent.y / MAX_TEXELS).sqrt();
    let for_length = extent.max_element() / LONGEST_SIDE;
    for_area.max(for_length).max(FINEST_TEXEL)
}

/// Rasterises triangles whose corners are in texels.
fn depth_image(triangles: &[[Vec3; 3]], width: usize, height: usize) -> Image {
    let mut bytes = vec![u8::MAX; width * height * BYTES_PER_TEXEL];
    bytes.par_chunks_mut(width * BAND_ROWS * BYTES_PER_TEXEL).enumerate().for_each(|(band_number, band_bytes)| {
        let (band, _) = band_bytes.as_chunks_mut::<BYTES_PER_TEXEL>();
        for triangle in triangles {
            fill(*triangle, band, width, band_number * BAND_ROWS);
        }
    });
    let mut depths = image([width, height, 1], TextureFormat::Depth16Unorm, bytes);
    let compare = Some(ImageCompareFunction::LessEqual);
    depths.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor { compare, ..ImageSamplerDescriptor::linear() });
    depths
}

/// Keeps the nearer depth in each texel whose middle the triangle covers. `band` holds the rows from `top` on.
fn fill(corners: [Vec3; 3], band: &mut [[u8; BYTES_PER_TEXEL]], width: usize, top: usize) {
    /// A triangle whose normal has less Z than this is seen edge on.
    const EDGE_ON: f32 = 1e-3;
    let [a, b, c] = corners;
    let first_row = first_texel_from(a.y.min(b.y).min(c.y)).max(top);
    let end_row = first_texel_from(a.y.max(b.y).max(c.y)).min(top + band.len() / width);
    let normal = (b - a).cross(c - a);
    if first_row >= end_row || normal.z.abs() < EDGE_ON {
        return;
    }
    // How much the depth changes from one texel to the next, across and down.
    let slope = -normal.truncate() / normal.z;
    for row in first_row..end_row {
        let y = row as f32 + 0.5;
        let (left, right) = span_at(corners, y);
        let depth_at_first_column = a.z + slope.dot(Vec2::new(0.5, y) - a.truncate());
        let texels = band[(row - top) * width..][..first_texel_from(right).min(width)].iter_mut();
        // Columns are counted in a type that the processor turns into floats several at a time.
        for (texel, column) in texels.zip(0..width as i32).skip(first_texel_from(left)) {
            let depth = ((depth_at_first_column + slope.x * column as f32) * f32::from(u16::MAX)) as u16;
            *texel = u16::from_le_bytes(*texel).min(depth).to_le_bytes();
        }
    }
}

/// The first row or column whose middle is at `coordinate` or past it.
fn first_texel_from(coordinate: f32) -> usize {
    (coordinate - 0.5).ceil() as usize
}

/// The X at which the line at `y` enters a triangle, and the X at which it leaves.
fn span_at([a, b, c]: [Vec3; 3], y: f32) -> (f32, f32) {
    let mut left = f32::MAX;
    let mut right = 0.0f32;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (from.y <= y) != (to.y <= y) {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            left = left.min(x);
            right = right.max(x);
        }
    }
    (left, right)
}
