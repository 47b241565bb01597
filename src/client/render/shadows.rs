//! The sun's shadows, drawn once at load: the map does not move, so no frame has to draw them again.

use super::axes::to_bevy;
use super::images::image;
use crate::collision::Bounds;
use crate::map::Face;
use bevy::image::{ImageCompareFunction, ImageSampler, ImageSamplerDescriptor};
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use rayon::prelude::*;

/// Units a texel, on a map small enough to allow it.
const FINEST_TEXEL: f32 = 3.0;
const MOST_TEXELS: f32 = 12.0e6;
const LONGEST_SIDE: f32 = 8000.0;
/// Empty texels around the map, which stand for everything outside it.
const MARGIN: f32 = 4.0;
/// Rows that one thread fills at a time.
const BAND: usize = 128;

pub struct Shadows {
    pub depths: Image,
    pub shadow_from_world: Mat4,
    /// The side of a texel, in units.
    pub texel: f32,
}

impl Shadows {
    pub fn cast(faces: &[&Face], towards_sun: Vec3) -> Self {
        let corners = || faces.iter().flat_map(|face| &face.vertices).map(|vertex| to_bevy(vertex.position));
        let (turn, bounds) = tightest_view(-to_bevy(towards_sun).normalize_or(Vec3::Y), corners);
        let extent = bounds.size();
        let texel = (extent.x * extent.y / MOST_TEXELS).sqrt().max(extent.truncate().max_element() / LONGEST_SIDE);
        let texel = texel.max(FINEST_TEXEL);
        let bounds = bounds.grown(Vec3::splat(MARGIN * texel));
        let size = (bounds.size().truncate() / texel).ceil();
        let scale = Vec3::new(1.0 / texel, 1.0 / texel, 1.0 / bounds.size().z);
        let to_texels = Mat4::from_scale(scale) * Mat4::from_translation(-bounds.min) * Mat4::from_mat3(turn);
        let triangles: Vec<[Vec3; 3]> = (faces.iter())
            .flat_map(|face| face.triangles.iter().map(|corners| corners.map(|at| face.vertices[at as usize].position)))
            .map(|corners| corners.map(|corner| to_texels.transform_point3(to_bevy(corner))))
            .collect();
        let [width, height] = size.to_array().map(|side| side as usize);
        let mut bytes = vec![u8::MAX; width * height * 2];
        bytes.par_chunks_mut(width * BAND * 2).enumerate().for_each(|(band, bytes)| {
            triangles.iter().for_each(|triangle| fill(*triangle, bytes.as_chunks_mut().0, width, band * BAND));
        });
        let mut depths = image([width, height, 1], TextureFormat::Depth16Unorm, bytes);
        let compare = Some(ImageCompareFunction::LessEqual);
        depths.sampler =
            ImageSampler::Descriptor(ImageSamplerDescriptor { compare, ..ImageSamplerDescriptor::linear() });
        Self { depths, shadow_from_world: Mat4::from_scale(size.recip().extend(1.0)) * to_texels, texel }
    }
}

/// Of a few turns about the sun's rays, the one in which the map fills the smallest box, and that box.
fn tightest_view<I: Iterator<Item = Vec3>>(ray: Vec3, corners: impl Fn() -> I) -> (Mat3, Bounds) {
    let view = |axis: Vec3| {
        let across = ray.cross(axis).normalize_or(ray.any_orthonormal_vector());
        let turn = Mat3::from_cols(across, ray.cross(across), ray).transpose();
        let bounds = Bounds::around(corners().map(|corner| turn * corner));
        (turn, if bounds.is_empty() { Bounds::around([Vec3::ZERO]) } else { bounds })
    };
    let area = |(_, bounds): &(Mat3, Bounds)| bounds.size().x * bounds.size().y;
    Vec3::AXES.map(view).into_iter().reduce(|best, next| if area(&next) < area(&best) { next } else { best }).unwrap()
}

/// Keeps the nearer depth in each texel whose middle the triangle covers. `band` holds the rows from `top` on.
fn fill(corners @ [a, b, c]: [Vec3; 3], band: &mut [[u8; 2]], width: usize, top: usize) {
    let first_covered = |at: f32| (at - 0.5).ceil() as usize;
    let rows = first_covered(a.y.min(b.y).min(c.y)).max(top)
        ..first_covered(a.y.max(b.y).max(c.y)).min(top + band.len() / width);
    let normal = (b - a).cross(c - a);
    if rows.is_empty() || normal.z.abs() < 1e-3 {
        return;
    }
    let slope = -normal.truncate() / normal.z;
    for row in rows {
        let y = row as f32 + 0.5;
        let edges = (0..3).map(|edge| (corners[edge], corners[(edge + 1) % 3]));
        let crossings =
            edges.filter(|(p, q)| (p.y <= y) != (q.y <= y)).map(|(p, q)| p.x + (q.x - p.x) * (y - p.y) / (q.y - p.y));
        let (left, right) = crossings.fold((f32::MAX, 0.0f32), |(left, right), x| (left.min(x), right.max(x)));
        let at_left_side = a.z + slope.dot(Vec2::new(0.5, y) - a.truncate());
        let texels = band[(row - top) * width..][..first_covered(right).min(width)].iter_mut();
        // Columns are counted in a type that the processor turns into floats several at a time.
        for (texel, column) in texels.zip(0..width as i32).skip(first_covered(left)) {
            let depth = ((at_left_side + slope.x * column as f32) * f32::from(u16::MAX)) as u16;
            *texel = u16::from_le_bytes(*texel).min(depth).to_le_bytes();
        }
    }
}
