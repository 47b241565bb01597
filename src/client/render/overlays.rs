//! Cuts overlays and decals to the faces that they lie on, whose light they then share.

use super::face_search::FaceSearch;
use super::material::Family;
use super::surfaces::Surfaces;
use crate::collision::{Bounds, EntityId};
use crate::files::limits;
use crate::map::scenery::{Decal, Face, Overlay, Vertex};
use bevy::prelude::*;
use std::borrow::Cow;
use std::collections::HashMap;

/// A decal sticks to flat faces that are this near.
const DECAL_REACH: f32 = 4.0;

/// The part of an overlay that lies on one face. Its texels are shares of its texture.
pub struct LaidFace {
    pub face: Face,
    /// The index of the face that it lies on.
    pub under: usize,
    pub order: u8,
}

/// An overlay or a decal, and one face that it may lie on.
struct Candidate<'a> {
    /// Nothing if the face is too far from the decal.
    outline: Option<Cow<'a, Overlay>>,
    /// The index of the face.
    under: usize,
    /// The entity of a decal that starts hidden, and shows once the map turns it on.
    switch: Option<EntityId>,
}

/// Lays all the map's overlays and decals on their faces.
pub fn lay(surfaces: &Surfaces, search: &FaceSearch, warnings: &mut Vec<String>) -> Vec<LaidFace> {
    let scenery = surfaces.scenery;
    // One whose texture is missing is left out: a stand-in would only hide the face.
    let is_found = |material: u32| surfaces.surface(material).file.family == Family::Textured;
    let faces_by_id = if scenery.overlays.is_empty() { HashMap::new() } else { indices_by_id(&scenery.faces) };
    let overlays = scenery.overlays.iter().filter(|overlay| is_found(overlay.material));
    let decals = scenery.decals.iter().filter(|decal| is_found(decal.material));
    let of_overlays = overlays.flat_map(|overlay| overlay_candidates(overlay, &faces_by_id));
    let of_decals = decals.flat_map(|decal| decal_candidates(decal, surfaces, search));

    let mut laid = Vec::new();
    let mut triangles_tested = 0;
    for Candidate { outline, under, switch } in of_overlays.chain(of_decals) {
        let base = &scenery.faces[under];
        triangles_tested += base.triangles.len();
        if triangles_tested > limits::TRIANGLES {
            let limit = limits::TRIANGLES;
            warnings.push(format!("some overlays and decals are not drawn: they lie on more than {limit} triangles"));
            break;
        }
        let Some(outline) = outline else { continue };
        if surfaces.material(base.material).is_sky() {
            continue;
        }
        let mut face = cut(&outline, base);
        face.entity = base.entity.or(switch);
        if !face.triangles.is_empty() {
            laid.push(LaidFace { face, under, order: outline.order });
        }
    }
    laid
}

/// The indices of the faces that have each id.
fn indices_by_id(faces: &[Face]) -> HashMap<u32, Vec<usize>> {
    let mut indices: HashMap<u32, Vec<usize>> = HashMap::new();
    for (index, face) in faces.iter().enumerate() {
        indices.entry(face.id).or_default().push(index);
    }
    indices
}

/// An overlay names its faces by their ids.
fn overlay_candidates<'a>(
    overlay: &'a Overlay,
    faces_by_id: &'a HashMap<u32, Vec<usize>>,
) -> impl Iterator<Item = Candidate<'a>> {
    let faces = overlay.faces.iter().filter_map(move |id| faces_by_id.get(id)).flatten();
    faces.map(move |&under| Candidate { outline: Some(Cow::Borrowed(overlay)), under, switch: None })
}

/// A decal lies on whatever faces are near it.
fn decal_candidates<'a>(decal: &Decal, surfaces: &Surfaces, search: &FaceSearch) -> Vec<Candidate<'a>> {
    let scenery = surfaces.scenery;
    let size = decal_size(decal, surfaces);
    let reach = Bounds::around([decal.origin]).grown(Vec3::splat(size.length() / 2.0));
    let starts_on = scenery.appearances[decal.entity.index()].is_on();
    let switch = if starts_on { None } else { Some(decal.entity) };
    let mut candidates = Vec::new();
    for under in search.near(reach) {
        let outline = decal_outline(decal, size, &scenery.faces[under]).map(Cow::Owned);
        candidates.push(Candidate { outline, under, switch });
    }
    candidates
}

fn decal_size(decal: &Decal, surfaces: &Surfaces) -> Vec2 {
    let material = decal.material as usize;
    surfaces.texture_size(material).unwrap_or_default() * surfaces.surfaces[material].file.decal_scale.abs()
}

/// A decal stands upright on a wall, and on a floor its top is towards +Y. Nothing if the face is too far off.
fn decal_outline(decal: &Decal, size: Vec2, face: &Face) -> Option<Overlay> {
    let distance = |vertex: &Vertex| vertex.position.distance_squared(decal.origin);
    let nearest = face.vertices.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let normal = nearest.normal;
    let is_flat = face.vertices.iter().all(|vertex| vertex.normal == normal);
    // A displacement bends, so it takes any decal whose square it passes through.
    let reach = if is_flat { DECAL_REACH } else { size.max_element() / 2.0 };
    let is_in_reach = normal.dot(decal.origin - nearest.position).abs() <= reach;
    if !is_in_reach {
        return None;
    }
    let is_level = normal.z.abs() > std::f32::consts::FRAC_1_SQRT_2;
    let downward = if is_level { Vec3::X.cross(normal) } else { Vec3::NEG_Z.reject_from(normal) };
    let downward = downward.normalize_or_zero();
    // From the decal's middle to its sides.
    let right = normal.cross(downward) * size.x / 2.0;
    let down = downward * size.y / 2.0;
    Some(Overlay {
        material: decal.material,
        corners: [-right - down, -right + down, right + down, right - down].map(|corner| decal.origin + corner),
        uv_range: [Vec2::ZERO, Vec2::ONE],
        normal,
        faces: Vec::new(),
        order: Overlay::HIGHEST_ORDER + 1,
    })
}

/// The parts of `base` that lie under an overlay. The overlay is taken as two triangles, since a texture can be spread
/// evenly over a triangle but not over any four corners.
fn cut(overlay: &Overlay, base: &Face) -> Face {
    let [start, end] = overlay.uv_range;
    let uvs = [start, Vec2::new(start.x, end.y), end, Vec2::new(end.x, start.y)];
    let mut face = Face { material: overlay.material, in_sky_3d: base.in_sky_3d, ..default() };
    for half in [[0, 1, 2], [0, 2, 3]] {
        let corners = half.map(|corner: usize| overlay.corners[corner]);
        add_under_triangle(&mut face, base, corners, half.map(|corner| uvs[corner]), overlay.normal);
    }
    face
}

/// Adds to `face` the parts of `base` that a triangle covers, as seen along `normal`. `uvs` are those of its corners.
fn add_under_triangle(face: &mut Face, base: &Face, [a, b, c]: [Vec3; 3], uvs: [Vec2; 3], normal: Vec3) {
    let to_triangle = Mat3::from_cols(b - a, c - a, normal).inverse();
    if !to_triangle.is_finite() {
        // The triangle has no area.
        return;
    }
    // Barycentric: the share that each corner has in a vertex. Outside the triangle, one of them is negative.
    let weights = |vertex: &Vertex| {
        let Vec3 { x, y, .. } = to_triangle * (vertex.position - a);
        Vec3::new(1.0 - x - y, x, y)
    };
    for triangle in &base.triangles {
        let mut polygon: Vec<Vertex> = triangle.iter().map(|&corner| base.vertices[corner as usize]).collect();
        for side in 0..3 {
            polygon = keep_inside(&polygon, |vertex| weights(vertex)[side]);
        }
        let first = face.vertices.len() as u32;
        for last in 2..polygon.len() as u32 {
            face.triangles.push([first, first + last - 1, first + last]);
        }
        for vertex in polygon {
            let shares = weights(&vertex).to_array();
            let texel: Vec2 = uvs.into_iter().zip(shares).map(|(uv, share)| uv * share).sum();
            face.vertices.push(Vertex { texel, ..vertex });
        }
    }
}

/// The part of a convex polygon where `depth` is not negative.
fn keep_inside(polygon: &[Vertex], depth: impl Fn(&Vertex) -> f32) -> Vec<Vertex> {
    let mut kept = Vec::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let from_depth = depth(from);
        let to_depth = depth(to);
        if from_depth >= 0.0 {
            kept.push(*from);
        }
        let crosses_the_edge = from_depth * to_depth < 0.0;
        if crosses_the_edge {
            let share = from_depth / (from_depth - to_depth);
            kept.push(Vertex {
                position: from.position.lerp(to.position, share),
                normal: from.normal.lerp(to.normal, share),
                luxel: from.luxel.lerp(to.luxel, share),
                ..*from
            });
        }
    }
    kept
}
